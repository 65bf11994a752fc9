"""Running a coroutine from ordinary code."""

from __future__ import annotations

from contextvars import copy_context

from ._combine import gather
from ._loop import is_loop_running, new_event_loop
from ._tasks import iscoroutine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Runner:
    def __init__(self, *, debug: bool | None = None, loop_factory: Any = None) -> None:
        self._loop = (loop_factory or new_event_loop)()
        self._context = copy_context()
        self._loop.set_debug(bool(debug))

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def get_loop(self) -> Any:
        return self._loop

    def run(self, coro: Any, *, context: Any = None) -> Any:
        if not iscoroutine(coro):
            raise ValueError(f"a coroutine was expected, got {coro!r}")
        if is_loop_running():
            raise RuntimeError("Runner.run() cannot be called from a running event loop")
        return self._loop.run_until_complete(
            self._loop.create_task(coro, context=self._context if context is None else context)
        )

    def close(self) -> None:
        loop = self._loop
        try:
            if leftovers := list(loop.tasks):
                for task in leftovers:
                    if task not in loop.closers:
                        task.cancel()
                loop.run_until_complete(gather(*leftovers, return_exceptions=True))
                loop.unseen_failures.update(
                    {task: None for task in leftovers if not task.cancelled() and task.exception()}
                )
            while loop.closers & set(loop.tasks):
                loop.run_until_complete(gather(*loop.closers, return_exceptions=True))
        finally:
            loop.close()


def run(main: Any, *, debug: bool | None = None, loop_factory: Any = None) -> Any:
    if is_loop_running():
        raise RuntimeError("asyncio.run() cannot be called from a running event loop")
    with Runner(debug=debug, loop_factory=loop_factory) as runner:
        return runner.run(main)
