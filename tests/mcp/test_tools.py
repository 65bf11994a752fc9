"""The tools, on each transport and protocol version."""

import subprocess

import anyio
import psutil
import pytest
from support import NEWEST, OLD, Conversation, records, until

from mcp import MCPError

pytestmark = pytest.mark.anyio

ENDLESS = ["--fuel", "1e15", "--timeout", "1h"]


async def test_a_session_keeps_its_variables_until_a_reset(connect):
    async with connect() as client:
        model = Conversation(client)
        first = await model.run(
            "import sys\nrows = [1, 2]\nprint('hello')\nprint('careful', file=sys.stderr)\nsum(rows)"
        )
        assert (first["value"], first["repr"], first["stdout"], first["stderr"]) == (3, "3", "hello\n", "careful\n")
        assert first["texts"][0] == "hello\n[stderr]\ncareful\n3"
        assert first["usage"]["fuel"] > 0 and not first["truncated"]
        await model.call("write_file", path="/tmp/note.txt", text="kept")
        assert await model.value("rows") == [1, 2]

        gone = await model.run("rows", reset=True)
        assert (gone["status"], gone["error"]["kind"]) == ("error", "NameError")
        assert gone["texts"][0].startswith("Traceback")
        assert await model.value("open('/tmp/note.txt').read()") == "kept"


async def test_a_limit_is_a_result_and_the_session_outlives_it(connect):
    async with connect("--fuel", "5e7") as client:
        model = Conversation(client)
        await model.run("rows = [1]")
        result = await model.run("while True: rows[0] += 1")
        assert (result["status"], result["error"]["kind"]) == ("limit", "fuel")
        assert result["texts"][0].startswith("LIMIT: ")
        assert await model.value("rows") == [1]


@pytest.mark.parametrize(
    "key, amount, code",
    [
        ("output", 10, "print('1234567')"),
        ("fuel", 30_000_000, "for _ in range(20_000): pass"),
        ("timeout", "'2s'", "import time; time.sleep(0.2)"),
        ("operations", 3, "open('/tmp/a', 'w').close()"),
        ("written", 10, "open('/tmp/a', 'w').write('1234567')"),
        ("files", 3, "import random; open(f'{random.random()}', 'w').close()"),
    ],
)
async def test_on_stdio_a_reset_renews_the_budget(stdio, folder, tmp_path, key, amount, code):
    (tmp_path / "policy.toml").write_text(f"session.{key} = {amount}")
    async with stdio("--policy", tmp_path / "policy.toml", "--write", folder) as client:
        model = Conversation(client)
        await model.run("open('/tmp/kept', 'w').write('1')")
        while (result := await model.run(code))["status"] == "ok":
            pass
        assert result["error"]["kind"] == f"session.{key}" and "reset=true gives a new budget" in result["texts"][0]
        assert (await model.run(code, reset=True))["status"] == "ok"
        assert (await model.call("read_file", path="/tmp/kept"))["value"] == "1"


@pytest.mark.parametrize("version, advice", [(OLD, "reconnects"), (NEWEST, "without `session`")])
async def test_over_http_a_new_budget_takes_a_new_session(listen, client_of, tmp_path, version, advice):
    (tmp_path / "policy.toml").write_text("session.output = 10")
    async with client_of(listen("--policy", tmp_path / "policy.toml").url, version) as client:
        model = Conversation(client)
        assert (await model.run("print('1234567')"))["status"] == "ok"
        error = (await model.run("print('1234567')", reset=True))["error"]
    assert error["kind"] == "session.output" and advice in error["message"]


async def test_evaluate_has_its_inputs_exactly_and_nothing_else(connect, folder):
    async with connect("--read", folder) as client:
        model = Conversation(client)
        await model.run("secret = 1")

        async def evaluate(expression, **inputs):
            return await model.call("evaluate", expression=expression, inputs=inputs)

        assert (await evaluate("round(sum(orders) / len(orders), 2)", orders=[250.0, 180.0, 90.0]))["value"] == 173.33
        assert (await evaluate("d", d={"z": 1, "a": 1e30}))["repr"] == "{'z': 1, 'a': 1e+30}"
        big = await evaluate("[n + 1]", n=10**30)
        assert (big["repr"], big["value"]) == (f"[{10**30 + 1}]", None)
        assert "64 bits" in big["value_error"]
        assert (await evaluate("secret"))["status"] != "ok"
        assert (await evaluate("__import__('os')"))["status"] == "blocked"
        assert (await evaluate("open('x')"))["status"] == "blocked"


