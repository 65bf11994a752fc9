"""Python's reserved words."""

from __future__ import annotations

__all__ = ["iskeyword", "issoftkeyword", "kwlist", "softkwlist"]

kwlist = (
    "False None True and as assert async await break class continue def del elif else except finally for from "
    "global if import in is lambda nonlocal not or pass raise return try while with yield"
).split()
softkwlist = ["_", "case", "match", "type"]

_RESERVED = frozenset(kwlist)


def iskeyword(word: str, /) -> bool:
    return word in _RESERVED


def issoftkeyword(word: str, /) -> bool:
    return word in softkwlist
