"""Summaries of frames and of whole stacks."""

from __future__ import annotations

import sys

from ._excerpt import render

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_REPEATS_SHOWN = 3


def walk_tb(tb: Any) -> Iterator[tuple[Any, int]]:
    return ((entry.tb_frame, entry.tb_lineno) for entry in _chain(tb, "tb_next"))


def walk_stack(f: Any) -> Iterator[tuple[Any, int]]:
    return ((frame, frame.f_lineno) for frame in _chain(f or sys._getframe(1), "f_back"))


def _chain(link: Any, attribute: str) -> list[Any]:
    links = []
    while link is not None:
        links.append(link)
        link = getattr(link, attribute)
    return links


def _limited(entries: list[Any], limit: int | None) -> list[Any]:
    if limit is None:
        limit = max(getattr(sys, "tracebacklimit", len(entries)), 0)
    return entries[:limit] if limit >= 0 else entries[limit:]


class FrameSummary:
    __module__ = "traceback"

    def __init__(
        self,
        filename: str,
        lineno: int,
        name: str,
        *,
        lookup_line: bool = True,
        locals: Any = None,
        line: str | None = None,
    ) -> None:
        self.filename = filename
        self.lineno = lineno
        self.name = name
        self.locals = None
        self._line = line
        self._entry: Any = None

    @classmethod
    def _of(cls, frame: Any, lineno: int, entry: Any) -> FrameSummary:
        summary = cls(frame.f_code.co_filename, lineno, frame.f_code.co_name)
        summary._entry = entry
        return summary

    def _excerpt(self) -> Any:
        return self._entry._excerpt() if hasattr(self._entry, "_excerpt") else None

    @property
    def line(self) -> str:
        excerpt = self._excerpt()
        return (excerpt[0] if excerpt else self._line or "").partition("\n")[0].strip()

    def _row(self) -> tuple[Any, ...]:
        return self.filename, self.lineno, self.name, self.line

    def __iter__(self) -> Iterator[Any]:
        return iter(self._row())

    def __getitem__(self, pos: Any) -> Any:
        return self._row()[pos]

    def __len__(self) -> int:
        return 4

    def __eq__(self, other: object) -> bool:
        return self._row() == tuple(other) if isinstance(other, (FrameSummary, tuple)) else NotImplemented

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


class StackSummary(list):
    __module__ = "traceback"

    @classmethod
    def extract(
        cls, frame_gen: Iterable[tuple[Any, int]], *, limit: int | None = None, lookup_lines: bool = True
    ) -> StackSummary:
        return cls([FrameSummary._of(frame, lineno, frame) for frame, lineno in _limited(list(frame_gen), limit)])

    @classmethod
    def from_traceback(cls, tb: Any, limit: int | None) -> StackSummary:
        return cls(
            [FrameSummary._of(one.tb_frame, one.tb_lineno, one) for one in _limited(_chain(tb, "tb_next"), limit)]
        )

    @classmethod
    def from_list(cls, a_list: Iterable[Any]) -> StackSummary:
        return cls([one if isinstance(one, FrameSummary) else FrameSummary(*one[:3], line=one[3]) for one in a_list])

    def format_frame_summary(self, frame_summary: FrameSummary) -> str:
        heading = f'  File "{frame_summary.filename}", line {frame_summary.lineno}, in {frame_summary.name}\n'
        excerpt = frame_summary._excerpt()
        if excerpt and excerpt[0].strip():
            return heading + render(*excerpt)
        return heading + (f"    {frame_summary.line}\n" if frame_summary.line else "")

    def format(self) -> list[str]:
        from itertools import groupby

        parts = []
        for _, group in groupby(self, lambda frame: (frame.filename, frame.lineno, frame.name)):
            run = list(group)
            parts += [self.format_frame_summary(frame) for frame in run[:_REPEATS_SHOWN]]
            folded = len(run) - _REPEATS_SHOWN
            if folded > 0:
                parts.append(f"  [Previous line repeated {folded} more time{'s' * (folded > 1)}]\n")
        return [part for part in parts if part is not None]
