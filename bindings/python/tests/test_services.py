"""HTTP and other MCP servers, each against a server of the test's own."""

import pickle
import sys
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import fuelbox
from fuelbox import Sandbox

MCP_SERVER = """
import json, sys

for request in map(json.loads, sys.stdin):
    given = request.get("params") or {}
    schema = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
    results = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "echo", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "shout", "inputSchema": schema}]},
        "tools/call": {"content": [{"type": "text", "text": given.get("arguments", {}).get("text", "").upper()}]},
    }
    if "id" in request:
        method, unknown = request["method"], {"error": {"code": -32601, "message": "no such method"}}
        answer = {"result": results[method]} if method in results else unknown
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""


@pytest.fixture
def website() -> Iterator[tuple[str, list[str | None]]]:
    """Its address, and the credential of each request."""
    seen: list[str | None] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            seen.append(self.headers["Authorization"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"hello")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", seen
        server.shutdown()


def test_http_needs_both_the_command_and_the_host(website: tuple[str, list[str | None]]) -> None:
    url, seen = website
    for half in Sandbox(allow_commands="http_get"), Sandbox(allow_hosts=url):
        with pytest.raises(fuelbox.BlockedError):
            half.call("http_get", {"url": url})
    box = Sandbox(allow_commands="http_get", allow_hosts=url)
    assert (box.run("http_get(url).text", inputs={"url": url}).value, seen) == ("hello", [None])


def test_a_credential_is_sent_but_not_pickled(
    website: tuple[str, list[str | None]], monkeypatch: pytest.MonkeyPatch
) -> None:
    url, seen = website
    monkeypatch.setenv("SHOP_TOKEN", "s3cret-token")
    target = {"url": url, "credential": {"variable": "SHOP_TOKEN"}}
    pickled = pickle.dumps(Sandbox({"commands": ["http_get"], "http": {"targets": [target]}}))
    assert b"s3cret" not in pickled
    assert pickle.loads(pickled).call("http_get", {"url": url}).value["status"] == 200
    assert seen == ["Bearer s3cret-token"]


def test_another_servers_tools_are_functions(folder: Path, state: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (folder / "server.py").write_text(MCP_SERVER)
    monkeypatch.chdir(folder)
    server = {"command": sys.executable, "args": ["./server.py"], "tools": ["shout"]}
    box = Sandbox({"servers": {"echo": server}}, state=state)
    assert "def echo_shout(text: str)" in box.tool_stubs()
    monkeypatch.chdir(folder.parent)
    assert [each.run("echo_shout('hi')").value for each in (box, pickle.loads(pickle.dumps(box)))] == ["HI", "HI"]
