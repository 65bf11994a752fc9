"""Blocks that cancel the task inside them: timeouts and task groups."""

from __future__ import annotations

from ._futures import CancelledError, Future, wake
from ._loop import get_running_loop
from ._tasks import Task, current_task, ensure_future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Timeout:
    def __init__(self, when: float | None) -> None:
        self._when = when
        self._task: Any = None
        self._alarm: Any = None
        self._fired = self._left = False

    def when(self) -> float | None:
        return self._when

    def expired(self) -> bool:
        return self._fired

    def reschedule(self, when: float | None) -> None:
        if self._task is None:
            raise RuntimeError("Timeout has not been entered")
        if self._fired or self._left:
            state = "expiring" if not self._left else "expired" if self._fired else "finished"
            raise RuntimeError(f"Cannot change state of {state} Timeout")
        self._when = when
        if self._alarm is not None:
            self._alarm.cancel()
        if when is not None:
            loop = get_running_loop()
            self._alarm = loop.call_at(when, self._fire) if when > loop.time() else loop.call_soon(self._fire)

    def _fire(self) -> None:
        self._fired = True
        self._task.cancel()

    async def __aenter__(self) -> Timeout:
        if self._task is not None:
            raise RuntimeError("Timeout has already been entered")
        self._task = current_task()
        self._earlier_requests = self._task.cancelling()
        self.reschedule(self._when)
        return self

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._left = True
        if self._alarm is not None:
            self._alarm.cancel()
        # If somebody else asked for cancellation too, it goes on as a cancellation.
        if self._fired and self._task.uncancel() <= self._earlier_requests and isinstance(error, CancelledError):
            raise TimeoutError from error


def timeout(delay: float | None) -> Timeout:
    return Timeout(None if delay is None else get_running_loop().time() + delay)


def timeout_at(when: float | None) -> Timeout:
    return Timeout(when)


async def wait_for(fut: Any, timeout: float | None) -> Any:
    if timeout is not None and timeout <= 0:
        fut = ensure_future(fut)
        if fut.cancel():
            try:
                await fut
            except CancelledError as error:
                raise TimeoutError from error
        return fut.result()
    async with Timeout(None if timeout is None else get_running_loop().time() + timeout):
        return await fut


class TaskGroup:
    def __init__(self) -> None:
        self._owner: Any = None
        self._members: dict[Task, None] = {}
        self._errors: list[BaseException] = []
        self._emptied: Future | None = None
        self._body_done = self._winding_down = self._interrupted_owner = False

    def __repr__(self) -> str:
        counts = [
            f" {name}={len(items)}" for name, items in (("tasks", self._members), ("errors", self._errors)) if items
        ]
        return (
            f"<TaskGroup{''.join(counts)}{' cancelling' if self._winding_down else ' entered' if self._owner else ''}>"
        )

    async def __aenter__(self) -> TaskGroup:
        if self._owner is not None:
            raise RuntimeError(f"TaskGroup {self!r} has already been entered")
        self._owner = current_task()
        return self

    def create_task(self, coro: Any, *, name: object = None, context: Any = None) -> Task:
        refusal = (
            "has not been entered"
            if self._owner is None
            else "is finished"
            if self._body_done and not self._members
            else "is shutting down"
            if self._winding_down
            else ""
        )
        if refusal:
            coro.close()
            raise RuntimeError(f"TaskGroup {self!r} {refusal}")
        task = Task(coro, name=name, context=context)
        self._members[task] = None
        task.add_done_callback(self._member_done)
        return task

    def _wind_down(self) -> None:
        if not self._winding_down:
            self._winding_down = True
            for task in self._members:
                task.cancel()

    def _member_done(self, task: Task) -> None:
        del self._members[task]
        if not self._members and self._emptied is not None:
            wake(self._emptied)
        if not task._cancelled and (error := task._failure()) is not None:
            self._errors.append(error)
            if not self._winding_down:
                self._wind_down()
                self._interrupted_owner = self._owner.cancel()

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._body_done = True
        cancelled = error if isinstance(error, CancelledError) else None
        if error is not None:
            self._wind_down()
        while self._members:
            self._emptied = Future()
            try:
                await self._emptied
            except CancelledError as interruption:
                cancelled = interruption
                self._wind_down()
        if self._interrupted_owner and not self._owner.uncancel():
            cancelled = None
        errors = self._errors + ([] if error is None or isinstance(error, CancelledError) else [error])
        for one in errors:
            if isinstance(one, (SystemExit, KeyboardInterrupt)):
                raise one
        if errors:
            if self._owner.cancelling():
                # The errors take the place of a cancellation from outside, which is therefore asked for again.
                self._owner.uncancel()
                self._owner.cancel()
            raise BaseExceptionGroup("unhandled errors in a TaskGroup", errors) from None
        if cancelled is not None:
            raise cancelled
