"""Percent-encoding and query strings."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_UNRESERVED = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-~"
_HEX = b"0123456789abcdefABCDEF"


def quote_from_bytes(bs: bytes | bytearray, safe: str | bytes = "/") -> str:
    if not isinstance(bs, (bytes, bytearray)):
        raise TypeError("quote_from_bytes() expected bytes")
    allowed = _UNRESERVED + (safe if isinstance(safe, str) else bytes(safe).decode("latin-1"))
    text = bs.decode("latin-1")
    if text.isascii() and not text.strip(allowed):
        return text
    return "".join([letter if letter in allowed and letter < "\x80" else f"%{ord(letter):02X}" for letter in text])


def quote(string: str | bytes, safe: str | bytes = "/", encoding: str | None = None, errors: str | None = None) -> str:
    if isinstance(string, str):
        return quote_from_bytes(string.encode(encoding or "utf-8", errors or "strict"), safe)
    if encoding is not None or errors is not None:
        raise TypeError(f"quote() doesn't support '{'errors' if encoding is None else 'encoding'}' for bytes")
    return quote_from_bytes(string, safe)


def quote_plus(
    string: str | bytes, safe: str | bytes = "", encoding: str | None = None, errors: str | None = None
) -> str:
    return quote(string, safe + " " if isinstance(safe, str) else safe + b" ", encoding, errors).replace(" ", "+")


def unquote_to_bytes(string: str | bytes) -> bytes:
    first, *escapes = (string.encode() if isinstance(string, str) else string).split(b"%")
    decoded = bytearray(first)
    for piece in escapes:
        if len(piece) > 1 and piece[0] in _HEX and piece[1] in _HEX:
            decoded.append(int(piece[:2], 16))
            decoded += piece[2:]
        else:
            decoded += b"%" + piece
    return bytes(decoded)


def unquote(string: str | bytes, encoding: str | None = "utf-8", errors: str | None = "replace") -> str:
    if not isinstance(string, bytes):
        if "%" not in string:
            return string
        if not string.isascii():
            from itertools import groupby

            runs = [(plain, "".join(letters)) for plain, letters in groupby(string, str.isascii)]
            return "".join([unquote(run, encoding, errors) if plain else run for plain, run in runs])
    return unquote_to_bytes(string).decode(encoding or "utf-8", errors or "replace")


def unquote_plus(string: str, encoding: str = "utf-8", errors: str = "replace") -> str:
    return unquote(string.replace("+", " "), encoding, errors)


def parse_qsl(
    qs: Any,
    keep_blank_values: bool = False,
    strict_parsing: bool = False,
    encoding: str = "utf-8",
    errors: str = "replace",
    max_num_fields: int | None = None,
    separator: str | bytes = "&",
) -> list[tuple[Any, Any]]:
    if not separator or not isinstance(separator, (str, bytes)):
        raise ValueError("Separator must be of type string or bytes.")
    if not qs:
        return []
    if isinstance(separator, bytes):
        separator = separator.decode("ascii")
    binary = not isinstance(qs, str)
    if binary:
        qs, encoding = bytes(memoryview(qs)).decode("latin-1"), "latin-1"
    fields = qs.split(separator)
    if max_num_fields is not None and len(fields) > max_num_fields:
        raise ValueError("Max number of fields exceeded")
    pairs = []
    for field in fields:
        name, equals, value = field.partition("=")
        if strict_parsing and not equals:
            raise ValueError(f"bad query field: {field.encode(encoding) if binary else field!r}")
        if value or (field and keep_blank_values):
            pairs.append((unquote_plus(name, encoding, errors), unquote_plus(value, encoding, errors)))
    return [(name.encode(encoding), value.encode(encoding)) for name, value in pairs] if binary else pairs


def parse_qs(
    qs: Any,
    keep_blank_values: bool = False,
    strict_parsing: bool = False,
    encoding: str = "utf-8",
    errors: str = "replace",
    max_num_fields: int | None = None,
    separator: str | bytes = "&",
) -> dict[Any, list[Any]]:
    grouped: dict[Any, list[Any]] = {}
    for name, value in parse_qsl(qs, keep_blank_values, strict_parsing, encoding, errors, max_num_fields, separator):
        grouped.setdefault(name, []).append(value)
    return grouped


def urlencode(
    query: Any,
    doseq: bool = False,
    safe: str | bytes = "",
    encoding: str | None = None,
    errors: str | None = None,
    quote_via: Callable[..., str] = quote_plus,
) -> str:
    if hasattr(query, "items"):
        query = query.items()
    elif not hasattr(query, "__len__") or (
        len(query) and not (hasattr(query, "__getitem__") and isinstance(query[0], tuple))
    ):
        raise TypeError("not a valid non-string sequence or mapping object")

    def quoted(value: object) -> str:
        return quote_via(value, safe) if isinstance(value, bytes) else quote_via(str(value), safe, encoding, errors)

    fields = []
    for name, value in query:
        several = doseq and not isinstance(value, (str, bytes)) and hasattr(value, "__len__")
        fields += [f"{quoted(name)}={quoted(each)}" for each in (value if several else (value,))]
    return "&".join(fields)
