"""Expressions, programs, sessions, commands, rows and cost, and how each fails."""

import pickle
from pathlib import Path

import pytest

import fuelbox
from fuelbox import Problem, Sandbox


def test_a_program_gets_its_console(box: Sandbox) -> None:
    code = "import sys\nprint(greeting, input(), sys.argv)\nsys.stderr.write('é')\nsys.stdout.buffer.write(b'\\xff')\n7"
    outcome = box.run(code, inputs={"greeting": "hello"}, stdin="world\n", argv=["job", "-v"])
    assert outcome.stdout == "hello world ['job', '-v']\n\ufffd"
    assert outcome.stdout_bytes.endswith(b"\n\xff")
    assert (outcome.stderr, outcome.value, outcome.repr, outcome.ok) == ("é", 7, "7", True)


def test_output_streams_in_order_and_in_whole_characters(box: Sandbox) -> None:
    pieces: list[tuple[str, str]] = []
    code = """
import sys, time
for byte in '€'.encode():
    sys.stdout.buffer.write(bytes([byte]))
    sys.stdout.flush()
    time.sleep(0.01)
sys.stderr.write('!')
"""
    box.run(code, on_output=lambda *piece: pieces.append(piece))
    assert pieces == [("stdout", "€"), ("stderr", "!")]


@pytest.mark.parametrize(
    ("code", "exception", "status", "text"),
    [
        ("print('so far')\n1 / 0", fuelbox.CodeError, "error", 'File "job.py", line 2'),
        ("print('so far')\nopen('/elsewhere', 'w')", fuelbox.BlockedError, "blocked", "/elsewhere"),
        ("print('so far', flush=True)\nwhile True: pass", fuelbox.LimitError, "limit", "fuel"),
    ],
)
def test_a_failure_raises_with_its_outcome(
    code: str, exception: type[fuelbox.RunError], status: str, text: str
) -> None:
    box = Sandbox(fuel=10**8)
    with pytest.raises(exception, match=text) as caught:
        box.run(code, file_name="job.py")
    outcome = caught.value.outcome
    assert (outcome.status, outcome.stdout) == (status, "so far\n")
    assert outcome == box.run(code, file_name="job.py", check=False)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.outcome, str(copy)) == (exception, outcome, str(caught.value))


@pytest.mark.parametrize(
    ("arguments", "exception", "text"),
    [
        ({"code": b"1"}, TypeError, "must be str, not bytes"),
        ({"code": "'\ud800'"}, fuelbox.InputError, "lone surrogate"),
        ({"inputs": [1]}, TypeError, "must be a mapping"),
        ({"inputs": {1: 1}}, fuelbox.InputError, "must be a string, not 1"),
        ({"inputs": {"a b": 1}}, fuelbox.InputError, "a b"),
        ({"argv": "-v"}, TypeError, "list of strings"),
        ({"stdin": 5}, TypeError, "int"),
        ({"key": 5}, TypeError, "a key must be str"),
        ({"cancellation": True}, TypeError, "fuelbox.Cancellation"),
    ],
)
def test_a_mistake_is_named(box: Sandbox, arguments: dict[str, object], exception: type[Exception], text: str) -> None:
    with pytest.raises(exception, match=text):
        box.run(**{"code": "1", **arguments})


def test_a_session_outlives_errors_and_limits() -> None:
    with Sandbox(fuel=10**8).session() as session:
        first = session.run("rows = [1]")
        second = session.run("rows.append(2)\n1 / 0", check=False)
        assert session.usage.fuel == first.usage.fuel + second.usage.fuel
        with pytest.raises(fuelbox.LimitError):
            session.run("rows.append(3)\nwhile True: pass")
        assert session.run("rows").value == [1, 2]
        session.call("write_file", {"path": "/tmp/note", "text": "kept"})
        session.reset()
        assert session.run("'rows' in globals(), open('/tmp/note').read()").value == (False, "kept")
    assert session.usage.fuel > 10**8
    with pytest.raises(fuelbox.InputError, match="closed"):
        session.run("1")


