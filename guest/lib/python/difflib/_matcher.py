"""Matching by longest common blocks, after Ratcliff and Obershelp."""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any

    type Opcode = tuple[str, int, int, int, int]

Match = namedtuple("Match", ["a", "b", "size"], module="difflib")


class SequenceMatcher:
    __module__ = "difflib"
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(
        self,
        isjunk: Callable[[Any], object] | None = None,
        a: Sequence[Any] = "",
        b: Sequence[Any] = "",
        autojunk: bool = True,
    ) -> None:
        self.isjunk = isjunk
        self.autojunk = autojunk
        self.set_seqs(a, b)

    def set_seqs(self, a: Sequence[Any], b: Sequence[Any]) -> None:
        self.set_seq1(a)
        self.set_seq2(b)

    def set_seq1(self, a: Sequence[Any]) -> None:
        self.a = a
        self._blocks: list[Match] | None = None

    def set_seq2(self, b: Sequence[Any]) -> None:
        self.b = b
        self._blocks = None
        places: dict[Any, list[int]] = {}
        for place, item in enumerate(b):
            places.setdefault(item, []).append(place)
        self._supply = {item: len(found) for item, found in places.items()}
        self.bjunk = set(filter(self.isjunk, places)) if self.isjunk else set()
        self.bpopular = set()
        if self.autojunk and len(b) >= 200:
            self.bpopular = {item for item, count in self._supply.items() if count > len(b) // 100 + 1} - self.bjunk
        for item in self.bjunk | self.bpopular:
            del places[item]
        self.b2j = places

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        a, b, places = self.a, self.b, self.b2j
        ahi = len(a) if ahi is None else ahi
        bhi = len(b) if bhi is None else bhi
        a_end, b_end, size = alo, blo, 0
        # The lengths of the runs that end at the previous item of `a`, by the place in `b` just after them.
        runs: dict[int, int] = {}
        for i in range(alo, ahi):
            extended = {}
            for j in places.get(a[i], ()):
                if j >= bhi:
                    break
                if j >= blo:
                    extended[j + 1] = length = runs.get(j, 0) + 1
                    if length > size:
                        a_end, b_end, size = i + 1, j + 1, length
            runs = extended
        i, j, junk = a_end - size, b_end - size, self.bjunk
        # Popular items, and then junk, start no match but may widen one.
        for wanted in (False, True) if junk or self.bpopular else ():
            while i > alo and j > blo and (b[j - 1] in junk) == wanted and a[i - 1] == b[j - 1]:
                i, j = i - 1, j - 1
            while a_end < ahi and b_end < bhi and (b[b_end] in junk) == wanted and a[a_end] == b[b_end]:
                a_end, b_end = a_end + 1, b_end + 1
        return Match(i, j, a_end - i)

    def get_matching_blocks(self) -> list[Match]:
        if self._blocks is not None:
            return self._blocks
        found = []
        regions = [(0, len(self.a), 0, len(self.b))]
        for alo, ahi, blo, bhi in regions:
            if alo < ahi and blo < bhi:
                i, j, size = block = self.find_longest_match(alo, ahi, blo, bhi)
                if size:
                    found.append(block)
                    regions += [(alo, i, blo, j), (i + size, ahi, j + size, bhi)]
        blocks: list[Match] = []
        for block in sorted(found):
            if blocks and block.a - blocks[-1].a == block.b - blocks[-1].b == blocks[-1].size:
                i, j, size = blocks.pop()
                block = Match(i, j, size + block.size)
            blocks.append(block)
        self._blocks = [*blocks, Match(len(self.a), len(self.b), 0)]
        return self._blocks

    def get_opcodes(self) -> list[Opcode]:
        opcodes = []
        a_done = b_done = 0
        for i, j, size in self.get_matching_blocks():
            if a_done < i or b_done < j:
                opcodes.append(
                    ("insert" if a_done == i else "delete" if b_done == j else "replace", a_done, i, b_done, j)
                )
            a_done, b_done = i + size, j + size
            if size:
                opcodes.append(("equal", i, a_done, j, b_done))
        return opcodes

    def get_grouped_opcodes(self, n: int = 3) -> Iterator[list[Opcode]]:
        opcodes = self.get_opcodes()
        group: list[Opcode] = []
        for position, opcode in enumerate(opcodes):
            tag, a_start, a_end, b_start, b_end = opcode
            first, last = position == 0, position == len(opcodes) - 1
            if tag != "equal" or not (first or last or a_end - a_start > 2 * n):
                group.append(opcode)
                continue
            shown = min(n, a_end - a_start)
            if not first:
                yield [*group, (tag, a_start, a_start + shown, b_start, b_start + shown)]
            group = [] if last else [(tag, a_end - shown, a_end, b_end - shown, b_end)]
        if group:
            yield group

    def _share(self, matched: int) -> float:
        total = len(self.a) + len(self.b)
        return 2.0 * matched / total if total else 1.0

    def ratio(self) -> float:
        return self._share(sum([block[2] for block in self.get_matching_blocks()]))

    def quick_ratio(self) -> float:
        supply = self._supply.copy()
        matched = 0
        for item in self.a:
            if supply.get(item):
                supply[item] -= 1
                matched += 1
        return self._share(matched)

    def real_quick_ratio(self) -> float:
        return self._share(min(len(self.a), len(self.b)))


def ratio_if_at_least(matcher: SequenceMatcher, floor: float) -> float:
    """The ratio, or -1 where a cheap upper bound shows it to be below `floor`."""
    return matcher.ratio() if matcher.real_quick_ratio() >= floor and matcher.quick_ratio() >= floor else -1.0


def get_close_matches(word: Sequence[Any], possibilities: Iterable[Any], n: int = 3, cutoff: float = 0.6) -> list[Any]:
    if not n > 0:
        raise ValueError(f"n must be > 0: {n!r}")
    if not 0.0 <= cutoff <= 1.0:
        raise ValueError(f"cutoff must be in [0.0, 1.0]: {cutoff!r}")
    matcher = SequenceMatcher(b=word)
    scored = []
    for candidate in possibilities:
        matcher.set_seq1(candidate)
        score = ratio_if_at_least(matcher, cutoff)
        if score >= cutoff:
            scored.append((score, candidate))
    return [candidate for _, candidate in sorted(scored, reverse=True)[:n]]
