"""Encoders and decoders that take their input in chunks."""

from __future__ import annotations

import _codecs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The state of each encoding with a byte order mark before that mark, and the encodings of the states after it.
_MARKED = {
    "utf-8-sig": (1, ["utf-8"]),
    "utf-16": (2, ["utf-16-le", "utf-16-be"]),
    "utf-32": (2, ["utf-32-le", "utf-32-be"]),
}


class IncrementalEncoder:
    __module__ = "codecs"

    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors

    def encode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def reset(self) -> None:
        """Forgets the input so far."""

    def getstate(self) -> Any:
        return 0

    def setstate(self, state: Any) -> None:
        """Returns to what `getstate` gave."""


class IncrementalDecoder:
    __module__ = "codecs"

    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors

    def decode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def reset(self) -> None:
        """Forgets the input so far."""

    def getstate(self) -> tuple[bytes, int]:
        return b"", 0

    def setstate(self, state: tuple[bytes, int]) -> None:
        """Returns to what `getstate` gave."""


class BufferedIncrementalEncoder(IncrementalEncoder):
    __module__ = "codecs"
    buffer = ""

    def _buffer_encode(self, input: str, errors: str, final: bool) -> tuple[bytes, int]:
        raise NotImplementedError

    def encode(self, input: str, final: bool = False) -> bytes:
        waiting = self.buffer + input
        output, used = self._buffer_encode(waiting, self.errors, final)
        self.buffer = waiting[used:]
        return output

    def reset(self) -> None:
        self.setstate(0)

    def getstate(self) -> Any:
        return self.buffer or 0

    def setstate(self, state: Any) -> None:
        self.buffer = state or ""


class BufferedIncrementalDecoder(IncrementalDecoder):
    __module__ = "codecs"
    buffer = b""

    def _buffer_decode(self, input: bytes, errors: str, final: bool) -> tuple[str, int]:
        raise NotImplementedError

    def decode(self, input: bytes, final: bool = False) -> str:
        waiting = self.buffer + input
        output, used = self._buffer_decode(waiting, self.errors, final)
        self.buffer = waiting[used:]
        return output

    def reset(self) -> None:
        self.buffer = b""

    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, 0

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.buffer, _ = state


def _state_number(name: str, settled: str | None) -> int:
    if name not in _MARKED:
        return 0
    initial, later = _MARKED[name]
    return later.index(settled) if settled in later else initial


def _settled_name(name: str, state: int) -> str | None:
    initial, later = _MARKED.get(name, (state, []))
    return None if state == initial else later[state]


class TextEncoder(IncrementalEncoder):
    """The encoder of the built-in encoding that a subclass names."""

    _name: str
    _settled: str | None = None

    def encode(self, input: str, final: bool = False) -> bytes:
        output: bytes
        output, self._settled = _codecs.encode_chunk(self._settled or self._name, input, self.errors)
        return output

    def reset(self) -> None:
        self._settled = None

    def getstate(self) -> int:
        return _state_number(self._name, self._settled)

    def setstate(self, state: int) -> None:
        self._settled = None if state else _settled_name(self._name, 0)


class TextDecoder(BufferedIncrementalDecoder):
    """The decoder of the built-in encoding that a subclass names."""

    _name: str
    _settled: str | None = None

    def _buffer_decode(self, input: bytes, errors: str, final: bool) -> tuple[str, int]:
        name = self._settled or self._name
        text, used, settled = _codecs.decode_chunk(name, input, errors, final)
        if used:
            if name in ("utf-16", "utf-32") and not input.startswith(mark := "\ufeff".encode(settled)):
                raise UnicodeDecodeError(name, input, 0, len(mark), "Stream does not start with BOM")
            self._settled = settled
        return text, used

    def reset(self) -> None:
        self.buffer, self._settled = b"", None

    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, _state_number(self._name, self._settled)

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.buffer, self._settled = state[0], _settled_name(self._name, state[1])
