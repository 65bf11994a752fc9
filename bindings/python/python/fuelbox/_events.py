"""Answering what runs ask of the embedder: calls, questions and audit records."""

from __future__ import annotations

import atexit
import contextlib
import contextvars
import inspect
import json
import os
import weakref
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import InputError, ToolError
from ._native import Event
from ._threads import Threads, log
from ._tools import PENDING, Question, ToolCall, WrongArguments

if TYPE_CHECKING:
    from concurrent.futures import Future

    from ._running import Callbacks, Run

# By token. The native module holds only tokens, which are never used twice.
runs: dict[int, Run] = {}
audited: weakref.WeakValueDictionary[int, Callbacks] = weakref.WeakValueDictionary()

_tasks: dict[int, Future[None]] = {}


def _handle(event: Event) -> None:
    try:
        if event.kind == "audit":
            # In the caller's context, a sink can tell which request or span the run belongs to.
            run = runs.get(event.number)
            (run.variables.copy() if run else contextvars.Context()).run(_audit, event)
        elif event.kind == "abandoned":
            if task := _tasks.pop(event.number, None):
                task.cancel()
        elif (run := runs.get(event.token)) is None or event.is_abandoned():
            event.fail("its run had ended")
        elif event.kind == "wake":
            run.wake()
        else:
            run.variables.copy().run(_call if event.kind == "call" else _ask, event, run)
    except BaseException as error:
        _fail(event, error)


def _audit(event: Event) -> None:
    sink = audited[event.token].audit
    assert sink is not None
    if inspect.iscoroutine(result := sink(json.loads(event.text))):
        result.close()
        raise TypeError("an audit sink must be a plain function")
    event.succeed(None, 8)


def _call(event: Event, run: Run) -> None:
    def succeed(result: object) -> None:
        if result is PENDING:
            return event.postpone()
        try:
            event.succeed(result, run.callbacks.max_bytes)
        except Exception as error:
            log.error("tool %s: %s", event.name, error, exc_info=not isinstance(error, InputError))
            event.succeed_unusably(type(result).__name__)

    tool = run.tools[event.name]
    _answer(event, run, tool._invoke(event.arguments(), ToolCall(event, run.context)), succeed)


def _ask(event: Event, run: Run) -> None:
    def succeed(answer: object) -> None:
        if answer is PENDING:
            return event.postpone()
        # The string "no" is true as well.
        if not isinstance(answer, bool):
            raise TypeError(f"an approver must return True or False, or fuelbox.PENDING, not {type(answer).__name__}")
        event.succeed(answer, 8)

    assert run.approver is not None
    _answer(event, run, run.approver(Question(event.name, event.arguments(), event.protected, event.text)), succeed)


def _answer(event: Event, run: Run, result: Any, succeed: Callable[[object], None]) -> None:
    """Answers with `result`, or has it awaited on the caller's loop if that is free, and otherwise on our own."""
    if not inspect.isawaitable(result):
        return succeed(result)
    import asyncio

    async def wait(awaitable: Awaitable[object]) -> None:
        try:
            succeed(await awaitable)
        except BaseException as error:
            _fail(event, error)

    number = event.number
    _tasks[number] = task = asyncio.run_coroutine_threadsafe(wait(result), run.loop or _threads.own_loop())
    task.add_done_callback(lambda _: _tasks.pop(number, None))
    # Another thread may have handled `abandoned` before the task was there.
    if event.is_abandoned():
        task.cancel()


def _fail(event: Event, error: BaseException) -> None:
    detail = type(error).__name__
    with contextlib.suppress(Exception):
        detail += f": {error}"
        if isinstance(error, ToolError) and event.kind == "call":
            return event.fail(str(error), public=True, uncertain=error.uncertain, invalid=type(error) is WrongArguments)
    if not event.is_abandoned():
        subject = {"call": f"tool {event.name}", "question": "the approver"}.get(event.kind, "the audit sink")
        log.error("%s raised an exception", subject, exc_info=error)
    # A tool that was interrupted may have had its effect.
    event.fail(detail, uncertain=not isinstance(error, Exception))


_threads = Threads(_handle)


def listen() -> None:
    """Makes sure that events will be answered."""
    _threads.listen()


def _reset_after_fork() -> None:
    global _threads
    _native.after_fork_in_child()
    # The parent's loop must not be finalised here: its selector is shared with the parent.
    _inherited.append(_threads)
    _threads = Threads(_handle)


_inherited: list[Threads] = []

atexit.register(_native.ExitHandler())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.before_fork, after_in_parent=_native.after_fork_in_parent, after_in_child=_reset_after_fork
    )
