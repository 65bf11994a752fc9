"""Escaping and unescaping HTML text."""

from __future__ import annotations

from _entities import lookup

__all__ = ["escape", "unescape"]

_LONGEST_BARE_NAME = 6


def escape(s: str, quote: bool = True) -> str:
    text = s.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("'", "&#x27;") if quote else text


def _character(code: int) -> str:
    if 0x80 <= code <= 0x9F:
        # The standard reads these as Windows-1252, as the pages that use them meant.
        return bytes([code]).decode("cp1252", "ignore") or chr(code)
    if code == 0 or code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        return "\ufffd"
    control = (code < 0x20 and chr(code) not in "\t\n\f\r") or code == 0x7F
    return "" if control or 0xFDD0 <= code <= 0xFDEF or code & 0xFFFE == 0xFFFE else chr(code)


def _after_ampersand(text: str) -> str:
    if text.startswith("#"):
        hexadecimal = text[1:2] in ("x", "X")
        body = text[2:] if hexadecimal else text[1:]
        rest = body.lstrip("0123456789abcdefABCDEF" if hexadecimal else "0123456789")
        if len(rest) < len(body):
            return _character(int(body[: len(body) - len(rest)], 16 if hexadecimal else 10)) + rest.removeprefix(";")
    else:
        for length in (text.find(";", 0, 33) + 1, *range(_LONGEST_BARE_NAME, 1, -1)):
            found = lookup(text[:length])
            if found is not None:
                return found + text[length:]
    return "&" + text


def unescape(s: str) -> str:
    if "&" not in s:
        return s
    first, *references = s.split("&")
    return first + "".join(map(_after_ampersand, references))
