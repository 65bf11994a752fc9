"""Escaping text for XML."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def _substitute(text: str, pairs: Iterable[tuple[str, str]]) -> str:
    for old, new in pairs:
        text = text.replace(old, new)
    return text


def escape(data: str, entities: dict[str, str] = {}) -> str:
    return _substitute(data, [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), *entities.items()])


def unescape(data: str, entities: dict[str, str] = {}) -> str:
    return _substitute(data, [("&lt;", "<"), ("&gt;", ">"), *entities.items(), ("&amp;", "&")])


def quoteattr(data: str, entities: dict[str, str] = {}) -> str:
    text = escape(data, entities | {space: f"&#{ord(space)};" for space in "\n\r\t"})
    return f"'{text}'" if '"' in text and "'" not in text else '"' + text.replace('"', "&quot;") + '"'
