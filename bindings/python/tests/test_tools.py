"""Functions as tools: their schemas, errors, effects and approval."""

import contextvars
import enum
import functools
import gc
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, NewType, TypedDict
from uuid import UUID

import pytest
from conftest import WAIT_TIMEOUT, Script

import fuelbox
from fuelbox import Sandbox, Tool, ToolCall, ToolError


class Size(enum.Enum):
    SMALL = "s"


@dataclass
class Line:
    sku: str
    size: Size = Size.SMALL


class Address(TypedDict):
    city: str


class Point(NamedTuple):
    x: int
    y: int = 0


@dataclass
class Tree:
    children: "list[Tree]"


def taking(annotation: object, received: list[object]) -> Sandbox:
    def take(x):  # noqa: ANN001, ANN202
        received.append(x)

    take.__annotations__["x"] = annotation
    return Sandbox(tools=[take])


@pytest.mark.parametrize(
    ("annotation", "given", "received", "wrong"),
    [
        (int, 2.0, 2, 2.5),
        (float, "2", 2.0, "two"),
        (float, float("nan"), float("nan"), None),
        (float | int, 2, 2, None),
        (str | None, None, None, 1),
        (bytes, "a", b"a", 1),
        (Decimal, Decimal("1.10"), Decimal("1.10"), "much"),
        (Decimal, 7, Decimal(7), None),
        (date, "2024-01-02", date(2024, 1, 2), "today"),
        (date, date(2024, 1, 2), date(2024, 1, 2), {"$python": "date", "value": "2024-01-02"}),
        (list[int], (1, 2), [1, 2], [1.5]),
        (set[str], ["a"], {"a"}, "a"),
        (tuple[int, str], [1, "a"], (1, "a"), [1]),
        (tuple[int, ...], [1], (1,), ["a"]),
        (dict[str, float], {"a": 1}, {"a": 1.0}, {"a": "b"}),
        (dict[int, str], {"1": "a"}, {1: "a"}, {"one": "a"}),
        (Literal["a", 1], 1, 1, True),
        (Size, "s", Size.SMALL, "m"),
        (list[Line], [{"sku": "a", "size": "s"}, Line("b")], [Line("a"), Line("b")], [{"sku": "a", "extra": 1}]),
        (Address, {"city": "Lyon"}, {"city": "Lyon"}, {}),
        (Annotated[int, {"minimum": 1}], 1, 1, 0),
        (Annotated[float, {"maximum": 1}], 1, 1.0, float("nan")),
        (NewType("Sku", str), "a", "a", 1),
        (UUID, UUID(int=1), UUID(int=1), "one"),
        (Path, "a/b", Path("a/b"), 1),
        (Fraction, Fraction(1, 3), Fraction(1, 3), "third"),
        (deque[int], range(2), deque([0, 1]), 1),
        (Point, ["1"], Point(1), [1, 2, 3]),
        (Point, {"x": 1, "y": 2}, Point(1, 2), {"y": 2}),
        (Tree, {"children": [{"children": []}]}, Tree([Tree([])]), {"children": [1]}),
    ],
    ids=str,
)
def test_a_tool_gets_what_its_annotation_says(
    annotation: object, given: object, received: object, wrong: object
) -> None:
    calls: list[object] = []
    box = taking(annotation, calls)
    box.run("take(x)", inputs={"x": given})
    with pytest.raises(fuelbox.CodeError, match="TypeError: take.. argument 'x"):
        box.run("take(x)", inputs={"x": wrong})
    assert repr(calls) == repr([received])


@pytest.mark.parametrize("annotation", [threading.Thread, "Missing", Annotated[int, object()], list[type]], ids=str)
def test_an_annotation_that_would_go_unchecked_is_refused(annotation: object) -> None:
    with pytest.raises(fuelbox.InputError, match="tool 'take'.*schema="):
        taking(annotation, [])


def test_stubs_come_from_the_signature() -> None:
    async def search(query: Annotated[str, "What to look for."], call: ToolCall, limit: int = 5) -> list[Decimal]:
        """Finds prices."""
        return []

    assert Sandbox(tools=[search]).tool_stubs() == (
        "from decimal import Decimal\n\n"
        'async def search(query: str, limit: int = 5) -> list[Decimal]:\n    """Finds prices.\n\n'
        '    query: What to look for.\n    """\n'
    )


def test_any_callable_will_do() -> None:
    class Shop:
        def stock(self, sku: str, /, *, shelf: int = 1, **labels: str) -> list[object]:
            return [sku, shelf, labels]

        async def __call__(self) -> str:
            return "called"

    schema = {"properties": {"n": {"type": "integer"}}}
    box = Sandbox(tools=[Shop().stock, Tool(Shop(), name="shop"), Tool(lambda n: -n, name="negate", schema=schema)])
    assert box.run("stock('a', colour='red'), await shop(), negate(2)").value == (
        ["a", 1, {"colour": "red"}],
        "called",
        -2,
    )
    with pytest.raises(fuelbox.InputError, match="has no name"):
        Sandbox(tools=[lambda: 1])


