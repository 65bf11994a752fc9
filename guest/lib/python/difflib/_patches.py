"""Unified and context diffs."""

from __future__ import annotations

from ._matcher import SequenceMatcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any


def _check_text(a: Sequence[str], b: Sequence[str], *labels: str) -> None:
    for lines in (a, b):
        if lines and not isinstance(lines[0], str):
            raise TypeError(f"lines to compare must be str, not {type(lines[0]).__name__} ({lines[0]!r})")
    for label in labels:
        if not isinstance(label, str):
            raise TypeError(f"all arguments must be str, not: {label!r}")


def _heading(marker: str, name: str, date: str, ending: str) -> str:
    return f"{marker} {name}\t{date}{ending}" if date else f"{marker} {name}{ending}"


def _unified_span(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{min(start + 1, end)},{end - start}"


def _context_span(start: int, end: int) -> str:
    return str(end) if end - start <= 1 else f"{start + 1},{end}"


def unified_diff(
    a: Sequence[str],
    b: Sequence[str],
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Iterator[str]:
    _check_text(a, b, fromfile, tofile, fromfiledate, tofiledate, lineterm)
    hunks = list(SequenceMatcher(None, a, b).get_grouped_opcodes(n))
    if hunks:
        yield _heading("---", fromfile, fromfiledate, lineterm)
        yield _heading("+++", tofile, tofiledate, lineterm)
    for hunk in hunks:
        yield f"@@ -{_unified_span(hunk[0][1], hunk[-1][2])} +{_unified_span(hunk[0][3], hunk[-1][4])} @@{lineterm}"
        for tag, a_start, a_end, b_start, b_end in hunk:
            yield from [(" " if tag == "equal" else "-") + line for line in a[a_start:a_end]]
            if tag != "equal":
                yield from ["+" + line for line in b[b_start:b_end]]


def context_diff(
    a: Sequence[str],
    b: Sequence[str],
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Iterator[str]:
    _check_text(a, b, fromfile, tofile, fromfiledate, tofiledate, lineterm)
    hunks: list[list[Any]] = list(SequenceMatcher(None, a, b).get_grouped_opcodes(n))
    if hunks:
        yield _heading("***", fromfile, fromfiledate, lineterm)
        yield _heading("---", tofile, tofiledate, lineterm)
    markers = {"equal": "  ", "replace": "! ", "delete": "- ", "insert": "+ "}
    for hunk in hunks:
        yield "*" * 15 + lineterm
        for lines, field, rule, own_change in ((a, 1, "*", "delete"), (b, 3, "-", "insert")):
            yield f"{rule * 3} {_context_span(hunk[0][field], hunk[-1][field + 1])} {rule * 4}{lineterm}"
            if any(opcode[0] in ("replace", own_change) for opcode in hunk):
                for opcode in hunk:
                    yield from [markers[opcode[0]] + line for line in lines[opcode[field] : opcode[field + 1]]]


def _as_text(data: bytes) -> str:
    if not isinstance(data, (bytes, bytearray)):
        raise TypeError(f"all arguments must be bytes, not {type(data).__name__} ({data!r})")
    return data.decode("latin-1")


def diff_bytes(
    dfunc: Callable[..., Iterator[str]],
    a: Sequence[bytes],
    b: Sequence[bytes],
    fromfile: bytes = b"",
    tofile: bytes = b"",
    fromfiledate: bytes = b"",
    tofiledate: bytes = b"",
    n: int = 3,
    lineterm: bytes = b"\n",
) -> Iterator[bytes]:
    labels = map(_as_text, (fromfile, tofile, fromfiledate, tofiledate))
    for line in dfunc(list(map(_as_text, a)), list(map(_as_text, b)), *labels, n, _as_text(lineterm)):
        yield line.encode("latin-1")
