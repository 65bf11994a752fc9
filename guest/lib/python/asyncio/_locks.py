"""Locks, events and their kin, all built on one line of waiting tasks."""

from __future__ import annotations

from _collections import deque

from ._futures import CancelledError, Future
from ._loop import get_running_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Line:
    """Tasks waiting their turn. One that has been called stays in line until it runs."""

    def __init__(self) -> None:
        self._places: deque[Future] = deque()

    def is_occupied(self) -> bool:
        return any(not place._cancelled for place in self._places)

    async def join(self, pass_on: Callable[[], object] | None = None) -> None:
        """Wait to be called. `pass_on` runs if the task is called but then cancelled before it can act."""
        place = Future(loop=get_running_loop())
        self._places.append(place)
        try:
            await place
        except CancelledError:
            if pass_on is not None and place._done and not place._cancelled:
                pass_on()
            raise
        finally:
            self._places.remove(place)

    def call_next(self) -> bool:
        for place in self._places:
            if not place._done:
                place.set_result(None)
                return True
        return False

    def call_all(self) -> None:
        for place in self._places:
            if not place._done:
                place.set_result(None)


class _Held:
    acquire: Any
    release: Any

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *details: object) -> None:
        self.release()


class Lock(_Held):
    def __init__(self) -> None:
        self._held = False
        self._line = Line()
        self._promised = False

    def locked(self) -> bool:
        return self._held

    def _offer(self) -> None:
        self._promised = self._line.call_next()

    async def acquire(self) -> bool:
        if self._held or self._promised:
            await self._line.join(self._offer)
        self._held = True
        return True

    def release(self) -> None:
        if not self._held:
            raise RuntimeError("Lock is not acquired.")
        self._held = False
        self._offer()


class Semaphore(_Held):
    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("Semaphore initial value must be >= 0")
        self._value = value
        self._line = Line()

    def locked(self) -> bool:
        return self._value == 0 or self._line.is_occupied()

    def _hand_out(self) -> None:
        while self._value and self._line.call_next():
            self._value -= 1

    def _give_back(self) -> None:
        self._value += 1
        self._hand_out()

    async def acquire(self) -> bool:
        if not self.locked():
            self._value -= 1
            return True
        try:
            await self._line.join(self._give_back)
        finally:
            self._hand_out()
        return True

    def release(self) -> None:
        self._give_back()


class BoundedSemaphore(Semaphore):
    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self._ceiling = value

    def release(self) -> None:
        if self._value == self._ceiling:
            raise ValueError("BoundedSemaphore released too many times")
        self._give_back()


class Event:
    def __init__(self) -> None:
        self._set = False
        self._line = Line()

    def is_set(self) -> bool:
        return self._set

    def set(self) -> None:
        self._set = True
        self._line.call_all()

    def clear(self) -> None:
        self._set = False

    async def wait(self) -> bool:
        if not self._set:
            await self._line.join()
        return True


class Condition(_Held):
    def __init__(self, lock: Lock | None = None) -> None:
        lock = lock or Lock()
        self.acquire, self.release, self.locked = lock.acquire, lock.release, lock.locked
        self._line = Line()

    def _require_lock(self, action: str) -> None:
        if not self.locked():
            raise RuntimeError(f"cannot {action} on un-acquired lock")

    async def _take_back(self) -> None:
        """The caller's `async with` will release the lock, so even a cancelled task must hold it first."""
        try:
            await self.acquire()
        except CancelledError:
            await self._take_back()
            raise

    async def wait(self) -> bool:
        self._require_lock("wait")
        self.release()
        try:
            await self._line.join(self._line.call_next)
        finally:
            await self._take_back()
        return True

    async def wait_for(self, predicate: Callable[[], Any]) -> Any:
        while not (result := predicate()):
            await self.wait()
        return result

    def notify(self, n: int = 1) -> None:
        self._require_lock("notify")
        while n > 0 and self._line.call_next():
            n -= 1

    def notify_all(self) -> None:
        self._require_lock("notify")
        self._line.call_all()


class BrokenBarrierError(RuntimeError):
    __module__ = "asyncio.exceptions"


class Barrier:
    def __init__(self, parties: int) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self.parties = parties
        self.broken = False
        self._arrived: list[Future] = []

    @property
    def n_waiting(self) -> int:
        return sum(not place._done for place in self._arrived)

    def _dismiss(self, error: BaseException | None) -> int:
        waiting = [place for place in self._arrived if not place._done]
        self._arrived = []
        for index, place in enumerate(waiting):
            place._settle(index, error)
        return len(waiting)

    async def wait(self) -> int:
        if self.broken:
            raise BrokenBarrierError("Barrier aborted")
        if self.n_waiting + 1 == self.parties:
            return self._dismiss(None)
        self._arrived.append(Future(loop=get_running_loop()))
        return await self._arrived[-1]

    async def reset(self) -> None:
        self._dismiss(BrokenBarrierError("Abort or reset of barrier"))
        self.broken = False

    async def abort(self) -> None:
        await self.reset()
        self.broken = True

    __aenter__ = wait

    async def __aexit__(self, *details: object) -> None:
        pass