def test_code_can_neither_see_nor_replace_what_the_embedder_binds() -> None:
    def fetch(call: ToolCall, token: str, **filters: Any) -> list[str]:
        return [call.context, token]

    box = Sandbox(tools=[functools.partial(fetch, token="s3cret")])
    assert box.run("fetch()", context="ada").value == ["ada", "s3cret"]
    assert "s3cret" not in box.tool_stubs()
    for name in "token", "call":
        with pytest.raises(fuelbox.CodeError, match="that name is taken"):
            box.run(f"fetch({name}='mine')")


def test_a_tool_sees_the_callers_context_variables() -> None:
    request: contextvars.ContextVar[int] = contextvars.ContextVar("request")

    async def awaited() -> int:
        return request.get()

    request.set(7)
    box = Sandbox(tools=[Tool(lambda: request.get(), name="plain"), awaited])
    assert box.run("plain(), await awaited()").value == (7, 7)


def test_only_a_tool_error_reaches_the_code(caplog: pytest.LogCaptureFixture) -> None:
    faults = {
        "public": ToolError("no such product"),
        "unsure": ToolError("lost", uncertain=True),
        "private": KeyError("s3cret"),
        "exit": SystemExit("s3cret"),
    }

    def fail(how: str) -> object:
        if how in faults:
            raise faults[how]
        return object()

    box = Sandbox(tools=[fail])
    outcomes = [box.run(f"fail({how!r})", check=False) for how in [*faults, "result"]]
    assert [outcome.effects[0].status for outcome in outcomes] == [
        "failed",
        "unknown",
        "failed",
        "unknown",
        "completed",
    ]
    assert [outcome.error.message for outcome in outcomes[:4]] == ["no such product", "lost", *["fail() failed"] * 2]
    assert "the result of fail()" in outcomes[4].error.message
    assert "s3cret" not in repr([outcome.error for outcome in outcomes])
    assert "KeyError: 's3cret'" in caplog.text


def test_a_retry_repeats_no_effect(state: Path) -> None:
    keys: list[str] = []

    def ship(order: int, call: ToolCall) -> str:
        keys.append(call.idempotency_key)
        return "shipped"

    box = Sandbox(tools=[ship, Tool(lambda: 1, name="look", read_only=True)], state=state)
    failed = box.run("look()\nship(7)\n1 / 0", key="order-7", check=False)
    assert failed.effects == [fuelbox.Effect("ship", {"order": 7}, keys[0], "completed")]
    retried = box.run("ship(7)", key="order-7")
    assert (retried.value, retried.effects[0].status, len(keys)) == ("shipped", "reused", 1)


def test_a_slow_tool_is_told_that_it_was_abandoned() -> None:
    told = threading.Event()

    def slow(call: ToolCall) -> None:
        while not call.cancelled:
            time.sleep(0.01)
        told.set()

    with pytest.raises(fuelbox.CodeError, match="took longer"):
        Sandbox({"tools": {"slow": {"timeout": 2}}}, tools=[slow]).run("slow()")
    assert told.wait(WAIT_TIMEOUT)


def test_plain_tools_overlap_and_may_use_a_sandbox(box: Sandbox) -> None:
    everyone = threading.Barrier(12)

    def meet(n: int) -> int:
        everyone.wait(WAIT_TIMEOUT)
        return box.eval("n * 2", inputs={"n": n}).value

    code = "import asyncio\nawait asyncio.gather(*(asyncio.to_thread(meet, n) for n in range(12)))"
    assert Sandbox(tools=[meet]).run(code).value == list(range(0, 24, 2))


def test_only_true_approves(folder: Path) -> None:
    def refund(amount: int) -> str:
        return "done"

    def careful(question: fuelbox.Question) -> bool:
        asked.append(question)
        return question.arguments.get("amount") == 5

    async def agree(question: fuelbox.Question) -> bool:
        return True

    asked: list[fuelbox.Question] = []
    box = Sandbox(write=folder, tools=[refund], ask=["refund", "write_file"], approver=careful)
    assert box.run("refund(5)").value == "done"
    assert (asked[0].name, str(asked[0])) == ("refund", 'refund {"amount":5}')
    assert box.run("open('a', 'w').write('x')", check=False).status == "blocked"
    assert (asked[1].arguments, list(folder.iterdir())) == ({"path": "/workspace/a", "text": "x"}, [])
    assert box.call("refund", {"amount": 9}, approver=agree).value == "done"
    for approver in None, lambda _: "no", lambda _: 1 / 0:
        assert box.run("refund(9)", approver=approver, check=False).status == "blocked"
    assert Sandbox(tools=[refund], ask="refund").run("refund(5)", check=False).status == "blocked"


def test_a_sandbox_in_a_cycle_with_its_tool_is_collected() -> None:
    class Agent:
        def __init__(self) -> None:
            self.box = Sandbox(tools=[self.work], audit=self.note)

        def work(self) -> None: ...
        def note(self, record: dict[str, Any]) -> None: ...

    agent = Agent()
    agent.box.run("work()")
    reference, deadline = weakref.ref(agent), time.monotonic() + WAIT_TIMEOUT
    del agent
    while reference() and time.monotonic() < deadline:
        gc.collect()
    assert reference() is None


