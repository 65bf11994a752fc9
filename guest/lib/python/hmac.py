"""Keyed hashing for message authentication (RFC 2104)."""

from __future__ import annotations

import hashlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _fresh_hash(digestmod: Any) -> Any:
    if isinstance(digestmod, str):
        return hashlib.new(digestmod)
    return digestmod() if callable(digestmod) else digestmod.new()


class HMAC:
    __slots__ = ("_inner", "_outer", "block_size", "digest_size")

    def __init__(self, key: bytes | bytearray, msg: Any = None, digestmod: Any = "") -> None:
        if not isinstance(key, (bytes, bytearray)):
            raise TypeError(f"key: expected bytes or bytearray, but got {type(key).__name__!r}")
        if not digestmod:
            raise TypeError("Missing required argument 'digestmod'.")
        self._inner = _fresh_hash(digestmod)
        self._outer = self._inner.copy()
        self.digest_size: int = self._inner.digest_size
        self.block_size: int = getattr(self._inner, "block_size", 64)
        if len(key) > self.block_size:
            shortened = self._inner.copy()
            shortened.update(key)
            key = shortened.digest()
        block = int.from_bytes(key.ljust(self.block_size, b"\0"))
        for state, pad in ((self._inner, b"\x36"), (self._outer, b"\x5c")):
            state.update((block ^ int.from_bytes(pad * self.block_size)).to_bytes(self.block_size))
        if msg is not None:
            self.update(msg)

    @property
    def name(self) -> str:
        return f"hmac-{self._inner.name}"

    def update(self, msg: Any) -> None:
        self._inner.update(msg)

    def copy(self) -> HMAC:
        twin = object.__new__(type(self))
        twin._inner, twin._outer = self._inner.copy(), self._outer
        twin.digest_size, twin.block_size = self.digest_size, self.block_size
        return twin

    def digest(self) -> bytes:
        outer = self._outer.copy()
        outer.update(self._inner.digest())
        return bytes(outer.digest())

    def hexdigest(self) -> str:
        return self.digest().hex()


def new(key: bytes | bytearray, msg: Any = None, digestmod: Any = "") -> HMAC:
    return HMAC(key, msg, digestmod)


def digest(key: bytes | bytearray, msg: Any, digest: Any) -> bytes:
    return HMAC(key, msg, digest).digest()


def compare_digest(a: Any, b: Any, /) -> bool:
    if isinstance(a, str) and isinstance(b, str):
        if not (a.isascii() and b.isascii()):
            raise TypeError("comparing strings with non-ASCII characters is not supported")
        a, b = a.encode(), b.encode()
    strangers = [value for value in (a, b) if not isinstance(value, (bytes, bytearray, memoryview))]
    if len(strangers) == 2:
        raise TypeError(
            f"unsupported operand types(s) or combination of types: '{type(a).__name__}' and '{type(b).__name__}'"
        )
    if strangers:
        raise TypeError(f"a bytes-like object is required, not '{type(strangers[0]).__name__}'")
    # No early exit, so that the time taken does not show where the two differ.
    mismatch = len(a) ^ len(b)
    for left, right in zip(bytes(a), bytes(b)):
        mismatch |= left ^ right
    return mismatch == 0
