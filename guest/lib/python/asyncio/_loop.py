"""The event loop: a queue of callbacks that are ready, and a heap of those waiting for a time."""

from __future__ import annotations

import time
from contextvars import copy_context
from heapq import heappop, heappush

import _tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_running: AbstractEventLoop | None = None
_default: AbstractEventLoop | None = None


class Handle:
    __slots__ = ("_args", "_callback", "_context")

    def __init__(self, callback: Callable[..., Any], args: tuple[Any, ...], context: Any) -> None:
        self._callback: Callable[..., Any] | None = callback
        self._args = args
        self._context = copy_context() if context is None else context

    def cancel(self) -> None:
        self._callback, self._args = None, ()

    def cancelled(self) -> bool:
        return self._callback is None


class TimerHandle(Handle):
    __slots__ = ("_when",)
    _when: float

    def when(self) -> float:
        return self._when


class AbstractEventLoop:
    def __init__(self) -> None:
        self.closers: set[Any] = set()
        self._ready: list[Handle] = []
        self._timers: list[tuple[float, int, TimerHandle]] = []
        self._timers_made = 0
        self._awaited_calls = 0
        self._stopping = self._closed = self._debug = False
        self._exception_handler: Callable[..., Any] | None = None
        # Dicts serve as ordered sets, so that runs repeat exactly.
        self.tasks: dict[Any, None] = {}
        self.unseen_failures: dict[Any, None] = {}
        self.current: Any = None

    def time(self) -> float:
        return time.monotonic()

    def _require_open(self) -> None:
        if self._closed:
            raise RuntimeError("Event loop is closed")

    def call_soon(self, callback: Callable[..., Any], *args: Any, context: Any = None) -> Handle:
        if self._closed:
            self._require_open()
        handle = Handle(callback, args, context)
        self._ready.append(handle)
        return handle

    call_soon_threadsafe = call_soon

    def call_at(self, when: float, callback: Callable[..., Any], *args: Any, context: Any = None) -> TimerHandle:
        self._require_open()
        handle = TimerHandle(callback, args, context)
        handle._when = when
        self._timers_made += 1
        heappush(self._timers, (when, self._timers_made, handle))
        return handle

    def call_later(self, delay: float, callback: Callable[..., Any], *args: Any, context: Any = None) -> TimerHandle:
        return self.call_at(self.time() + delay, callback, *args, context=context)

    def create_future(self) -> Any:
        from ._futures import Future

        return Future(loop=self)

    def create_task(self, coro: Any, *, name: object = None, context: Any = None) -> Any:
        from ._tasks import Task

        return Task(coro, loop=self, name=name, context=context)

    def run_in_executor(self, executor: Any, func: Callable[..., Any], *args: Any) -> Any:
        """A tool runs in the host. With no threads to use, any other function runs on the loop, and tasks wait."""
        started = _tools.start_if_tool(func, args)

        async def call() -> Any:
            return await self._answer_to(started) if started else func(*args)

        return self.create_task(call())

    async def _answer_to(self, call: _tools.Call) -> Any:
        if not call.done:
            answered = self.create_future()
            call.on_done = lambda: self._closed or answered.done() or answered.set_result(None)
            self._awaited_calls += 1
            try:
                await answered
            finally:
                self._awaited_calls -= 1
                call.forget()
        return call.result()

    def _take_answers(self, patience: float) -> bool:
        """Takes every answer that has come, after waiting up to `patience` seconds for one. Says whether one did."""
        any_came = _tools.receive(patience)
        while any_came and _tools.receive(0):
            pass
        return any_came

    def _gather_events(self) -> None:
        """Makes ready whatever a timer or a tool's answer wakes, and waits for one if there is nothing else to do."""
        timers = self._timers
        while timers and timers[0][2]._callback is None:
            heappop(timers)
        idle = not self._ready and not self._stopping
        due = timers[0][0] if timers else _tools.FOREVER
        if idle and due == _tools.FOREVER and not self._awaited_calls:
            raise RuntimeError("deadlock: every task is waiting, and nothing is left that could wake one")
        now = self.time() if timers else 0.0
        patience = due - now if idle and due > now else 0
        if self._awaited_calls:
            if not self._take_answers(patience) and patience:
                now = due
        elif patience:
            time.sleep(patience)
            now = due
        while timers and timers[0][0] <= now:
            self._ready.append(heappop(timers)[2])

    def _run_ready(self) -> None:
        batch = iter(self._ready)
        self._ready = []
        for handle in batch:
            callback = handle._callback
            try:
                if callback is not None:
                    handle._context.run(callback, *handle._args)
            except (SystemExit, KeyboardInterrupt):
                self._ready[:0] = batch
                raise
            except BaseException as error:
                message = f"Exception in callback {getattr(callback, '__qualname__', callback)}()"
                self.call_exception_handler({"message": message, "exception": error})

    def _require_idle(self) -> None:
        self._require_open()
        if _running is self:
            raise RuntimeError("This event loop is already running")
        if _running is not None:
            raise RuntimeError("Cannot run the event loop while another loop is running")

    def run_forever(self) -> None:
        global _running
        self._require_idle()
        _running = self
        try:
            while True:
                if self._timers or self._awaited_calls or not self._ready:
                    self._gather_events()
                self._run_ready()
                if self._stopping:
                    return
        finally:
            _running, self._stopping = None, False

    def run_until_complete(self, future: Any) -> Any:
        from ._tasks import ensure_future

        self._require_idle()
        future = ensure_future(future, loop=self)
        waiting = True
        future.add_done_callback(lambda _: self.stop() if waiting else None)
        try:
            self.run_forever()
        finally:
            waiting = False
            self.unseen_failures.pop(future, None)
        if not future.done():
            raise RuntimeError("Event loop stopped before Future completed.")
        return future.result()

    def stop(self) -> None:
        self._stopping = True

    def close(self) -> None:
        if _running is self:
            raise RuntimeError("Cannot close a running event loop")
        for future in list(self.unseen_failures):
            message = f"{type(future).__name__} exception was never retrieved"
            self.call_exception_handler({"message": message, "exception": future.exception(), "future": future})
        self._closed = True
        self._ready, self._timers = [], []

    def is_running(self) -> bool:
        return _running is self

    def is_closed(self) -> bool:
        return self._closed

    def get_debug(self) -> bool:
        return self._debug

    def set_debug(self, enabled: bool) -> None:
        self._debug = enabled

    def set_exception_handler(self, handler: Callable[..., Any] | None) -> None:
        self._exception_handler = handler

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        import logging

        details = [f"{key}: {value!r}" for key, value in sorted(context.items()) if key not in ("message", "exception")]
        logging.getLogger("asyncio").error("\n".join([context["message"], *details]), exc_info=context.get("exception"))

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if self._exception_handler is None:
            self.default_exception_handler(context)
        else:
            self._exception_handler(self, context)


def is_loop_running() -> bool:
    return _running is not None


def close_in_running_loop(generator: Any) -> bool:
    """Schedules the closing of an abandoned async generator, if there is a loop to do it."""
    if not is_loop_running():
        return False

    async def close() -> None:
        try:
            await generator.aclose()
        finally:
            loop.closers.discard(task)

    loop = get_running_loop()
    task = loop.create_task(close())
    loop.closers.add(task)
    return True


def get_running_loop() -> AbstractEventLoop:
    if _running is None:
        raise RuntimeError("no running event loop")
    return _running


def new_event_loop() -> AbstractEventLoop:
    return AbstractEventLoop()


def set_event_loop(loop: AbstractEventLoop | None) -> None:
    global _default
    _default = loop


def get_event_loop() -> AbstractEventLoop:
    global _default
    if _running is not None:
        return _running
    if _default is None:
        _default = AbstractEventLoop()
    return _default
