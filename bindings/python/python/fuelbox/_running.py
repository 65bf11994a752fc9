"""Waiting for a job, by blocking or under asyncio."""

from __future__ import annotations

import codecs
import contextlib
import contextvars
import itertools
import os
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from . import _events, _native
from ._errors import InputError, ToolError
from ._native import Cancellation, Job
from ._outcome import read_outcome
from ._tools import PENDING, Approver, Tool, Tools, as_tools

if TYPE_CHECKING:
    import asyncio

OutputSink: TypeAlias = Callable[[Literal["stdout", "stderr"], str], object]
AuditSink: TypeAlias = Callable[[dict[str, Any]], object]

_tokens = itertools.count(1)

# Seconds between looks at signals. Other threads handle none, and would only compete for the GIL.
_SLICE = 0.02
_SLICE_WHILE_WAITING = 0.004
_SLICE_WITHOUT_SIGNALS = 3600.0


@dataclass(frozen=True, slots=True)
class Key:
    """An idempotency key that is scoped to a caller, so that the users of a service never get each other's outcomes."""

    name: str
    caller: str = ""


class Limits(TypedDict, total=False):
    """Limits for one run, with the keys and units of a policy's. Where the policy's is lower, that one stays."""

    fuel: float | str | None
    timeout: float | str | timedelta | None
    memory: int | str | None
    output: int | str | None
    operations: int | None
    written: int | str | None
    files: int | None
    source: int | str | None
    nesting: int | None
    recursion: int | None


class Callbacks:
    """The functions that a sandbox was given."""

    can_commit = False

    def __init__(self, tools: list[Tool], approver: Approver | None, audit: AuditSink | None, max_bytes: int) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.approver, self.audit, self.max_bytes = approver, audit, max_bytes
        self.audit_token = None if audit is None else next(_tokens)
        if self.audit_token is not None:
            _events.audited[self.audit_token] = self

    def listen(self) -> None:
        if self.audit_token is not None:
            _events.listen()


class Run:
    """One run or command. The native module reads its attributes, and most keep these defaults."""

    key: tuple[str, str] | None = None
    stdin: bytes | None = None
    argv: list[str] | None = None
    file_name: str | None = None
    resumption: tuple[bytes, Any, str | None] | None = None
    added_tools: list[_native.Tool] | None = None
    limits: list[tuple[str, str]] | None = None
    formula: _native.Formula | None = None
    module: str | bytes | None = None
    row_fuel: str | None = None
    token = 0
    asks = False
    streams = False
    approver: Approver | None = None
    context: Any = None
    loop: asyncio.AbstractEventLoop | None = None
    variables: contextvars.Context

    def __init__(
        self,
        callbacks: Callbacks,
        source: str,
        inputs: Mapping[str, Any] | None,
        key: str | Key | None = None,
        cancellation: Cancellation | None = None,
    ) -> None:
        if not isinstance(source, str):
            raise TypeError(f"code and the names of commands must be str, not {type(source).__name__}")
        if inputs is not None and type(inputs) is not dict and not isinstance(inputs, Mapping):
            raise TypeError(f"inputs and arguments must be a mapping, not {type(inputs).__name__}")
        if cancellation is not None and not isinstance(cancellation, Cancellation):
            raise TypeError(f"cancellation must be a fuelbox.Cancellation, not {type(cancellation).__name__}")
        self.callbacks, self.source, self.cancellation = callbacks, _valid_text(source, "the code"), cancellation
        self.inputs = None if inputs is None else dict(inputs)
        if key is not None:
            name, caller = (key.name, key.caller) if isinstance(key, Key) else (key, "")
            self.key = _valid_text(name, "a key"), _valid_text(caller, "a caller")
        if callbacks.audit is not None:
            self._expect_events()

    def _expect_events(self) -> None:
        self.token, self.variables = next(_tokens), contextvars.copy_context()

    def within(self, limits: Limits) -> Run:
        if limits:
            if unknown := limits.keys() - Limits.__optional_keys__:
                raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
            given = [(key, it.total_seconds() if isinstance(it, timedelta) else it) for key, it in limits.items()]
            self.limits = [(key, str(amount)) for key, amount in given if amount is not None]
        return self

    def with_tools(self, approver: Approver | None, context: Any, tools: Tools = ()) -> Run:
        self.tools = self.callbacks.tools
        if added := as_tools(tools):
            self.added_tools = [tool._native for tool in added]
            self.tools = self.tools | {tool.name: tool for tool in added}
        self.approver = self.callbacks.approver if approver is None else approver
        self.asks, self.context = self.approver is not None, context
        if self.asks or self.tools:
            self._expect_events()
        return self

    def resuming(self, suspended: bytes, answer: Any) -> Run:
        if answer is PENDING:
            raise InputError("a run is resumed with its answer; until there is one, keep its bytes")
        data = as_bytes(suspended, "a suspended run")
        self.resumption = (data, None, str(answer)) if isinstance(answer, ToolError) else (data, answer, None)
        return self

    def executing(self, module: str | os.PathLike[str] | bytes, args: Iterable[str]) -> Run:
        if isinstance(args, str):
            raise TypeError("args must be a list of strings, not one string")
        self.module = os.fspath(module) if isinstance(module, str | os.PathLike) else as_bytes(module, "a module")
        self.argv = [_valid_text(argument, "an item of args") for argument in args]
        return self

    def with_console(
        self, stdin: str | bytes | None, argv: Iterable[str] | None, file_name: str | None, on_output: OutputSink | None
    ) -> Run:
        if stdin is not None:
            self.stdin = _valid_text(stdin, "stdin").encode() if isinstance(stdin, str) else bytes(memoryview(stdin))
        if isinstance(argv, str):
            raise TypeError("argv must be a list of strings, not one string")
        if argv is not None:
            self.argv = [_valid_text(argument, "an item of argv") for argument in argv]
        if file_name is not None:
            self.file_name = _valid_text(file_name, "file_name")
        if on_output is not None:
            decoder = codecs.getincrementaldecoder("utf-8")
            self.streams, self._on_output = True, on_output
            self._decoders = {channel: decoder(errors="replace") for channel in ("stdout", "stderr")}
        return self

    def complete(self, job: Job) -> Any:
        """Blocks without the GIL. An exception here, such as `KeyboardInterrupt`, undoes the run."""
        try:
            self.callbacks.listen()
            if self.token:
                _events.listen()
                _events.runs[self.token] = self
            return _wait_for(job, self._pass_output if self.streams else None, self.callbacks.can_commit)
        except BaseException as error:
            _stop(job, error)
            raise
        finally:
            _events.runs.pop(self.token, None)

    async def complete_async(self, start: Callable[[Run], Job]) -> Any:
        import asyncio

        self.loop, self._news = asyncio.get_running_loop(), asyncio.Event()
        self.token = self.token or next(_tokens)
        _events.listen()
        job, cancel_again = start(self), _postponed_cancellation()
        try:
            _events.runs[self.token] = self
            job.spawn(self.token)
            while True:
                await self._news.wait()
                self._news.clear()
                has_ended = job.has_ended()
                if self.streams:
                    self._pass_output(job, has_ended)
                if has_ended:
                    return job.result()
        except BaseException as error:
            job.stop()
            # By the time that the caller hears of it, the run is undone and its session free, however often it is
            # cancelled. Only a coroutine that is being closed cannot wait.
            while not job.has_ended() and not isinstance(error, GeneratorExit):
                with contextlib.suppress(asyncio.CancelledError):
                    await self._news.wait()
                self._news.clear()
            if not isinstance(error, asyncio.CancelledError):
                _note_outcome(job, error)
                raise
            if (outcome := job.lasting_outcome()) is None:
                raise
            # `wait_for` and `timeout` would tell the caller that a run which has committed had timed out.
            self.loop.call_soon(cancel_again)
            if self.streams:
                self._pass_output(job, True)
            return outcome
        finally:
            _events.runs.pop(self.token, None)

    def wake(self) -> None:
        assert self.loop is not None
        # The loop may have been closed under the run.
        with contextlib.suppress(RuntimeError):
            self.loop.call_soon_threadsafe(self._news.set)

    def _pass_output(self, job: Job, has_ended: bool) -> None:
        pieces = [(channel, self._decoders[channel].decode(data)) for channel, data in job.take_output()]
        if has_ended:
            pieces.append(("stdout", self._decoders["stdout"].decode(b"", final=True)))
            pieces.append(("stderr", self._decoders["stderr"].decode(b"", final=True)))
        for channel, text in pieces:
            if text:
                self._on_output(channel, text)
        job.resume()


