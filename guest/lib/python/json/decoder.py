"""The decoder as a class, and its exception."""

from __future__ import annotations

from _json import decode as _decode
from _json import scanstring as scanstring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["JSONDecodeError", "JSONDecoder"]


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg, self.doc, self.pos = msg, doc, pos
        line_start = doc.rfind("\n", 0, pos) + 1
        self.lineno = 1 + doc.count("\n", 0, line_start)
        self.colno = 1 + pos - line_start
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.msg, self.doc, self.pos)


def _after_space(text: str, at: int) -> int:
    while at < len(text) and text[at] in " \t\n\r":
        at += 1
    return at


class JSONDecoder:
    def __init__(
        self,
        *,
        object_hook: Any = None,
        parse_float: Any = None,
        parse_int: Any = None,
        parse_constant: Any = None,
        strict: bool = True,
        object_pairs_hook: Any = None,
    ) -> None:
        self._options = strict, object_hook, object_pairs_hook, parse_float, parse_int, parse_constant
        self.strict, self.object_hook, self.object_pairs_hook = strict, object_hook, object_pairs_hook
        self.parse_float = parse_float or float
        self.parse_int = parse_int or int
        self.parse_constant = parse_constant or float

    def decode(self, s: str) -> Any:
        if not isinstance(s, str):
            if isinstance(s, (bytes, bytearray)):
                raise TypeError("cannot use a string pattern on a bytes-like object")
            raise TypeError(f"expected string or bytes-like object, got {type(s).__name__!r}")
        value, end = self.raw_decode(s, idx=_after_space(s, 0))
        if (end := _after_space(s, end)) < len(s):
            raise JSONDecodeError("Extra data", s, end)
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        if idx > len(s):
            raise JSONDecodeError("Expecting value", s, idx)
        return _decode(s, idx, *self._options)
