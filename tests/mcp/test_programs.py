"""The policy's WASI programs, as tools of their own."""

import subprocess
from pathlib import Path

import pytest
from support import Conversation

pytestmark = pytest.mark.anyio

POLICY = """
programs.sh = { module = "shell.wasm", description = "A small shell." }
programs.barred.module = "shell.wasm"
programs.evaluate.module = "shell.wasm"
approval.barred = "deny"
"""


async def test_a_client_calls_a_program_on_the_sessions_files(connect, folder, tmp_path):
    source, module = Path(__file__).parents[1] / "wasi/programs/shell.rs", tmp_path / "shell.wasm"
    subprocess.run(["rustc", "--edition=2024", "--target=wasm32-wasip1", "-o", module, source], check=True)
    (tmp_path / "policy.toml").write_text(POLICY)
    async with connect("--write", folder, "--policy", tmp_path / "policy.toml") as client:
        tools = (await client.list_tools()).tools
        names = [tool.name for tool in tools]
        assert "barred" not in names and names.count("evaluate") == 1
        assert tools[names.index("sh")].description.startswith("A small shell.")

        model = Conversation(client)
        await model.value("open('/tmp/note', 'w').write('from Python')")
        result = await model.call("sh", args=["cat /tmp/note", "stdin", "write kept 1"], stdin="!")
        assert (result["stdout"], (folder / "kept").read_text()) == ("from Python!", "1")

        result = await model.call("sh", args=["write lost 1", "warn oh no", "exit 5"])
        assert result["error"]["exit_code"] == 5 and "oh no" in result["texts"][0] and not (folder / "lost").exists()
        assert "array of strings" in (await model.call("sh", args="ls"))["error"]["message"]
        assert await model.value("sh(['cat kept'])['stdout']") == "1"
