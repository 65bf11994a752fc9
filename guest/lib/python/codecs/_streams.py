"""Wrappers that encode or decode what passes to or from a binary stream."""

from __future__ import annotations

import _codecs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Self

_CHUNK = 256


class Codec:
    __module__ = "codecs"

    def encode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
        raise NotImplementedError

    def decode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
        raise NotImplementedError


class _Wrapper:
    """Passes on to `stream` whatever a subclass leaves undefined."""

    def __init__(self, stream: Any, errors: str = "strict") -> None:
        self.stream, self.errors = stream, errors

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "stream"), name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stream.close()


class StreamWriter(Codec, _Wrapper):
    __module__ = "codecs"

    def write(self, object: Any) -> None:
        self.stream.write(self.encode(object, self.errors)[0])

    def writelines(self, list: Iterable[str]) -> None:
        self.write("".join(list))

    def reset(self) -> None:
        """Starts the output afresh."""

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        if (offset, whence) == (0, 0):
            self.reset()


class StreamReader(Codec, _Wrapper):
    __module__ = "codecs"
    _undecoded = b""
    _unread = ""

    def _fill(self, size: int) -> bool:
        """Decodes more of the stream, and tells whether there was any."""
        chunk = self.stream.read() if size < 0 else self.stream.read(size)
        if chunk:
            data = self._undecoded + chunk
            text, used = self.decode(data, self.errors)
            self._undecoded = data[used:]
            self._unread += text
        return bool(chunk)

    def _take(self, count: int) -> str:
        text, self._unread = self._unread[:count], self._unread[count:]
        return text

    def read(self, size: int = -1, chars: int = -1, firstline: bool = False) -> str:
        wanted = size if chars < 0 else chars
        while not 0 <= wanted <= len(self._unread) and self._fill(size):
            pass
        return self._take(len(self._unread) if wanted < 0 else wanted)

    def readline(self, size: int | None = None, keepends: bool = True) -> str:
        limit = size if size and size > 0 else None
        while True:
            # A line is whole once something follows it, which also settles a final "\r".
            lines = self._unread.splitlines(True)
            enough = len(lines) > 1 or self._unread.endswith("\n") or (limit and len(self._unread) > limit)
            if enough or not self._fill(max(_CHUNK, len(self._unread))):
                break
        line = self._take(len(lines[0][:limit])) if lines else ""
        return line if keepends else "".join(line.splitlines())

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> list[str]:
        return self.read().splitlines(keepends)

    def reset(self) -> None:
        self._undecoded, self._unread = b"", ""

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        self.reset()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        return next(iter(self.readline, ""))


class TextWriter(StreamWriter):
    """The writer of the built-in encoding that a subclass names."""

    _name: str
    _settled: str | None = None

    def encode(self, input: str, errors: str = "strict") -> tuple[bytes, int]:
        output, self._settled = _codecs.encode_chunk(self._settled or self._name, input, errors)
        return output, len(input)

    def reset(self) -> None:
        self._settled = None


class TextReader(StreamReader):
    """The reader of the built-in encoding that a subclass names."""

    _name: str
    _settled: str | None = None

    def decode(self, input: bytes, errors: str = "strict") -> tuple[str, int]:
        text, used, self._settled = _codecs.decode_chunk(self._settled or self._name, input, errors, False)
        return text, used

    def reset(self) -> None:
        super().reset()
        self._settled = None


class _Duplex(_Wrapper):
    """Reads through `reader` and writes through `writer`, with a conversion on the way to and from the caller."""

    def __init__(self, stream: Any, Reader: Any, Writer: Any, errors: str = "strict") -> None:
        super().__init__(stream, errors)
        self.reader, self.writer = Reader(stream, errors), Writer(stream, errors)

    def _outward(self, text: str) -> Any:
        return text

    def _inward(self, data: Any) -> Any:
        return data

    def read(self, size: int = -1) -> Any:
        return self._outward(self.reader.read(size))

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        return self._outward(self.reader.readline(size, keepends))

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> Any:
        return self.read().splitlines(keepends)

    def write(self, data: Any) -> None:
        self.writer.write(self._inward(data))

    def writelines(self, list: Iterable[Any]) -> None:
        for line in list:
            self.write(line)

    def reset(self) -> None:
        self.reader.reset()
        self.writer.reset()

    def seek(self, offset: int, whence: int = 0) -> None:
        self.writer.seek(offset, whence)
        self.reader.reset()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        return self._outward(next(self.reader))


class StreamReaderWriter(_Duplex):
    __module__ = "codecs"
    encoding = "unknown"


class StreamRecoder(_Duplex):
    __module__ = "codecs"
    data_encoding = file_encoding = "unknown"

    def __init__(self, stream: Any, encode: Any, decode: Any, Reader: Any, Writer: Any, errors: str = "strict") -> None:
        super().__init__(stream, Reader, Writer, errors)
        self.encode, self.decode = encode, decode

    def _outward(self, text: str) -> Any:
        return self.encode(text, self.errors)[0]

    def _inward(self, data: bytes) -> Any:
        return self.decode(data, self.errors)[0]
