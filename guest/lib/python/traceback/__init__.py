"""Printing and formatting exceptions and stacks."""

from __future__ import annotations

import sys

from ._exception import TracebackException
from ._stack import FrameSummary, StackSummary, walk_stack, walk_tb

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "FrameSummary",
    "StackSummary",
    "TracebackException",
    "extract_stack",
    "extract_tb",
    "format_exc",
    "format_exception",
    "format_exception_only",
    "format_list",
    "format_stack",
    "format_tb",
    "print_exc",
    "print_exception",
    "print_list",
    "print_stack",
    "print_tb",
    "walk_stack",
    "walk_tb",
]

_ABSENT: Any = object()


def _report(error: BaseException) -> str:
    """What the interpreter prints for an uncaught exception."""
    return "".join(TracebackException.from_exception(error).format())


def _write(parts: list[str], file: Any) -> None:
    (sys.stderr if file is None else file).write("".join(parts))


def format_exception(
    exc: Any, /, value: Any = _ABSENT, tb: Any = _ABSENT, limit: int | None = None, chain: bool = True
) -> list[str]:
    if (value is _ABSENT) != (tb is _ABSENT):
        raise ValueError("Both or neither of value and tb must be given")
    if value is _ABSENT:
        if exc is not None and not isinstance(exc, BaseException):
            raise TypeError(f"Exception expected for value, {type(exc).__name__} found")
        value, tb = exc, getattr(exc, "__traceback__", None)
    return list(TracebackException(type(value), value, tb, limit=limit).format(chain=chain))


def print_exception(
    exc: Any, /, value: Any = _ABSENT, tb: Any = _ABSENT, limit: int | None = None, file: Any = None, chain: bool = True
) -> None:
    _write(format_exception(exc, value, tb, limit, chain), file)


def format_exception_only(exc: Any, /, value: Any = _ABSENT, *, show_group: bool = False) -> list[str]:
    error = exc if value is _ABSENT else value
    return list(TracebackException(type(error), error, None).format_exception_only(show_group=show_group))


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    return "".join(format_exception(sys.exception(), limit=limit, chain=chain))


def print_exc(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    _write([format_exc(limit, chain)], file)


def format_list(extracted_list: Any) -> list[str]:
    return StackSummary.from_list(extracted_list).format()


def print_list(extracted_list: Any, file: Any = None) -> None:
    _write(format_list(extracted_list), file)


def extract_tb(tb: Any, limit: int | None = None) -> StackSummary:
    return StackSummary.from_traceback(tb, limit)


def format_tb(tb: Any, limit: int | None = None) -> list[str]:
    return extract_tb(tb, limit).format()


def print_tb(tb: Any, limit: int | None = None, file: Any = None) -> None:
    _write(format_tb(tb, limit), file)


def extract_stack(f: Any = None, limit: int | None = None) -> StackSummary:
    return StackSummary(StackSummary.extract(walk_stack(f or sys._getframe(1)), limit=limit)[::-1])


def format_stack(f: Any = None, limit: int | None = None) -> list[str]:
    return extract_stack(f or sys._getframe(1), limit).format()


def print_stack(f: Any = None, limit: int | None = None, file: Any = None) -> None:
    _write(format_stack(f or sys._getframe(1), limit), file)
