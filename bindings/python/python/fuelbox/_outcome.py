"""What came of a run."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from ._errors import BY_STATUS, Error


@dataclass(slots=True)
class Usage:
    """What was used of each limit. Equal runs have equal usage, apart from `time`, which comparison leaves out."""

    fuel: int
    memory: int
    """The peak, in bytes."""
    operations: int
    output: int
    written: int
    files: int
    time: float = field(compare=False)
    """Seconds, less the wait for approval."""


@dataclass(frozen=True, slots=True)
class Limit:
    """The limit that ended a run."""

    scope: Literal["run", "session", "tool", "wasi"]
    name: str
    """Its key in that part of the policy, such as `fuel` or `result_size`."""
    tool: str | None = None


@dataclass(frozen=True, slots=True)
class Denial:
    """A refusal by the policy."""

    rule: str
    """What stood in the way, as the audit log names it, such as `read-only` or `hidden:.env`."""
    reason: str
    remedy: str | None = None
    """The change of settings that would allow it, if there is one."""


@dataclass(slots=True)
class Problem:
    """Why a run, or one of its rows, did not succeed."""

    kind: str
    """The exception's class. For a limit, its key in the policy, such as `fuel`."""
    message: str
    traceback: str | None = None
    exit_code: int | None = None
    limit: Limit | None = None
    denial: Denial | None = None


@dataclass(slots=True)
class Change:
    """One file or folder that a run changed."""

    path: str
    """As code sees it."""
    kind: Literal["created", "modified", "removed"]
    directory: bool
    size: int
    protected: str | None
    """The rule that protects this path."""


@dataclass(slots=True)
class Changes:
    """What became of a run's writes."""

    committed: list[Change]
    pending: list[Change]
    """Those that wait for review in `change_set`."""
    discarded: list[Change]
    change_set: str | None
    hidden_entries: int
    """How many entries were left out of the folders that the run listed."""
    outward_links: int = 0
    """How many links in those folders lead out of their mount, so that nothing could follow them."""
    omissions: str | None = None
    """A sentence that says what the listings left out, if anything. Show it to whoever relies on the result."""


@dataclass(slots=True)
class Effect:
    """A call of a tool with effects, or an HTTP request that may change something. A failed run does not undo it."""

    name: str
    arguments: dict[str, Any] | None
    """`None` if they hold a value that this Python cannot make."""
    idempotency_key: str
    status: Literal["completed", "reused", "failed", "unknown", "pending"]


@dataclass(frozen=True, slots=True)
class Display:
    """A picture or a table that a program showed."""

    media_type: Literal["image/png", "image/jpeg", "text/plain"]
    data: bytes = field(repr=False)
    """What a file of that type would hold. Text is in UTF-8."""


@dataclass(frozen=True, slots=True)
class Waiting:
    """What a suspended run waits for. As a string it is whole, and safe to show."""

    kind: Literal["approval", "result"]
    """An approval is answered with `True` or `False`, and a tool's call with its result or a `ToolError`."""
    name: str
    """The command or tool."""
    arguments: dict[str, Any] | None
    """`None` if they hold a value that this Python cannot make."""
    protected: str | None
    """For an approval: the rule that protects the path, if that is a reason for asking."""
    idempotency_key: str | None
    """For a result: what the tool was given as `ToolCall.idempotency_key`."""
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(slots=True, repr=False)
class Outcome:
    """What came of a run or a command, whether it succeeded or not."""

    status: Literal["ok", "error", "blocked", "limit", "conflict", "cancelled", "suspended"]
    _value: Any
    value_error: str | None
    """Why a successful run has no value: it is cyclic, too deep or too large."""
    repr: str | None
    """The sandbox's own `repr` of the value."""
    stdout_bytes: bytes
    stderr_bytes: bytes
    error: Problem | None
    usage: Usage
    changes: Changes
    effects: list[Effect]
    replayed: bool
    """Whether this is the recorded outcome of an earlier run under the same key."""
    displays: list[Display] = field(default_factory=list)
    """What a program showed in the CPython runtime."""
    suspended: bytes | None = None
    """If an approver or a tool has returned `PENDING`: what to give `resume`."""
    waiting: Waiting | None = None
    """What a suspended run waits for."""
    row_fuel: list[int] | None = None
    """From `eval_rows`: the fuel of each row."""
    _must_succeed: bool = field(default=False, compare=False)

    @property
    def ok(self) -> bool:
        """Whether it succeeded."""
        return self.status == "ok"

    @property
    def value(self) -> Any:
        """The value of the last expression, or the result of a command. Raises `Error` if there is a `value_error`.

        A suspended run is no failure, so `check` lets it pass. It raises `SuspendedError` here instead.
        """
        if self._must_succeed:
            self.check()
        if self.value_error is not None:
            raise Error(self.value_error)
        return self._value

    @property
    def stdout(self) -> str:
        """What the code printed, with U+FFFD for what is not UTF-8."""
        return self.stdout_bytes.decode(errors="replace")

    @property
    def stderr(self) -> str:
        """What the code printed to `sys.stderr`. A traceback is in `error` instead."""
        return self.stderr_bytes.decode(errors="replace")

    def check(self) -> Outcome:
        """Raises the `RunError` for its status, unless that is `ok`."""
        if self.status != "ok":
            raise BY_STATUS[self.status](self)
        return self

    def __repr__(self) -> str:
        facts = {
            "value": self._value,
            "value_error": self.value_error,
            "stdout": self.stdout or None,
            "stderr": self.stderr or None,
            "error": self.error and f"{self.error.kind}: {self.error.message}",
        }
        shown = "".join(f" {name}={fact!r}" for name, fact in facts.items() if fact is not None)
        return f"<Outcome {self.status}{shown} fuel={self.usage.fuel}>"


def read_changes(items: list[dict[str, Any]]) -> list[Change]:
    return [Change(**item) for item in items]


def _read_report(text: str) -> Changes:
    report, omissions = json.loads(text)
    lists = {name: read_changes(report[name]) for name in ("committed", "pending", "discarded")}
    return Changes(**report | lists, omissions=omissions)


def _read_problem(fields: tuple[Any, ...]) -> Problem:
    kind, message, traceback, exit_code, limit, denial = fields
    return Problem(kind, message, traceback, exit_code, limit and Limit(*limit), denial and Denial(*denial))


def read_outcome(fields: tuple[Any, ...]) -> Outcome:
    status, value, value_error, shown, stdout, stderr, error, usage, changes, effects, replayed, rest = fields
    displays, suspension = rest
    return Outcome(
        status,
        value,
        value_error,
        shown,
        stdout,
        stderr,
        error and _read_problem(error),
        Usage(*usage),
        _read_report(changes) if changes else Changes([], [], [], None, 0),
        effects and [Effect(*effect) for effect in effects],
        replayed,
        displays and [Display(*shown) for shown in displays],
        suspension and suspension[0],
        suspension and Waiting(*suspension[1]),
    )


def read_rows(fields: tuple[Any, ...]) -> Outcome:
    status, values, failures, fuel, error, usage = fields
    for index, kind, message in failures:
        values[index] = Problem(kind, message)
    outcome = read_outcome((status, values, None, None, b"", b"", error, usage, None, [], False, ([], None)))
    outcome.row_fuel = fuel
    return outcome


def read_mistake(status: str, error: tuple[Any, ...]) -> Outcome:
    usage = (0, 0, 0, 0, 0, 0, 0.0)
    return read_outcome((status, None, None, None, b"", b"", error, usage, None, [], False, ([], None)))