def test_a_session_does_one_thing_at_a_time() -> None:
    def again() -> str:
        with pytest.raises(fuelbox.InputError) as caught:
            session.run("1")
        return str(caught.value)

    session = Sandbox(tools=[again]).session()
    assert "still going on" in session.run("again()").value


def test_commands_follow_the_allowlist_and_a_stream_shares_a_budget(folder: Path) -> None:
    box = Sandbox({"limits": {"operations": 2}}, write=folder)
    written = box.call("write_file", {"path": "a.txt", "text": "ok"})
    assert written.changes.committed == [fuelbox.Change("/workspace/a.txt", "created", False, 2, None)]
    with pytest.raises(fuelbox.BlockedError, match="not on the allowlist"):
        box.call("delete_file", {"path": "a.txt"})
    calls = box.calls()
    assert [calls.call("read_file", {"path": "a.txt"}, check=False).status for _ in range(3)] == ["ok", "ok", "limit"]
    assert calls.usage.operations >= 2
    Sandbox(write=folder, allow_commands="delete_file").call("delete_file", {"path": "a.txt"})
    assert not (folder / "a.txt").exists()


def test_a_key_replays_for_its_own_caller(state: Path) -> None:
    box = Sandbox(state=state)
    keys = ["k", "k", fuelbox.Key("k", caller="other"), fuelbox.Key("k", caller="other")]
    assert [box.eval("6 * 7", key=key).replayed for key in keys] == [False, True, False, True]
    with pytest.raises(fuelbox.ConflictError):
        box.eval("6 * 8", key="k")


def test_each_row_has_a_value_or_a_problem(box: Sandbox) -> None:
    expression, expected = "total / items * rate", [125.0, Problem("ZeroDivisionError", "division by zero")]
    by_name = [{"total": 250, "items": 4}, {"items": 0, "total": 180}]
    assert box.eval_rows(expression, by_name, inputs={"rate": 2}).value == expected
    by_place = iter([(250, 4), [180, 0]])
    assert box.eval_rows(expression, by_place, columns=["total", "items"], inputs={"rate": 2}).value == expected
    assert box.eval_rows("n + 1", ({"n": n} for n in range(5000))).value == list(range(1, 5001))
    assert box.eval_rows("n", []).value == []
    with pytest.raises(fuelbox.BlockedError):
        box.eval_rows("open(n)", [{"n": 1}])


@pytest.mark.parametrize(
    ("rows", "columns", "text"),
    [
        ([(1,)], None, "columns="),
        ([{"n": 1}, {"m": 1}], None, "row 1 has no 'n'"),
        ([{"n": 1}, {"n": 1, "m": 1}], None, "row 1 has keys"),
        (["x"], ["n"], "row 0 must be"),
        ([(1, 2)], ["n"], "row"),
        ([(1,), (object(),)], ["n"], "row 1 holds a 'object'"),
    ],
)
def test_a_bad_row_is_named(box: Sandbox, rows: list[object], columns: list[str] | None, text: str) -> None:
    with pytest.raises(fuelbox.InputError, match=text):
        box.eval_rows("n", rows, columns=columns)


def test_cost_and_profile_add_up() -> None:
    def size() -> int:
        return 10_000

    box = Sandbox(tools=[size])
    cost = box.cost("sum(xs)", inputs={"xs": [1, 2]})
    assert (cost.outcome.value, cost.phases.total) == (3, box.eval("sum(xs)", inputs={"xs": [1, 2]}).usage.fuel)
    profile = box.profile("def work():\n    return sum(range(size()))\nwork()")
    assert (profile.functions[1].name, profile.functions[1].calls) == ("work", 1)
    assert sum(profile.lines) == sum(stack.fuel for stack in profile.stacks) == profile.fuel - profile.outside.total
    assert len(fuelbox.fuel_version().guest) == 64
