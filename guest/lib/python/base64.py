"""Binary data as text: bases 16, 32, 64 and 85."""

from __future__ import annotations

import binascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

_BASE32 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_BASE32_HEX = b"0123456789ABCDEFGHIJKLMNOPQRSTUV"
_ASCII85 = bytes(range(33, 118))
_BASE85 = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
_Z85 = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"


def _binary(data: Any) -> bytes:
    return data if type(data) is bytes else bytes(memoryview(data))


def _encoded(text: Any) -> bytes:
    if isinstance(text, str):
        if not text.isascii():
            raise ValueError("string argument should contain only ASCII characters")
        return text.encode()
    try:
        return _binary(text)
    except TypeError:
        raise TypeError(
            f"argument should be a bytes-like object or ASCII string, not {type(text).__name__!r}"
        ) from None


def b64encode(s: Any, altchars: bytes | None = None) -> bytes:
    text = binascii.b2a_base64(s, newline=False)
    return text if altchars is None else text.translate(bytes.maketrans(b"+/", altchars))


def b64decode(s: Any, altchars: str | bytes | None = None, validate: bool = False) -> bytes:
    text = _encoded(s)
    if altchars is not None:
        text = text.translate(bytes.maketrans(_encoded(altchars), b"+/"))
    return binascii.a2b_base64(text, strict_mode=validate)


def standard_b64encode(s: Any) -> bytes:
    return b64encode(s)


def standard_b64decode(s: Any) -> bytes:
    return b64decode(s)


def urlsafe_b64encode(s: Any) -> bytes:
    return b64encode(s, b"-_")


def urlsafe_b64decode(s: Any) -> bytes:
    return b64decode(s, b"-_")


def _mime_bytes(data: Any) -> bytes:
    try:
        return _binary(data)
    except TypeError:
        raise TypeError(f"expected bytes-like object, not {type(data).__name__}") from None


def _chunks(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def encodebytes(s: Any) -> bytes:
    return b"".join(map(binascii.b2a_base64, _chunks(_mime_bytes(s), 57)))


def decodebytes(s: Any) -> bytes:
    return binascii.a2b_base64(_mime_bytes(s))


def encode(input: IO[bytes], output: IO[bytes]) -> None:
    output.write(encodebytes(input.read()))


def decode(input: IO[bytes], output: IO[bytes]) -> None:
    for line in input:
        output.write(binascii.a2b_base64(line))


def b16encode(s: Any) -> bytes:
    return binascii.hexlify(s).upper()


def b16decode(s: Any, casefold: bool = False) -> bytes:
    text = _encoded(s).upper() if casefold else _encoded(s)
    if text.strip(b"0123456789ABCDEF"):
        raise binascii.Error("Non-base16 digit found")
    return binascii.unhexlify(text)


def _to_base32(data: bytes, alphabet: bytes) -> bytes:
    text = bytearray()
    for chunk in _chunks(data, 5):
        number = int.from_bytes(chunk.ljust(5, b"\0"))
        digits = bytes([alphabet[number >> shift & 31] for shift in range(35, -1, -5)])
        text += digits[: (8 * len(chunk) + 4) // 5].ljust(8, b"=")
    return bytes(text)


def _from_base32(text: bytes, alphabet: bytes) -> bytes:
    digits = text.rstrip(b"=")
    if len(text) % 8 == 0 and digits.strip(alphabet):
        raise binascii.Error("Non-base32 digit found")
    if len(text) % 8 or len(text) - len(digits) not in (0, 1, 3, 4, 6):
        raise binascii.Error("Incorrect padding")
    chunks = _chunks(digits.translate(bytes.maketrans(alphabet, _BASE32_HEX)), 8)
    return b"".join([int(chunk.ljust(8, b"0"), 32).to_bytes(5)[: 5 * len(chunk) // 8] for chunk in chunks])


def b32encode(s: Any) -> bytes:
    return _to_base32(_binary(s), _BASE32)


def b32hexencode(s: Any) -> bytes:
    return _to_base32(_binary(s), _BASE32_HEX)


def b32decode(s: Any, casefold: bool = False, map01: str | bytes | None = None) -> bytes:
    text = _encoded(s)
    if map01 is not None:
        text = text.replace(b"0", b"O").replace(b"1", _encoded(map01))
    return _from_base32(text.upper() if casefold else text, _BASE32)


def b32hexdecode(s: Any, casefold: bool = False) -> bytes:
    return _from_base32(_encoded(s).upper() if casefold else _encoded(s), _BASE32_HEX)


def _base85_groups(data: Any, alphabet: bytes, pad: bool) -> list[bytes]:
    groups = []
    for chunk in _chunks(_binary(data), 4):
        number = int.from_bytes(chunk.ljust(4, b"\0"))
        digits = bytes([alphabet[number // weight % 85] for weight in (52_200_625, 614_125, 7225, 85, 1)])
        groups.append(digits if pad else digits[: len(chunk) + 1])
    return groups


def _from_base85(text: bytes, alphabet: bytes, name: str) -> bytes:
    data = bytearray()
    for start in range(0, len(text), 5):
        group = text[start : start + 5]
        number = 0
        for position, code in enumerate(group.ljust(5, alphabet[-1:]), start):
            digit = alphabet.find(code)
            if digit < 0:
                raise ValueError(
                    f"Non-Ascii85 digit found: {code:c}"
                    if alphabet is _ASCII85
                    else f"bad {name} character at position {position}"
                )
            number = number * 85 + digit
        if number >> 32:
            raise ValueError(
                "Ascii85 overflow" if alphabet is _ASCII85 else f"{name} overflow in hunk starting at byte {start}"
            )
        data += number.to_bytes(4)[: len(group) - 1]
    return bytes(data)


def b85encode(b: Any, pad: bool = False) -> bytes:
    return b"".join(_base85_groups(b, _BASE85, pad))


def b85decode(b: Any) -> bytes:
    return _from_base85(_encoded(b), _BASE85, "base85")


def z85encode(s: Any) -> bytes:
    return b"".join(_base85_groups(s, _Z85, False))


def z85decode(s: Any) -> bytes:
    return _from_base85(_encoded(s), _Z85, "z85")


def a85encode(b: Any, *, foldspaces: bool = False, wrapcol: int = 0, pad: bool = False, adobe: bool = False) -> bytes:
    folded = {b"!!!!!": b"z", b"+<VdL": b"y"} if foldspaces else {b"!!!!!": b"z"}
    text = b"<~" * adobe + b"".join([folded.get(group, group) for group in _base85_groups(b, _ASCII85, pad)])
    if wrapcol:
        width = max(wrapcol, 1 + adobe)
        lines = _chunks(text, width)
        text = b"\n".join(lines) + (b"\n" if adobe and len(lines[-1]) + 2 > width else b"")
    return text + b"~>" * adobe


def a85decode(b: Any, *, foldspaces: bool = False, adobe: bool = False, ignorechars: bytes = b" \t\n\r\v") -> bytes:
    text = _encoded(b)
    if adobe:
        if not text.endswith(b"~>"):
            raise ValueError("Ascii85 encoded byte sequences must end with b'~>'")
        text = text[:-2].removeprefix(b"<~")
    folded = {ord("z"): b"!!!!!", ord("y"): b"+<VdL"} if foldspaces else {ord("z"): b"!!!!!"}
    digits = bytearray()
    for code in text.translate(None, ignorechars):
        if code not in folded:
            digits.append(code)
        elif len(digits) % 5:
            raise ValueError(f"{code:c} inside Ascii85 5-tuple")
        else:
            digits += folded[code]
    return _from_base85(bytes(digits), _ASCII85, "Ascii85")
