"""Guesses a sample's format: from what surrounds its quoted fields, or else from what every line has equally often."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    # The quote, the delimiter beside it or "", and whether a space follows that.
    type Clue = tuple[str, str, bool]

_QUOTES = "\"'"
_LINES_AT_ONCE = 10


def _may_delimit(character: str) -> bool:
    return not (character.isalnum() or character in "_\n\"'")


def _closing_quote(text: str, opening: int) -> int:
    """The first that is not one of a pair, or -1."""
    quote = text[opening]
    at = text.find(quote, opening + 1)
    while at >= 0 and text[at + 1] == quote:
        at = text.find(quote, at + 2)
    return at


def _clues(sample: str, delimited_before: bool, delimited_after: bool) -> Iterator[Clue]:
    """The quoted fields that have a delimiter on the given sides, and the edge of a line on the others."""
    text, at = f"\n{sample}\n", 0
    while at < len(text) - 2:
        before = text[at]
        spaced = delimited_before and text[at + 1] == " "
        opening = at + 1 + spaced
        at += 1
        quote = text[opening]
        if quote not in _QUOTES or not (_may_delimit(before) if delimited_before else before == "\n"):
            continue
        closing = _closing_quote(text, opening)
        after = text[closing + 1]
        if closing < 0:
            continue
        if delimited_after and not delimited_before and _may_delimit(after):
            yield quote, after, text[closing + 2] == " "
        elif after == (before if delimited_after else "\n") and (delimited_before or not delimited_after):
            yield quote, before.strip("\n"), spaced
        else:
            continue
        at = closing + 1 + delimited_after


def _has_doubled_quotes(sample: str, quote: str) -> bool:
    opening = sample.find(quote)
    while opening >= 0 and (closing := _closing_quote(sample, opening)) >= 0:
        if quote in sample[opening + 1 : closing]:
            return True
        opening = sample.find(quote, closing + 1)
    return False


def _by_quotes(sample: str, allowed: Any) -> tuple[str, str, bool]:
    """The quote, the delimiter or "", and whether spaces follow it."""
    for sides in ((True, True), (False, True), (True, False), (False, False)):
        if clues := list(_clues(sample, *sides)):
            quotes = [quote for quote, _, _ in clues]
            marks = [mark for _, mark, _ in clues if mark and (allowed is None or mark in allowed)]
            delimiter = max(dict.fromkeys(marks), key=marks.count, default="")
            spaced = sum(spaced for _, _, spaced in clues)
            return max(dict.fromkeys(quotes), key=quotes.count), delimiter, marks.count(delimiter) == spaced
    return "", "", False


def _regularity(lines: list[str], character: str) -> tuple[int, int]:
    """The commonest count in a line, and by how many the lines that have it outnumber the rest."""
    counts = [line.count(character) for line in lines]
    usual = max(dict.fromkeys(counts), key=counts.count)
    return usual, 2 * counts.count(usual) - len(counts)


def _by_counts(lines: list[str], allowed: Any, preferred: list[str]) -> str:
    regular: dict[str, tuple[int, int]] = {}
    for end in range(_LINES_AT_ONCE, len(lines) + _LINES_AT_ONCE, _LINES_AT_ONCE):
        seen = lines[:end]
        candidates = [c for c in set("".join(seen)) if c < "\x7f" and (allowed is None or c in allowed)]
        scores = {character: _regularity(seen, character) for character in candidates}
        for percent in range(100, 90, -1):
            regular = {c: score for c, score in scores.items() if score[0] and score[1] * 100 >= percent * len(seen)}
            if regular:
                break
        if regular:
            break
    favourites = [character for character in preferred if character in regular]
    return favourites[0] if favourites else max(regular, key=lambda c: (regular[c], c), default="")


def guess_format(sample: str, allowed: Any, preferred: list[str]) -> dict[str, Any] | None:
    sample = sample.replace("\r\n", "\n").replace("\r", "\n")
    quote, delimiter, spaced = _by_quotes(sample, allowed)
    doubles = bool(quote) and _has_doubled_quotes(sample + "\n", quote)
    if not delimiter:
        lines = [line for line in sample.split("\n") if line]
        delimiter = _by_counts(lines, allowed, preferred)
        if not delimiter:
            return None
        spaced = lines[0].count(delimiter) == lines[0].count(delimiter + " ")
    return {"delimiter": delimiter, "quotechar": quote or '"', "doublequote": doubles, "skipinitialspace": spaced}


def _shape(field: str) -> int | str:
    try:
        complex(field)
    except ValueError:
        return len(field)
    return "number"


def looks_like_header(rows: Iterator[list[str]]) -> bool:
    """Each column that is all numbers, or all of one length, votes on whether the first row differs."""
    first = next(rows)
    body = [row for _, row in zip(range(21), rows) if len(row) == len(first)]
    votes = 0
    for column, title in enumerate(first):
        shapes = {_shape(row[column]) for row in body}
        if len(shapes) <= 1:
            fits = _shape(title) == "number" if "number" in shapes else len(title) in shapes
            votes += -1 if fits else 1
    return votes > 0
