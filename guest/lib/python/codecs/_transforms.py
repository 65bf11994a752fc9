"""The codecs that are not text encodings."""

from __future__ import annotations

import binascii

from . import CodecInfo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_ROTATED = _LETTERS[13:] + _LETTERS[:13]
_ROT13 = str.maketrans(_LETTERS + _LETTERS.upper(), _ROTATED + _ROTATED.upper())
_BYTES_PER_LINE = 57
_MISSING = ("utf_7", "utf7", "idna", "punycode", "quopri", "uu", "bz2", "iso_2022_jp", "iso2022_jp", "big5hkscs")


def _rot13(text: str) -> str:
    return str.translate(text, _ROT13)


def _base64_lines(data: bytes) -> bytes:
    starts = range(0, len(data), _BYTES_PER_LINE)
    return b"".join(binascii.b2a_base64(data[start : start + _BYTES_PER_LINE]) for start in starts)


def _codec(name: str, forward: Callable[[Any], Any], backward: Callable[[Any], Any]) -> CodecInfo:
    return CodecInfo(
        lambda data, errors="strict": (forward(data), len(data)),
        lambda data, errors="strict": (backward(data), len(data)),
        name=name,
        _is_text_encoding=False,
    )


def find(name: str) -> CodecInfo | None:
    match name.removesuffix("_codec"):
        case "rot13" | "rot_13":
            return _codec("rot-13", _rot13, _rot13)
        case "hex":
            return _codec("hex", binascii.hexlify, binascii.unhexlify)
        case "base64" | "base_64":
            return _codec("base64", _base64_lines, binascii.a2b_base64)
        case "zlib" | "zip":
            import zlib

            return _codec("zlib", zlib.compress, zlib.decompress)
        case missing if missing in _MISSING:
            raise LookupError(f"the {name} codec is not available here")
    return None
