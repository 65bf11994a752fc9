"""Line-by-line deltas that also point at the changes within similar lines."""

from __future__ import annotations

from ._matcher import SequenceMatcher, ratio_if_at_least

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    type Filter = Callable[[str], object] | None

_SIMILAR = 0.75
_POINTERS = {"equal": " ", "replace": "^", "delete": "-", "insert": "+"}


def IS_LINE_JUNK(line: str) -> bool:
    return line.strip() in ("", "#")


def IS_CHARACTER_JUNK(ch: str) -> bool:
    return ch in " \t"


def _marked(marker: str, lines: Sequence[str]) -> list[str]:
    return [f"{marker} {line}" for line in lines]


def _with_guide(marker: str, line: str, pointers: str) -> Iterator[str]:
    yield f"{marker} {line}"
    # Copying the line's own tabs keeps the pointers under their characters.
    guide = "".join([own if own.isspace() and pointer == " " else pointer for own, pointer in zip(line, pointers)])
    if guide.strip():
        yield f"? {guide.rstrip()}\n"


class Differ:
    __module__ = "difflib"

    def __init__(self, linejunk: Filter = None, charjunk: Filter = None) -> None:
        self.linejunk = linejunk
        self.charjunk = charjunk

    def compare(self, a: Sequence[str], b: Sequence[str]) -> Iterator[str]:
        for tag, a_start, a_end, b_start, b_end in SequenceMatcher(self.linejunk, a, b).get_opcodes():
            if tag == "equal":
                yield from _marked(" ", a[a_start:a_end])
            else:
                yield from self._changes(a[a_start:a_end], b[b_start:b_end])

    def _anchor(self, old: Sequence[str], new: Sequence[str]) -> tuple[int, int] | None:
        """The most similar pair of differing lines, or failing that the first identical pair."""
        matcher = SequenceMatcher(self.charjunk)
        best, similar, identical = _SIMILAR, None, None
        for j, new_line in enumerate(new):
            matcher.set_seq2(new_line)
            for i, old_line in enumerate(old):
                if old_line == new_line:
                    identical = identical or (i, j)
                    continue
                matcher.set_seq1(old_line)
                score = ratio_if_at_least(matcher, best)
                if score > best or (score == best and similar is None):
                    best, similar = score, (i, j)
        return similar or identical

    def _changes(self, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
        while anchor := self._anchor(old, new):
            i, j = anchor
            yield from self._changes(old[:i], new[:j])
            yield from self._line_changes(old[i], new[j])
            old, new = old[i + 1 :], new[j + 1 :]
        removed, added = _marked("-", old), _marked("+", new)
        yield from added + removed if len(new) < len(old) else removed + added

    def _line_changes(self, old: str, new: str) -> Iterator[str]:
        if old == new:
            yield "  " + old
            return
        opcodes = SequenceMatcher(self.charjunk, old, new).get_opcodes()
        yield from _with_guide("-", old, "".join([_POINTERS[tag] * (end - start) for tag, start, end, _, _ in opcodes]))
        yield from _with_guide("+", new, "".join([_POINTERS[tag] * (end - start) for tag, _, _, start, end in opcodes]))


def ndiff(
    a: Sequence[str], b: Sequence[str], linejunk: Filter = None, charjunk: Filter = IS_CHARACTER_JUNK
) -> Iterator[str]:
    return Differ(linejunk, charjunk).compare(a, b)


def restore(delta: Iterable[str], which: int) -> Iterator[str]:
    if int(which) not in (1, 2):
        raise ValueError(f"unknown delta choice (must be 1 or 2): {which!r}")
    kept = ("  ", "- " if int(which) == 1 else "+ ")
    yield from (line[2:] for line in delta if line.startswith(kept))
