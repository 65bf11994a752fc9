"""What a client meets before the interpreter is compiled, and when it cuts descriptions."""

import json
import os
import signal
import sys
from pathlib import Path

import psutil
import pytest
from support import Conversation, wait_until


@pytest.mark.skipif(sys.platform == "win32", reason="a client ends the server's whole job there")
def test_tools_are_listed_at_once_and_the_compiling_outlasts_a_kill(start, tmp_path):
    cache = tmp_path / "cache"
    server = start("--cache", cache, start_new_session=True)
    server.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}))
    assert server.receive()["result"]["tools"][0]["name"] == "run_python"

    def compiled():
        return [path for path in cache.glob("*") if path.suffix != ".lock" and not path.name.startswith(".")]

    wait_until(psutil.Process(server.pid).children)
    assert not compiled()
    os.killpg(server.pid, signal.SIGKILL)
    wait_until(compiled)


@pytest.mark.anyio
async def test_what_a_cut_description_lacks_can_be_looked_up(stdio, tmp_path):
    shop = Path(__file__).parents[1] / "gateway" / "shop.py"
    (tmp_path / "policy.toml").write_text(
        f"[servers.shop]\ncommand = {json.dumps(sys.executable)}\n"
        f"args = {json.dumps([str(shop), 'stdio', '2025-11-25'])}\n"
        "tools = ['power', 'find-products', 'total', 'repeat', 'logo']\nenvironment.SHOP_TOKEN = 'none'\n"
    )
    async with stdio("--policy", tmp_path / "policy.toml", "--read", shop.parents[1] / "python") as client:
        tools = {tool.name: tool.description for tool in (await client.list_tools()).tools}
        seen = tools["run_python"][:2048]
        assert len(tools["run_python"]) > 2048 and "describe" in tools
        assert all(text in seen for text in ["shop_total", "`describe`", "Folders:", "only partial: ast"])
        one = (await Conversation(client).call("describe", name="TOTAL"))["value"]
        assert "def shop_total(" in one and "shop_power" not in one
        assert "def shop_power(" in (await Conversation(client).call("describe"))["value"]
    async with stdio() as client:
        tools = {tool.name: tool.description for tool in (await client.list_tools()).tools}
        assert len(tools["run_python"]) <= 2048 and "describe" not in tools
