"""The server as a process: its streams, its start and its end."""

import json
import signal
import subprocess
import sys

import pytest
from support import PATIENCE, Wire, initialize, message, records, tool_call, wait_until

ENDLESS = tool_call("run_python", {"code": "open('a.txt', 'w').close()\nwhile True: pass"})
unix = pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")


@pytest.fixture
def start(command):
    """`start(*flags)`: a server on stdio, past its handshake, with `send` and `receive`."""
    processes = []

    def start(*flags):
        process = subprocess.Popen(command(*flags), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        processes.append(process)
        process.send = lambda *lines: print(*lines, sep="\n", file=process.stdin, flush=True)
        process.receive = lambda: json.loads(process.stdout.readline())
        process.send(json.dumps(initialize()), '{"jsonrpc": "2.0", "method": "notifications/initialized"}')
        assert process.receive()["result"]["serverInfo"]["name"] == "fuelbox"
        return process

    yield start
    for process in processes:
        with process:
            process.kill()


def test_standard_output_carries_only_protocol(start):
    server = start()
    forged = json.dumps({"jsonrpc": "2.0", "id": 2, "result": {}})
    codes = [f"print({forged!r})", "import sys\nsys.stdout.buffer.write(b'\\xff\\n')", "import sys\nsys.stdin.read()"]
    server.send(*(json.dumps(tool_call("run_python", {"code": code}, id)) for id, code in enumerate(codes, 1)))
    results = {reply["id"]: reply["result"]["structuredContent"] for reply in [server.receive() for _ in codes]}
    assert (results[1]["stdout"], results[2]["stdout"], results[3]["value"]) == (forged + "\n", "\ufffd\n", "")
    assert server.communicate(timeout=PATIENCE) == ("", None) and server.returncode == 0


def test_calls_run_in_the_order_of_their_arrival(start):
    server = start()
    codes = ["order = []", *(f"order.append({n})" for n in range(20)), "order"]
    server.send(*(json.dumps(tool_call("run_python", {"code": code}, id)) for id, code in enumerate(codes, 1)))
    results = {reply["id"]: reply["result"] for reply in [server.receive() for _ in codes]}
    assert results[len(codes)]["structuredContent"]["value"] == list(range(20))


def test_a_bad_line_does_not_end_the_server(start):
    server = start()
    huge = json.dumps(tool_call("run_python", {"code": "#" * (5 << 20)}, "huge"))
    deep = json.dumps(tool_call("evaluate", {"expression": "1", "inputs": {"x": "?"}}, "deep"))
    server.send("not json", huge, deep.replace('"?"', "[" * 5000 + "]" * 5000))
    server.send(json.dumps(tool_call("evaluate", {"expression": "6 * 7"}, "fine")))
    replies = {}
    while not {"huge", "deep", "fine"} <= replies.keys():
        reply = server.receive()
        replies[reply.get("id")] = reply
    assert "error" in replies["huge"]
    assert "nests" in replies["deep"]["result"]["structuredContent"]["error"]["message"]
    assert replies["fine"]["result"]["structuredContent"]["value"] == 42


def test_calls_beyond_the_bound_are_refused_at_once(start):
    server = start("--timeout", "1h")
    server.send(
        *(json.dumps(tool_call("run_python", {"code": "import time; time.sleep(3000)"}, n)) for n in range(1, 66))
    )
    reply = server.receive()
    assert (reply["id"], reply["result"]["structuredContent"]["error"]["kind"]) == (65, "busy")


def test_no_input_is_a_clean_end(command):
    ended = subprocess.run(command(), stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    "ending, status",
    [(None, 0), pytest.param(signal.SIGTERM, 0, marks=unix), pytest.param(signal.SIGINT, 130, marks=unix)],
)
def test_the_end_cancels_a_run_and_logs_it(start, folder, tmp_path, ending, status):
    log = tmp_path / "audit.jsonl"
    server = start("--write", folder, "--audit", log, "--fuel", "1e15", "--timeout", "1h")
    server.send(json.dumps(ENDLESS))
    wait_until(lambda: records(log, "start"))
    server.send_signal(ending) if ending else server.stdin.close()
    assert server.wait(PATIENCE) == status
    assert [record["status"] for record in records(log, "run")] == ["cancelled"]
    assert list(folder.iterdir()) == []


@unix
def test_the_end_cancels_a_parked_call(listen, folder, tmp_path):
    log = tmp_path / "audit.jsonl"
    server = listen("--write", folder, "--ask", "write_file", "--audit", log)
    assert "requestState" in message(Wire(server.url).call("write_file", {"path": "a", "text": ""}))["result"]
    server.terminate()
    assert server.wait(PATIENCE) == 0
    assert [record["status"] for record in records(log, "run")] == ["cancelled"]
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    "flags, expected",
    [
        (["--max-sessions", "3"], "--http"),
        (["--http", "0", "--issuer", "https://id.example"], "--public-url"),
        (["--http", "0", "--public-url", "https://box.example/mcp"], "--jwks"),
        (["--http", "nowhere"], "give a port"),
        (["--max-shown", "0"], "more than zero"),
        (["--ask", "writ_file"], "writ_file"),
        (["--json"], "does not apply"),
        # Were the rule broken, the missing policy would still stop it before it binds.
        (["--http", "0.0.0.0:0", "--policy", "missing.toml"], "needs bearer tokens"),
    ],
)
def test_wrong_flags_stop_the_start(command, flags, expected):
    ended = subprocess.run(command(*flags), stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE)
    assert ended.returncode == 2 and expected in ended.stderr