def test_positions_are_those_of_the_signature_or_the_schema() -> None:
    def move(source: str = ".", *, target: str) -> str:
        return f"{source} to {target}"

    schema = {"properties": {"source": {}, "target": {}}, "required": ["target"]}
    box = Sandbox(tools=[move, Tool(move, name="copy", schema=schema)])
    assert box.run("move('A', target='B'), copy('A', 'B'), move(target='B')").value == ("A to B", "A to B", ". to B")
    compile(box.tool_stubs(), "stubs", "exec")


def test_abandoned_calls_do_not_hold_up_another_sandbox() -> None:
    def stuck() -> None:
        released.wait(WAIT_TIMEOUT)

    released = threading.Event()
    code = "for _ in range(600):\n    try: stuck()\n    except ToolError as error: print(error)"
    try:
        box = Sandbox({"tools": {"stuck": {"timeout": "5ms"}}}, tools=[stuck], timeout=WAIT_TIMEOUT)
        assert "were abandoned and are still running" in box.run(code).stdout
        assert Sandbox(tools=[Tool(lambda: 1, name="one")]).run("one()").value == 1
    finally:
        released.set()


def giving(annotation: object, result: object) -> Sandbox:
    def give():  # noqa: ANN202
        return result

    give.__annotations__["return"] = annotation
    return Sandbox(tools=[give])


@pytest.mark.parametrize(
    ("annotation", "result", "stub", "code", "expected"),
    [
        (
            Line,
            Line("a"),
            '@dataclass\nclass Line:\n    sku: str\n    size: Literal["s"]\n',
            "r.sku, r['size']",
            ("a", "s"),
        ),
        (Point, Point(1, 2), "class Point(NamedTuple):", "r.x, r['y'], r[0], [*r]", (1, 2, 1, [1, 2])),
        (Address, {"city": "Lyon"}, "class Address(TypedDict):", "r['city']", "Lyon"),
        (Tree, Tree([Tree([])]), 'children: "list[Tree]"', "r.children[0]['children']", []),
        (UUID, UUID(int=1), "-> str", "r[-2:]", "01"),
        (list[Path], [Path("a")], "-> list[str]", "r", ["a"]),
        (dict[int, Size], {1: Size.SMALL}, '-> dict[int, Literal["s"]]', "r", {1: "s"}),
        (tuple[int, ...], (1,), "-> tuple[int, ...]", "r", (1,)),
        (Iterator[int], iter([1]), "-> list[int]", "r", [1]),
        (Fraction, Fraction(1, 3), "-> Fraction", "r * 3 == 1", True),
    ],
    ids=str,
)
def test_a_result_is_what_its_stub_says(
    annotation: object, result: object, stub: str, code: str, expected: object
) -> None:
    box = giving(annotation, result)
    assert stub in box.tool_stubs()
    box.run(box.tool_stubs())
    assert box.run(f"r = give()\n{code}").value == expected


@pytest.mark.parametrize("annotation", [threading.Thread, list[Callable[[], None]], dict[str, type]], ids=str)
def test_a_result_that_cannot_cross_is_refused_before_the_tool_runs(annotation: object) -> None:
    with pytest.raises(fuelbox.InputError, match="tool 'give': its result: .* cannot cross"):
        giving(annotation, None)


def test_none_is_taken_where_it_is_the_default() -> None:
    def find(name: str = None, since: date = None) -> list[Any]:
        return [name, since]

    box = Sandbox(tools=[find])
    assert "find(name: str | None = None, since: date | None = None)" in box.tool_stubs()
    assert box.run("find(None, None)").value == [None, None]


def test_tools_and_limits_can_be_given_to_one_run(box: Sandbox) -> None:
    def read_file(path: str) -> str:
        return path.upper()

    with box.session() as session:
        assert session.run("return read_file('a')", tools=[read_file]).value == "A"
        assert session.run("read_file", check=False).error.kind == "NameError"
    assert "def read_file(path: str) -> str" in box.prompt([read_file])
    assert box.run("while True: pass", fuel=1e7, timeout=timedelta(minutes=9), check=False).usage.fuel == 10**7
    assert box.eval("'x' * 10**7", memory="8MiB", check=False).error.kind == "memory"
    assert box.run("read_file('a')", tools=[Tool(read_file, ask=True)], check=False).status == "blocked"
    with pytest.raises(fuelbox.InputError, match="fuel"):
        box.run("1", fuel="plenty")
    with pytest.raises(TypeError, match="'feul'"):
        box.run("1", feul=1)


def test_pydantic_is_not_needed(script: Script) -> None:
    code = """
        import sys
        sys.modules["pydantic"] = None
        import fuelbox
        def twice(n: int) -> int: return n * 2
        print(fuelbox.Sandbox(tools=[twice]).run("twice('2')").value)
    """
    assert script(code) == "4\n"
