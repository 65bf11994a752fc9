"""Locks and thread-local data for code that guards itself. There is one thread, and no other can start."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _wait_in_vain(blocking: bool, timeout: float | None) -> bool:
    if blocking:
        if timeout is None:
            raise RuntimeError("deadlock: the sandbox has no other thread that could end this wait")
        time.sleep(max(timeout, 0))
    return False


class _Permits:
    _free = 1

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        if not self._free:
            return _wait_in_vain(blocking, None if timeout == -1 else timeout)
        self._free -= 1
        return True

    def release(self) -> None:
        self._free += 1

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *raised: object) -> None:
        self.release()


class Lock(_Permits):
    def release(self) -> None:
        if self._free:
            raise RuntimeError("release unlocked lock")
        self._free = 1

    def locked(self) -> bool:
        return not self._free


class RLock(_Permits):
    # Counting down from below zero, it never runs out.
    _free = -1

    def release(self) -> None:
        if self._free == -1:
            raise RuntimeError("cannot release un-acquired lock")
        self._free += 1


class Semaphore(_Permits):
    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self._free = self._initial = value

    def release(self, n: int = 1) -> None:
        if n < 1:
            raise ValueError("n must be one or more")
        self._free += n


class BoundedSemaphore(Semaphore):
    def release(self, n: int = 1) -> None:
        if self._free + n > self._initial:
            raise ValueError("Semaphore released too many times")
        super().release(n)


class Event:
    _is_set = False

    def is_set(self) -> bool:
        return self._is_set

    def set(self) -> None:
        self._is_set = True

    def clear(self) -> None:
        self._is_set = False

    def wait(self, timeout: float | None = None) -> bool:
        return self._is_set or _wait_in_vain(True, timeout)


class local:
    pass


class Thread:
    ident: int | None = None

    def __init__(self, *arguments: Any, name: str = "Thread", daemon: bool = False, **options: Any) -> None:
        self.name, self.daemon = name, daemon

    def start(self) -> None:
        raise RuntimeError("can't start new thread: the sandbox has none; call the function, or use asyncio")

    def is_alive(self) -> bool:
        return self is _MAIN


_MAIN = Thread(name="MainThread")
_MAIN.ident = 1


def current_thread() -> Thread:
    return _MAIN


def get_ident() -> int:
    return 1


def active_count() -> int:
    return 1


main_thread = current_thread
