import base64
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import anyio
import fuelbox
from fuelbox._policy import bundled_runtime

from mcp import Client, StdioServerParameters

EXAMPLE = Path(__file__).parents[2] / "examples/analyst"


def command(*arguments, **variables):
    return subprocess.run(
        [fuelbox.executable(), *arguments], env=os.environ | variables, capture_output=True, text=True
    )


def test_installing_listing_and_removing(tmp_path):
    home = {name: str(tmp_path) for name in ("HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")}
    missing = command("run", "-c", "1", "--runtime", "cpython", **home)
    assert missing.returncode == 2 and "fuelbox runtime install" in missing.stderr
    (tmp_path / "cut").write_bytes(Path(bundled_runtime()).read_bytes()[: 1 << 20])
    assert "cut short" in command("runtime", "install", tmp_path / "cut", **home).stderr

    [installed] = json.loads(command("runtime", "list", "--json").stdout)
    assert "pandas" in installed["packages"]
    (tmp_path / "fuelbox/runtimes").mkdir(parents=True)
    shutil.copy(installed["file"], tmp_path / "fuelbox/runtimes")
    assert "first run will compile it" in command("runtime", "list", **home).stdout
    assert command("runtime", "remove", **home).returncode == 0
    assert command("runtime", "list", "--json", **home).stdout == "[]\n"


def test_json_has_the_displays_and_eval_stays_builtin():
    code = "import matplotlib.pyplot as plt\nplt.plot([1]);0"
    [display] = json.loads(command("run", "-c", code, "--runtime", "cpython", "--json").stdout)["displays"]
    assert base64.b64decode(display["data"]).startswith(b"\x89PNG")
    usages = [
        json.loads(command("eval", "1 + 1", "--json", "--runtime", name).stdout)["usage"]
        for name in ("builtin", "cpython")
    ]
    assert usages[0]["fuel"] == usages[1]["fuel"]


def test_an_analysts_job_through_an_mcp_client(tmp_path):
    subprocess.run(
        [fuelbox.executable(), "run", EXAMPLE / "make_inputs.py", "--runtime", "cpython", "--write", tmp_path],
        check=True,
    )

    async def converse():
        arguments = ["mcp", "--runtime", "cpython", "--write", str(tmp_path)]
        async with Client(
            StdioServerParameters(command=str(fuelbox.executable()), args=arguments, env=dict(os.environ))
        ) as client:
            assert "pandas 3" in (await client.list_tools()).tools[0].description
            report = await client.call_tool("run_python", {"code": (EXAMPLE / "report.py").read_text()})
            return report, await client.call_tool("read_file", {"path": "revenue.png"})

    report, picture = anyio.run(converse)
    assert not report.is_error, report.content[0].text
    assert "North" in report.content[0].text and report.content[-1].type == "image"
    assert base64.b64decode(picture.content[-1].data) == (tmp_path / "revenue.png").read_bytes()
    assert b"North" in zipfile.ZipFile(tmp_path / "report.xlsx").read("xl/sharedStrings.xml")
