"""Queues that tasks can wait on."""

from __future__ import annotations

from _collections import deque
from heapq import heappop, heappush

from ._futures import subscriptable
from ._locks import Line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class QueueEmpty(Exception):
    __module__ = "asyncio.queues"


class QueueFull(Exception):
    __module__ = "asyncio.queues"


class QueueShutDown(Exception):
    __module__ = "asyncio.queues"


class Queue:
    __class_getitem__: Any = classmethod(subscriptable)
    _storage: Any = deque
    _store: Any = staticmethod(deque.append)
    _fetch: Any = staticmethod(deque.popleft)

    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize = maxsize
        self._queue = self._storage()
        self._consumers, self._producers, self._joiners = Line(), Line(), Line()
        self._unfinished = 0
        self._shut = False

    def qsize(self) -> int:
        return len(self._queue)

    def empty(self) -> bool:
        return not self._queue

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self._queue)

    def put_nowait(self, item: Any) -> None:
        if self._shut:
            raise QueueShutDown
        if self.full():
            raise QueueFull
        self._store(self._queue, item)
        self._unfinished += 1
        self._consumers.call_next()

    def get_nowait(self) -> Any:
        if not self._queue:
            raise QueueShutDown if self._shut else QueueEmpty
        self._producers.call_next()
        return self._fetch(self._queue)

    async def put(self, item: Any) -> None:
        while self.full() and not self._shut:
            await self._producers.join(self._producers.call_next)
        self.put_nowait(item)

    async def get(self) -> Any:
        while not self._queue and not self._shut:
            await self._consumers.join(self._consumers.call_next)
        return self.get_nowait()

    def task_done(self) -> None:
        if not self._unfinished:
            raise ValueError("task_done() called too many times")
        self._unfinished -= 1
        if not self._unfinished:
            self._joiners.call_all()

    async def join(self) -> None:
        if self._unfinished:
            await self._joiners.join()

    def shutdown(self, immediate: bool = False) -> None:
        self._shut = True
        while immediate and self._queue:
            self._queue.pop()
            if self._unfinished:
                self.task_done()
        self._consumers.call_all()
        self._producers.call_all()


class LifoQueue(Queue):
    _fetch = staticmethod(deque.pop)


class PriorityQueue(Queue):
    _storage = list
    _store = staticmethod(heappush)
    _fetch = staticmethod(heappop)
