"""Saving, loading and forking a session, and runs that wait."""

import asyncio
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import fuelbox

EXAMPLES = Path(__file__).parents[3] / "examples/python"


@pytest.fixture
def refunds():
    return []


@pytest.fixture
def new_box(tmp_path, refunds):
    def refund(amount: int) -> str:
        refunds.append(amount)
        return "refunded"

    async def quote(item: str, call: fuelbox.ToolCall) -> int | fuelbox.Pending:
        return 1 if item == "tea" else fuelbox.PENDING

    return lambda: fuelbox.Sandbox(
        tools=[refund, quote], ask=["refund"], approver=lambda question: fuelbox.PENDING, state=tmp_path / "state"
    )


def test_a_session_goes_on_in_another_process(tmp_path):
    session = fuelbox.Sandbox().session()
    session.run("numbers = (n * n for n in range(9))\nnext(numbers), next(numbers)")
    with pytest.warns(fuelbox.PortabilityWarning, match=r"numbers \(a generator\)"):
        (tmp_path / "saved").write_bytes(session.dump())
    assert session.unportable == ["numbers (a generator)"]
    script = "import fuelbox; print(fuelbox.Sandbox().load(open('saved', 'rb').read()).run('next(numbers)').value)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "4\n"


def test_a_loaded_or_forked_session_starts_with_what_was_used():
    box = fuelbox.Sandbox()
    session = box.session()
    session.run("rows = [1]")
    for other in box.load(memoryview(session.dump())), session.fork():
        assert other.usage == session.usage
        assert other.run("rows.append(2); rows").value == [1, 2]
    assert session.run("rows").value == [1]


def test_bytes_that_cannot_be_used_are_an_input_error():
    box = fuelbox.Sandbox()
    with pytest.raises(fuelbox.InputError, match="damaged"):
        box.load(box.session().dump()[:-1])
    with pytest.raises(TypeError, match="must be bytes, not str"):
        box.load("text")
    with pytest.raises(fuelbox.InputError, match="not something that fuelbox saved"):
        box.resume(b"x", True)


def test_an_approval_can_wait(new_box, refunds):
    outcome = new_box().run("print('asking')\nrefund(40)")
    assert (outcome.status, outcome.stdout, refunds) == ("suspended", "asking\n", [])
    assert (outcome.waiting.kind, outcome.waiting.name, outcome.waiting.arguments) == (
        "approval",
        "refund",
        {"amount": 40},
    )
    assert new_box().waiting(outcome.suspended) == outcome.waiting == pickle.loads(pickle.dumps(outcome)).waiting
    with pytest.raises(fuelbox.SuspendedError, match="approval of refund"):
        _ = outcome.value
    for answer in "yes", 1, None, fuelbox.PENDING:
        with pytest.raises(fuelbox.InputError):
            new_box().resume(outcome.suspended, answer)
    first, second = (new_box().resume(outcome.suspended, True) for _ in range(2))
    assert (first.value, second.value, second.replayed, refunds) == ("refunded", "refunded", True, [40])


def test_a_tool_can_answer_later_or_fail_later(new_box):
    box = new_box()
    assert "def quote(item: str) -> int:" in box.tool_stubs()
    code = "import asyncio\nawait asyncio.gather(quote('tea'), quote('gold'))"
    outcome = box.run(code)
    assert (outcome.waiting.kind, outcome.waiting.idempotency_key) == ("result", outcome.effects[1].idempotency_key)
    assert box.resume(outcome.suspended, None).value == [1, None]
    with pytest.raises(fuelbox.CodeError, match="ToolError: sold out"):
        box.resume(box.run(code).suspended, fuelbox.ToolError("sold out"))


def test_all_of_it_works_under_asyncio(new_box, refunds):
    async def main():
        session = new_box().session()
        await session.run_async("amount = 7")
        loaded = await new_box().load_async(await (await session.fork_async()).dump_async())
        outcome = await loaded.run_async("state = refund(amount)", key="k")
        later = new_box().session()
        await later.resume_async(outcome.suspended, True)
        return (await later.run_async("state")).value

    assert (asyncio.run(main()), refunds) == ("refunded", [7])


def test_the_example_survives_a_restart(tmp_path):
    def step(*arguments):
        command = [sys.executable, EXAMPLES / "approval_after_restart.py", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    assert 'approval of refund {"order":"A-17","amount":120}' in step("ask")
    assert not (tmp_path / "refund-desk/ledger.txt").exists()
    assert "refunded A-17" in step("approve")
    assert "refunded A-17" in step("approve")
    assert (tmp_path / "refund-desk/ledger.txt").read_text() == "A-17 120\n"