async def test_files_follow_the_policy(connect, folder, tmp_path):
    (folder / ".env").write_text("KEY=hunter2")
    (tmp_path / "outside.txt").write_text("hunter2")
    async with connect("--write", folder) as client:
        model = Conversation(client)
        written = await model.call("write_file", path="a.txt", text="é\n")
        assert [change["path"] for change in written["changes"]["committed"]] == ["/workspace/a.txt"]
        assert (folder / "a.txt").read_bytes() == "é\n".encode()
        read = await model.call("read_file", path="a.txt")
        assert read["value"] == read["texts"][0] == "é\n"
        assert (await model.call("read_file", path="none.txt"))["error"]["kind"] == "FileNotFoundError"
        for path in [".env", "../outside.txt"]:
            refused = await model.call("read_file", path=path)
            assert refused["status"] != "ok" and "hunter2" not in str(refused)
        assert (await model.call("write_file", path=".mcp.json", text="{}"))["status"] == "blocked"

        failed = await model.run("open('b.txt', 'w').write('b')\n1 / 0")
        assert failed["notes"] == ["discarded the changes to /workspace/b.txt"]
        assert not (folder / "b.txt").exists()


async def test_only_the_user_applies_a_change_set(connect, fuelbox, folder, tmp_path):
    def changes(*words):
        return subprocess.run(
            [fuelbox, "changes", *words, "--state", tmp_path / "state"], capture_output=True, text=True
        )

    async with connect("--review", folder) as client:
        model = Conversation(client)
        await model.call("write_file", path="a.txt", text="one\n")
        await model.run("1 / 0")
        pending = await model.call("pending_diff")
        assert pending["diff"] == changes("diff").stdout and pending["diff"].endswith("+one\n")
        for tool in ["apply", "apply_changes", "changes", "delete_file"]:
            with pytest.raises(MCPError, match="there is no tool"):
                await client.call_tool(tool, {})
        assert (await model.call("pending_diff", apply=True))["error"]["kind"] == "usage"

        # The model's look at the diff does not stand for the user's.
        await model.call("write_file", path="b.txt", text="two\n")
        assert len((await model.call("pending_diff"))["pending"]) == 2
        assert changes("apply").returncode == 6
        assert list(folder.iterdir()) == []

        assert changes("diff").returncode == changes("apply").returncode == 0
        assert (folder / "b.txt").read_text() == "two\n"
        after = await model.call("pending_diff")
        assert (after["diff"], after["change_set"], after["pending"]) == ("", None, [])


async def test_a_model_cannot_widen_its_policy(stdio, folder):
    policy = folder / "policy.toml"
    policy.write_text('limits.fuel = 50_000_000\nfiles.mounts = [{path = ".", mode = "write"}]')
    before = policy.read_text()
    async with stdio("--policy", policy) as client:
        model = Conversation(client)
        assert (await model.call("write_file", path="policy.toml", text=""))["status"] == "blocked"
        refused = await model.run("1", fuel=10**15)
        assert refused["error"]["message"] == "run_python: there is no argument `fuel`; it takes code, reset"
    assert policy.read_text() == before


async def test_wrong_arguments_are_named(stdio):
    async with stdio() as client:
        model = Conversation(client)
        for tool, arguments, expected in [
            ("run_python", {}, "`code` is missing"),
            ("run_python", {"code": 1}, "`code` must be a string"),
            ("run_python", {"code": "1", "reset": "yes"}, "`reset` must be true or false"),
            ("write_file", {"path": "/tmp/a", "content": ""}, "no argument `content`; it takes path, text"),
            ("evaluate", {"expression": "1", "inputs": [1]}, "`inputs` must be an object"),
            ("evaluate", {"expression": "1", "inputs": "[1]"}, "`inputs` must be an object"),
            ("evaluate", {"expression": "1", "inputs": {"not a name": 1}}, "not a name"),
        ]:
            error = (await model.call(tool, **arguments))["error"]
            assert error["kind"] == "usage" and expected in error["message"]


