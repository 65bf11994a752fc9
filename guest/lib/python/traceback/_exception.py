"""The report of an exception, with its causes, notes and grouped members."""

from __future__ import annotations

import sys

from ._hints import hint_for
from ._stack import StackSummary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_CAUSED = "\nThe above exception was the direct cause of the following exception:\n\n"
_INTERRUPTED = "\nDuring handling of the above exception, another exception occurred:\n\n"


def _text_of(value: object, what: str, convert: Any = str) -> str:
    try:
        return convert(value)
    except Exception:
        return f"<{what} {convert.__name__}() failed>"


def _type_name(kind: type) -> str:
    return (
        kind.__qualname__ if kind.__module__ in ("builtins", "__main__") else f"{kind.__module__}.{kind.__qualname__}"
    )


def _syntax_carets(error: SyntaxError, line: str) -> list[str]:
    code = line.lstrip(" \n\f")
    start, end = error.offset, error.end_offset
    if start is None:
        return []
    limit = len(error.text or "")
    end = (end or start) if error.lineno == error.end_lineno else len(line) + 1
    start, end = (len(line) + 1 if column > limit else column for column in (start, end))
    lead = start - 1 - (len(line) - len(code))
    if lead < 0:
        return []
    padding = "".join([character if character.isspace() else " " for character in code[:lead]])
    return [f"    {padding}{'^' * max(end - start, 1)}\n"]


def _syntax_error_lines(error: SyntaxError, name: str) -> list[str]:
    lines, where = [], ""
    if error.lineno is not None:
        lines.append(f'  File "{error.filename or "<string>"}", line {error.lineno}\n')
    elif error.filename is not None:
        where = f" ({error.filename})"
    if isinstance(error.text, str):
        line = error.text.rstrip("\n")
        lines += ["    " + line.lstrip(" \n\f") + "\n", *_syntax_carets(error, line)]
    return [*lines, f"{name}: {error.msg or '<no detail available>'}{where}\n"]


def _note_lines(error: object) -> list[str]:
    notes = getattr(error, "__notes__", None)
    if isinstance(notes, (list, tuple)):
        return [line + "\n" for note in notes for line in _text_of(note, "note").split("\n")]
    return [] if notes is None else [_text_of(notes, "__notes__", repr) + "\n"]


def _in_margin(text: str, depth: int, mark: str = "|") -> str:
    return "".join([f"{'  ' * depth}{mark} {line}" for line in text.splitlines(True)]) if depth else text


class TracebackException:
    __module__ = "traceback"

    def __init__(
        self,
        exc_type: Any,
        exc_value: Any,
        exc_traceback: Any,
        *,
        limit: int | None = None,
        lookup_lines: bool = True,
        compact: bool = False,
        max_group_width: int = 15,
        max_group_depth: int = 10,
    ) -> None:
        self.max_group_width = max_group_width
        self.max_group_depth = max_group_depth
        self._describe(exc_value, exc_traceback, limit)

        # Chains can be long or circular, so they are followed without recursion.
        seen = {id(exc_value)}
        pending = [(self, exc_value)]

        def follow(error: Any) -> TracebackException:
            seen.add(id(error))
            report = object.__new__(TracebackException)
            report._describe(error, error.__traceback__, limit)
            pending.append((report, error))
            return report

        while pending and exc_value is not None:
            report, error = pending.pop()
            cause, context = error.__cause__, error.__context__
            if cause is not None and id(cause) not in seen:
                report.__cause__ = follow(cause)
            elif context is not None and id(context) not in seen and not error.__suppress_context__:
                report.__context__ = follow(context)
            if isinstance(error, BaseExceptionGroup):
                report.exceptions = [follow(member) for member in error.exceptions]

    def _describe(self, error: Any, tb: Any, limit: int | None) -> None:
        self.stack = StackSummary.from_traceback(tb, limit)
        self.exc_type = type(error)
        self.exc_type_str = name = _type_name(type(error))
        self.__cause__: TracebackException | None = None
        self.__context__: TracebackException | None = None
        self.exceptions: list[TracebackException] | None = None
        self._message = _text_of(error, "exception") + hint_for(error, tb)
        if isinstance(error, SyntaxError):
            self._summary = _syntax_error_lines(error, name)
        else:
            self._summary = [f"{name}: {self._message}\n" if self._message else name + "\n"]
        self._summary += _note_lines(error)

    @classmethod
    def from_exception(cls, exc: BaseException, **options: Any) -> TracebackException:
        return cls(type(exc), exc, exc.__traceback__, **options)

    def __str__(self) -> str:
        return self._message

    def format_exception_only(self, *, show_group: bool = False) -> Iterator[str]:
        yield from self._summary
        for member in self.exceptions or () if show_group else ():
            for part in member.format_exception_only(show_group=True):
                yield from ("   " + line for line in part.splitlines(True))

    def format(self, *, chain: bool = True) -> Iterator[str]:
        return self._chain_parts(self, 0, chain)

    def print(self, *, file: Any = None, chain: bool = True) -> None:
        (sys.stderr if file is None else file).write("".join(self.format(chain=chain)))

    def _chain_parts(self, newest: TracebackException, depth: int, chain: bool) -> Iterator[str]:
        history = [newest]
        while chain and (earlier := history[-1].__cause__ or history[-1].__context__):
            history.append(earlier)
        for report in reversed(history):
            if report is not history[-1]:
                yield _in_margin(_CAUSED if report.__cause__ else _INTERRUPTED, depth)
            if report.exceptions is None:
                heading = ["Traceback (most recent call last):\n"] if report.stack else []
                yield from (_in_margin(part, depth) for part in (*heading, *report.stack.format(), *report._summary))
            elif depth > self.max_group_depth:
                yield _in_margin(f"... (max_group_depth is {self.max_group_depth})\n", depth)
            else:
                yield from self._group_parts(report, depth or 1, chain)

    def _group_parts(self, group: TracebackException, depth: int, chain: bool) -> Iterator[str]:
        if group.stack:
            yield _in_margin("Exception Group Traceback (most recent call last):\n", depth, "+" if depth == 1 else "|")
        yield from (_in_margin(part, depth) for part in (*group.stack.format(), *group._summary))
        members = group.exceptions or []
        indent, rule = "  " * depth, "-" * 16
        last = ""
        for number, member in enumerate(members[: self.max_group_width], 1):
            yield f"{indent}{'+-' if number == 1 else '  '}+{rule} {number} {rule}\n"
            for last in self._chain_parts(member, depth + 1, chain):
                yield last
        if (hidden := len(members) - self.max_group_width) > 0:
            yield f"{indent}  +{rule} ... {rule}\n"
            yield (last := _in_margin(f"and {hidden} more exception{'s' * (hidden > 1)}\n", depth + 1))
        # A nested group that comes last has already drawn the closing rule.
        closing = "+" + "-" * 36 + "\n"
        if last.lstrip() != closing:
            yield f"{indent}  {closing}"
