"""A message that cannot be read gets an error, with its ID wherever that can be found."""

import json
import subprocess

import pytest
from support import CAN_ASK, WAIT_TIMEOUT, Wire, initialize, message, tool_call

PARSE_ERROR, INVALID_REQUEST = -32700, -32600


def requests(arguments):
    """A call with those arguments, once with its ID first and once with it last."""
    rest = f'"jsonrpc": "2.0", "method": "tools/call", "params": {{"name": "write_file", "arguments": {arguments}}}'
    return [(f'{{"id": 7, {rest}}}', 7), (f'{{{rest}, "id": "last"}}', "last")]


UNPARSABLE = [
    r'{"path": "a", "text": "cut \ud83d"}',
    r'{"path": "a", "text": "\ude00 cut", "id": 1}',
    '{"path": "a", "text": "\udcff"}',
    '{"path": "a", "text": "\t"}',
    r'{"path": "a", "text": "\d"}',
    '{"path": "a", "text": NaN}',
    '{"path": "a", "text": -Infinity}',
    '{"path": "a", "text": 1e999}',
    '{"path": "a", "text": "",}',
    '{"path": "a", "text": ' + "[" * 100_000 + "]" * 100_000 + "}",
]
CASES = [
    *((line, id, PARSE_ERROR) for arguments in UNPARSABLE for line, id in requests(arguments)),
    ('{"jsonrpc": "2.0", "id": 7, "method": "ping",}', 7, PARSE_ERROR),
    ('{"jsonrpc": "2.0", "id": 7, "method": "pi', 7, PARSE_ERROR),
    ("not json", None, PARSE_ERROR),
    ('{"id": 7, "method": "ping"}', 7, INVALID_REQUEST),
    ('{"jsonrpc": "2.0", "id": 7}', 7, INVALID_REQUEST),
    ('{"jsonrpc": "2.0", "id": 7, "method": 1}', 7, INVALID_REQUEST),
    ('{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}', 1.5, INVALID_REQUEST),
    (f'{{"jsonrpc": "2.0", "id": {10**30}, "method": "ping"}}', 10**30, INVALID_REQUEST),
    ('{"jsonrpc": "2.0", "id": null, "method": "ping"}', None, INVALID_REQUEST),
    ('[{"jsonrpc": "2.0", "id": 7, "method": "ping"}]', None, INVALID_REQUEST),
]
FINE = json.dumps(tool_call("evaluate", {"expression": "6 * 7"}, "fine"))


def test_every_bad_line_gets_a_reply(start, folder):
    server = start("--write", folder)
    huge = [(line, id, INVALID_REQUEST) for line, id in requests(json.dumps({"path": "a", "text": "}" * (9 << 20)}))]
    for line, id, code in CASES + huge:
        server.send("", line)
        reply = server.receive()
        assert (reply["id"], reply["error"]["code"]) == (id, code), line[:200]
    # Neither a byte order mark nor a missing line end is a fault.
    output, _ = server.communicate("\ufeff" + FINE, timeout=WAIT_TIMEOUT)
    assert json.loads(output)["result"]["structuredContent"]["value"] == 42
    assert list(folder.iterdir()) == []


def test_every_bad_body_gets_a_reply(listen, folder):
    wire = Wire(listen("--write", folder).url)
    for headers in [{}, wire.open_session()]:
        for line, id, code in CASES:
            response = wire.request("POST", headers, content=line.encode(errors="surrogateescape"))
            reply = response.json()
            assert (response.status_code, reply["id"], reply["error"]["code"]) == (400, id, code), line[:200]
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("inputs, fault", [("[" * 5000 + "]" * 5000, "nests"), (r'"\ud83d"', "")], ids=["deep", "cut"])
def test_bad_inputs_of_an_expression_are_a_result(start, inputs, fault):
    server = start()
    server.send(json.dumps(tool_call("evaluate", {"expression": "1", "inputs": {"x": "?"}})).replace('"?"', inputs))
    error = server.receive()["result"]["structuredContent"]["error"]
    assert error["kind"] == "usage" and fault in error["message"]


def test_a_request_whose_id_is_in_use_is_refused(start, folder):
    server = start("--write", folder, "--timeout", "1h")
    calls = [("run_python", {"code": "import time; time.sleep(3000)"}), ("write_file", {"path": "a", "text": ""})]
    server.send(*(json.dumps(tool_call(*call, id=7)) for call in calls))
    reply = server.receive()
    assert (reply["id"], reply["error"]["code"]) == (7, INVALID_REQUEST)


def bad_answer(question):
    result = {"action": "accept", "content": {"approve": True, "note": "\ud83d"}}
    return json.dumps({"jsonrpc": "2.0", "result": result, "id": question["id"]})


def test_a_bad_answer_on_stdio_is_a_no(start, folder):
    server = start("--write", folder, "--ask", "write_file", capabilities=CAN_ASK)
    server.send(json.dumps(tool_call("write_file", {"path": "a", "text": ""}, "call")))
    server.send(bad_answer(server.receive()))
    assert server.receive()["id"] is None
    assert server.receive()["result"]["structuredContent"]["status"] == "blocked"


def test_a_bad_answer_over_http_is_a_no(listen, folder):
    wire = Wire(listen("--write", folder, "--ask", "write_file").url)
    session = wire.open_session(CAN_ASK)
    with wire.stream(tool_call("write_file", {"path": "a", "text": ""}), session) as response:
        events = (json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: {"))
        assert message(wire.request("POST", session, content=bad_answer(next(events))))["id"] is None
        assert next(events)["result"]["structuredContent"]["status"] == "blocked"


WITH_BATCHES = "2025-03-26"
BATCH = [
    tool_call("evaluate", {"expression": "n + 1", "inputs": {"n": 1}}, id=1),
    {"jsonrpc": "2.0", "method": "notifications/roots/list_changed"},
    tool_call("run_python", {"code": "6 * 7"}, id=2),
    {"jsonrpc": "2.0", "id": 3, "method": 7},
]


def answers(replies):
    return {
        it["id"]: it["result"]["structuredContent"]["value"] if "result" in it else it["error"]["code"]
        for it in replies
    }


def test_a_batch_gets_one_array_in_the_version_that_has_them(command):
    endless = tool_call("run_python", {"code": "while True: pass"}, id=4)
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 4}}
    with subprocess.Popen(command(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        lines = [
            initialize(WITH_BATCHES),
            [{"jsonrpc": "2.0", "method": "notifications/initialized"}],
            [*BATCH, endless],
            cancel,
        ]
        print(*map(json.dumps, lines), sep="\n", file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["result"]["protocolVersion"] == WITH_BATCHES
        assert answers(json.loads(server.stdout.readline())) == {1: 2, 2: 42, 3: INVALID_REQUEST}
        assert json.loads(server.communicate("[]\n")[0])["error"]["code"] == INVALID_REQUEST


def test_a_batch_is_answered_over_http_too(listen):
    wire = Wire(listen().url)
    headers = {"Mcp-Session-Id": wire.post(initialize(WITH_BATCHES)).headers["Mcp-Session-Id"]}
    assert wire.post([{"jsonrpc": "2.0", "method": "notifications/initialized"}], headers).status_code == 202
    events = [
        json.loads(line[6:]) for line in wire.post(BATCH, headers).text.splitlines() if line.startswith("data: {")
    ]
    assert answers(events) == {1: 2, 2: 42, 3: INVALID_REQUEST}
    assert wire.post(BATCH, wire.open_session()).status_code == 400