async def test_descriptions_tell_the_real_sandbox(connect, folder, tmp_path):
    (tmp_path / "policy.toml").write_text('functions = ["sorted"]')
    flags = ["--review", f"{folder}::/project", "--memory", "48MiB", "--timeout", "77s", "--ask", "write_file"]
    async with connect(*flags, "--policy", tmp_path / "policy.toml") as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        modules = await Conversation(client).value("import sys\nsorted(sys.stdlib_module_names)")
    assert list(tools) == ["run_python", "evaluate", "read_file", "write_file", "pending_diff"]
    description = tools["run_python"].description
    assert description.split("modules are: ")[1].splitlines()[0].split() == [name for name in modules if name[0] != "_"]
    for fact in [
        "/project (the working directory)",
        "review",
        "48 MiB of memory",
        "77s",
        "use of: write_file",
        "no network",
    ]:
        assert fact in description
    assert "functions: sorted." in tools["evaluate"].description
    assert "/project" in tools["pending_diff"].description
    assert str(tmp_path) not in str(tools)
    assert [name for name, tool in tools.items() if not tool.annotations.read_only_hint] == ["run_python", "write_file"]
    assert not any(tool.annotations.destructive_hint or tool.annotations.open_world_hint for tool in tools.values())
    assert all("status" in tool.output_schema["properties"] for tool in tools.values())


async def test_the_list_follows_the_commands(stdio, folder, tmp_path):
    (tmp_path / "policy.toml").write_text('commands = ["write_file", "http_get"]')
    async with stdio("--policy", tmp_path / "policy.toml", "--write", folder) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert (await client.call_tool("read_file", {"path": "a"})).structured_content["status"] == "blocked"
    assert "read_file" not in tools
    assert "def http_get(" in tools["run_python"].description
    assert tools["run_python"].annotations.open_world_hint and tools["write_file"].annotations.destructive_hint


async def test_whatever_is_long_is_cut_with_a_notice(stdio, folder):
    (folder / "long.txt").write_text("x" * 5000)
    async with stdio("--max-shown", "1001", "--write", folder) as client:
        model = Conversation(client)
        printed = await model.run("print('start' + '€' * 100_000 + 'end')")
        head, notice, tail = printed["stdout"].split("\n", 2)
        assert printed["truncated"] and head.startswith("start€") and tail.endswith("€end\n")
        assert notice.startswith(f"[truncated: {300_009 - len((head + tail).encode())} of 300009 bytes")

        for code in ["'x' * 100_000", "raise ValueError('x' * 100_000)", "raise type('x' * 100_000, (Exception,), {})"]:
            result = await model.run(code)
            assert result["truncated"] and result["value"] is None and len(str(result)) < 8000
        assert (await model.call("read_file", path="long.txt"))["truncated"]
        assert (await model.run("print('x' * 1000)"))["truncated"] is False

        many = await model.run("for n in range(101): open(f'{n}.txt', 'w').close()")
        assert len(many["changes"]["committed"]) == 100
        assert many["notes"] == ["only the first 100 of 101 committed changes are listed"]
        deep = await model.run("x = []\nfor _ in range(150): x = [x]\nx")
        assert deep["value"] is None and "deep" in deep["value_error"]


@pytest.mark.parametrize("wait", ["while True: pass", "import time; time.sleep(3000)"])
async def test_cancelling_stops_the_guest_and_undoes_the_run(connect, folder, tmp_path, wait):
    log = tmp_path / "audit.jsonl"
    async with connect(*ENDLESS, "--write", folder, "--audit", log) as client:
        model = Conversation(client)
        await model.run("n = 1")
        async with anyio.create_task_group() as group:
            group.start_soon(model.run, f"n = 2\nopen('a.txt', 'w').close()\n{wait}")
            await until(lambda: len(records(log, "start")) == 2)
            assert (await model.call("evaluate", expression="6 * 7"))["value"] == 42
            group.cancel_scope.cancel()
        assert await model.value("n") == 1
    assert [record["status"] for record in records(log, "run")] == ["ok", "ok", "cancelled", "ok"]
    assert list(folder.iterdir()) == []


async def test_calls_at_once_take_turns(connect):
    async with connect() as client:
        model = Conversation(client)
        await model.run("import time\nn = 0")
        async with anyio.create_task_group() as group:
            for _ in range(8):
                group.start_soon(model.value, "m = n\ntime.sleep(0.01)\nn = m + 1")
        assert await model.value("n") == 8


async def test_isolation_applies(listen, client_of):
    server = listen("--isolate")
    async with client_of(server.url) as client:
        model = Conversation(client)
        await model.run("n = 6")
        assert await model.value("n * 7") == 42
        assert ["worker"] in [child.cmdline()[1:] for child in psutil.Process(server.pid).children()]
