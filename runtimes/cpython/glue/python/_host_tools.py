"""What `_tools`, which this runtime shares with the built-in interpreter, needs of its guest."""

from types import CodeType
from typing import Any

import _host
from _fuelbox import values

MAX_WAIT_SECONDS = 1e9

# The code of the asynchronous tools, by which their coroutines are known.
awaited_code: set[CodeType] = set()


def _exception(failure: tuple[int, str]) -> Exception:
    from _tools import TimedOut, ToolError

    case, message = failure
    if case == 0:
        return PermissionError(13, message)
    error: Exception = (TypeError, ToolError, TimedOut)[case - 1](message)
    return error


def start(name: str, arguments: dict[str, Any]) -> int:
    try:
        ticket = _host.start_call(name, values.encode(arguments, is_argument=True))
    except _host.Unfit as problem:
        raise TypeError(f"{name}(): an argument {problem}") from None
    if isinstance(ticket, tuple):
        raise _exception(ticket)
    return ticket


def wait(seconds: float) -> tuple[int, Any, Exception | None] | None:
    answer = _host.wait_for_call(None if seconds == float("inf") else int(min(seconds, MAX_WAIT_SECONDS) * 1e9) + 1)
    if answer is None:
        return None
    ticket, outcome = answer
    if isinstance(outcome, tuple):
        return ticket, None, _exception(outcome)
    try:
        return ticket, values.decode(outcome), None
    except Exception as error:
        return ticket, None, error


def watch(tool: Any) -> None:
    awaited_code.add(tool.__code__)
