"""Buffered reading over a stream of decompressed chunks, shared by `gzip` and `zipfile`."""

from __future__ import annotations

import io

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class ChunkReader(io.BufferedIOBase):
    """Subclasses define `_chunks`, which starts from the beginning each time it is called."""

    _stream: Iterator[bytes] | None = None
    _chunk = b""
    _used = 0
    _before_chunk = 0

    def _chunks(self) -> Iterator[bytes]:
        raise NotImplementedError

    def _check_readable(self) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file")

    def _available(self) -> int:
        """How many bytes are at hand, after fetching more if none were; zero at the end."""
        self._check_readable()
        if self._stream is None:
            self._stream = filter(None, self._chunks())
        if self._used == len(self._chunk):
            following = next(self._stream, b"")
            self._before_chunk += self._used
            self._chunk, self._used = following, 0
        return len(self._chunk) - self._used

    def _gather(self, size: int | None, one_line: bool) -> bytes:
        wanted = 1 << 62 if size is None or size < 0 else size
        pieces = []
        while wanted and self._available():
            start = self._used
            end = min(start + wanted, len(self._chunk))
            line_end = self._chunk.find(b"\n", start, end) + 1 if one_line else 0
            self._used = line_end or end
            pieces.append(self._chunk[start : self._used])
            wanted = 0 if line_end else wanted - (end - start)
        return b"".join(pieces)

    def read(self, size: int | None = -1, /) -> bytes:
        return self._gather(size, one_line=False)

    def readline(self, size: int | None = -1, /) -> bytes:
        return self._gather(size, one_line=True)

    def read1(self, size: int = -1, /) -> bytes:
        available = self._available()
        return self.read(available if size < 0 else min(size, available))

    def readinto(self, buffer: Any, /) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def peek(self, size: int = 0, /) -> bytes:
        return self._chunk[self._used :] if self._available() else b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._before_chunk + self._used

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self._check_readable()
        if whence not in (0, 1, 2):
            raise ValueError(f"Invalid value for whence: {whence}")
        while whence == 2 and self.read1():
            pass
        target = max(0, offset + self.tell() if whence else offset)
        if target < self._before_chunk:
            self._stream, self._chunk, self._used, self._before_chunk = None, b"", 0, 0
        self._used = min(self._used, target - self._before_chunk)
        while self.tell() < target and self.read1(target - self.tell()):
            pass
        return self.tell()