def complete(job: Job) -> Any:
    try:
        return _wait_for(job, None, False)
    except BaseException as error:
        _stop(job, error)
        raise


def _wait_for(job: Job, between: Callable[[Job, bool], None] | None, can_commit: bool) -> Any:
    seconds = 0.0 if can_commit else _SLICE
    while True:
        has_ended = job.advance(seconds)
        if between:
            between(job, has_ended)
        if has_ended:
            return job.result()
        if threading.current_thread() is not threading.main_thread():
            seconds = _SLICE_WITHOUT_SIGNALS
        elif not seconds:
            # A run pauses before it commits. This thread must stay free to handle a signal during the commit.
            job.spawn(None)
            seconds = _SLICE_WHILE_WAITING


def _stop(job: Job, error: BaseException) -> None:
    job.stop()
    while not job.has_ended():
        job.take_output()
        job.advance(_SLICE)
    _note_outcome(job, error)


def _note_outcome(job: Job, error: BaseException) -> None:
    """An interrupt cannot be held back, so one that came too late to undo the run says so."""
    if (fields := job.lasting_outcome()) is not None:
        vars(error)["fuelbox_outcome"] = outcome = read_outcome(fields)
        if sys.version_info >= (3, 11):
            error.add_note(
                f"The run was not undone: it had ended as '{outcome.status}', and committed "
                f"{len(outcome.changes.committed)} changes. Its outcome is this exception's fuelbox_outcome."
            )


def _postponed_cancellation() -> Callable[[], None]:
    """Gives a function that cancels the current task again, if it has since been asked to stop and still is."""
    import asyncio

    task = asyncio.current_task()
    if sys.version_info >= (3, 11) and task is not None:
        earlier = task.cancelling()

        def cancel_again() -> None:
            if task.cancelling() > earlier and task.cancel():
                task.uncancel()

        return cancel_again
    # Before 3.11, nothing tells a timeout that has been left from a cancellation that still stands.
    return lambda: None


def as_bytes(data: bytes, subject: str) -> bytes:
    """A database may give a `memoryview`."""
    if not isinstance(data, (bytes, bytearray, memoryview)):
        raise TypeError(f"{subject} must be bytes, not {type(data).__name__}")
    return bytes(data)


def _valid_text(text: str, subject: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{subject} must be str, not {type(text).__name__}")
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{subject} holds a lone surrogate, at position {error.start}") from None
    return text
