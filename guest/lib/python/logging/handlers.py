"""Handlers that rotate files, or that hold records for later."""

from __future__ import annotations

import os
from copy import copy

from ._handlers import FileHandler, Handler
from ._records import LogRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class RotatingFileHandler(FileHandler):
    def __init__(
        self,
        filename: Any,
        mode: str = "a",
        maxBytes: int = 0,
        backupCount: int = 0,
        encoding: str | None = None,
        delay: bool = False,
        errors: str | None = None,
    ) -> None:
        super().__init__(filename, "a" if maxBytes > 0 else mode, encoding, delay, errors)
        self.maxBytes, self.backupCount = maxBytes, backupCount

    def shouldRollover(self, record: LogRecord) -> bool:
        size = os.path.getsize(self.baseFilename) if os.path.exists(self.baseFilename) else 0
        return size > 0 and 0 < self.maxBytes <= size + len(self.format(record)) + 1

    def doRollover(self) -> None:
        self.close()
        names = [self.baseFilename, *[f"{self.baseFilename}.{age}" for age in range(1, self.backupCount + 1)]]
        for newer, older in zip(names[-2::-1], names[:0:-1]):
            if os.path.exists(newer):
                os.replace(newer, older)
        self.stream = self._open(self.mode)

    def emit(self, record: LogRecord) -> None:
        try:
            if self.shouldRollover(record):
                self.doRollover()
            super().emit(record)
        except Exception:
            self.handleError(record)


class BufferingHandler(Handler):
    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity = capacity
        self.buffer: list[LogRecord] = []

    def shouldFlush(self, record: LogRecord) -> bool:
        return len(self.buffer) >= self.capacity

    def emit(self, record: LogRecord) -> None:
        self.buffer.append(record)
        if self.shouldFlush(record):
            self.flush()

    def flush(self) -> None:
        self.buffer.clear()

    def close(self) -> None:
        self.flush()


class QueueHandler(Handler):
    def __init__(self, queue: Any) -> None:
        super().__init__()
        self.queue = queue

    def prepare(self, record: LogRecord) -> Any:
        flat, text = copy(record), self.format(record)
        vars(flat).update(msg=text, message=text, args=None, exc_info=None, exc_text=None, stack_info=None)
        return flat

    def enqueue(self, record: LogRecord) -> None:
        self.queue.put_nowait(record)

    def emit(self, record: LogRecord) -> None:
        try:
            self.enqueue(self.prepare(record))
        except Exception:
            self.handleError(record)
