"""What runs programs and commands: the part that a sandbox shares with its sessions and streams, and those two."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

from . import _native
from ._errors import InputError, PortabilityWarning
from ._native import Cancellation
from ._outcome import Outcome, Usage, read_outcome
from ._policy import StrPath
from ._running import Callbacks, Key, Limits, OutputSink, Run, complete
from ._tools import Approver, Tools

if TYPE_CHECKING:
    from typing_extensions import Unpack


def checked(outcome: Outcome, check: bool) -> Outcome:
    if check and outcome.suspended is not None:
        outcome._must_succeed = True
        return outcome
    return outcome.check() if check else outcome


class Commands:
    _callbacks: Callbacks
    _native: Any

    def call(
        self,
        command: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        key: str | Key | None = None,
        approver: Approver | None = None,
        context: Any = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
    ) -> Outcome:
        """Carries out a command, such as `read_file` or `http_get`, or calls a tool, without the interpreter."""
        run = Run(self._callbacks, command, arguments, key, cancellation).with_tools(approver, context)
        return checked(read_outcome(run.complete(self._native.call(run))), check)

    async def call_async(
        self,
        command: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        key: str | Key | None = None,
        approver: Approver | None = None,
        context: Any = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
    ) -> Outcome:
        """`call`, without blocking the event loop."""
        run = Run(self._callbacks, command, arguments, key, cancellation).with_tools(approver, context)
        return checked(read_outcome(await run.complete_async(self._native.call)), check)


class Programs(Commands):
    def run(
        self,
        code: str,
        *,
        inputs: Mapping[str, Any] | None = None,
        stdin: str | bytes | None = None,
        argv: Iterable[str] | None = None,
        file_name: str | None = None,
        on_output: OutputSink | None = None,
        key: str | Key | None = None,
        tools: Tools = (),
        approver: Approver | None = None,
        context: Any = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
        **limits: Unpack[Limits],
    ) -> Outcome:
        """Runs a program. Its writes reach the mounts only if it succeeds.

        Args:
            inputs: Global variables.
            stdin: What `input()` and `sys.stdin` read.
            argv: All of `sys.argv`.
            file_name: The program's name in tracebacks.
            on_output: Called on this thread with `"stdout"` or `"stderr"` and text, as it is printed.
            key: Makes the run safe to retry.
            tools: For this run alone, beside the sandbox's or in place of those with their names.
            approver: Is asked in place of the sandbox's.
            context: Anything, for this run's tools to find in `ToolCall.context`.
            cancellation: Lets another thread stop the run.
            check: Whether a failure raises a `RunError`, or is returned like a success.
            limits: Such as `fuel` and `timeout`. They can only tighten the policy's.
        """
        run = Run(self._callbacks, code, inputs, key, cancellation)
        run.within(limits).with_tools(approver, context, tools).with_console(stdin, argv, file_name, on_output)
        return checked(read_outcome(run.complete(self._native.run(run))), check)

    async def run_async(
        self,
        code: str,
        *,
        inputs: Mapping[str, Any] | None = None,
        stdin: str | bytes | None = None,
        argv: Iterable[str] | None = None,
        file_name: str | None = None,
        on_output: OutputSink | None = None,
        key: str | Key | None = None,
        tools: Tools = (),
        approver: Approver | None = None,
        context: Any = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
        **limits: Unpack[Limits],
    ) -> Outcome:
        """`run`, without blocking the event loop, on which async tools run.

        Cancelling the task undoes the run. If it is too late for that, this returns the outcome, and the task is
        cancelled at its next `await`.
        """
        run = Run(self._callbacks, code, inputs, key, cancellation)
        run.within(limits).with_tools(approver, context, tools).with_console(stdin, argv, file_name, on_output)
        return checked(read_outcome(await run.complete_async(self._native.run)), check)

    def exec(
        self,
        module: StrPath | bytes,
        args: Iterable[str] = (),
        *,
        stdin: str | bytes | None = None,
        on_output: OutputSink | None = None,
        key: str | Key | None = None,
        approver: Approver | None = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
        **limits: Unpack[Limits],
    ) -> Outcome:
        """Runs a WASI program. Its writes reach the mounts only if its exit status is 0. Otherwise it is as `run`.

        Args:
            module: The path of a `.wasm` file, or its bytes: a preview 1 module, or a 0.2 command component.
            args: Its arguments, after its own name.
        """
        run = Run(self._callbacks, "", None, key, cancellation).executing(module, args)
        run.within(limits).with_tools(approver, None).with_console(stdin, None, None, on_output)
        return checked(read_outcome(run.complete(self._native.run(run))), check)

    async def exec_async(
        self,
        module: StrPath | bytes,
        args: Iterable[str] = (),
        *,
        stdin: str | bytes | None = None,
        on_output: OutputSink | None = None,
        key: str | Key | None = None,
        approver: Approver | None = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
        **limits: Unpack[Limits],
    ) -> Outcome:
        """`exec`, without blocking the event loop."""
        run = Run(self._callbacks, "", None, key, cancellation).executing(module, args)
        run.within(limits).with_tools(approver, None).with_console(stdin, None, None, on_output)
        return checked(read_outcome(await run.complete_async(self._native.run)), check)

    def resume(
        self,
        suspended: bytes,
        answer: Any,
        *,
        on_output: OutputSink | None = None,
        tools: Tools = (),
        approver: Approver | None = None,
        context: Any = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
        **limits: Unpack[Limits],
    ) -> Outcome:
        """Goes on with a run or a command whose approver or tool returned `PENDING`, from that very call.

        However often the same bytes are resumed, each effect happens once. It needs the state folder that the run was
        suspended with. A session that resumes a run becomes the session which that run belongs to, so it must be new,
        or have done nothing since it suspended the run.

        Args:
            suspended: `Outcome.suspended`.
            answer: `True` or `False` for an approval. For a tool, its result or a `ToolError`.
            tools: Those that the run was given.
        """
        run = Run(self._callbacks, "", None, None, cancellation).resuming(suspended, answer)
        run.within(limits).with_tools(approver, context, tools).with_console(None, None, None, on_output)
        return checked(read_outcome(run.complete(self._native.run(run))), check)

    async def resume_async(
        self,
        suspended: bytes,
        answer: Any,
        *,
        on_output: OutputSink | None = None,
        tools: Tools = (),
        approver: Approver | None = None,
        context: Any = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
        **limits: Unpack[Limits],
    ) -> Outcome:
        """`resume`, without blocking the event loop."""
        run = Run(self._callbacks, "", None, None, cancellation).resuming(suspended, answer)
        run.within(limits).with_tools(approver, context, tools).with_console(None, None, None, on_output)
        return checked(read_outcome(await run.complete_async(self._native.run)), check)


class Calls(Commands):
    """A stream of commands that together have the limits of one run. `Sandbox.calls` starts one."""

    def __init__(self, native: _native.Calls, callbacks: Callbacks) -> None:
        self._native, self._callbacks = native, callbacks

    @property
    def usage(self) -> Usage:
        """What the stream has used so far."""
        return Usage(*self._native.usage())


class Session(Programs):
    """Keeps variables from one run to the next, and does one at a time. `Sandbox.session` starts one.

    A run that raises keeps the variables that it set. One that hits a limit or is cancelled leaves them as they were.
    """

    def __init__(self, native: _native.Session, callbacks: Callbacks) -> None:
        self._native, self._callbacks = native, callbacks
        self.unportable: list[str] = []
        """The variables that only this release will load whole from the last `dump`, each with what it holds."""

    @property
    def usage(self) -> Usage:
        """What the finished runs have used. Its memory is the peak."""
        return Usage(*self._native.usage())

    @property
    def change_set(self) -> str | None:
        """The ID of the change set that its runs add to."""
        change_set: str | None = self._native.change_set()
        return change_set

    def dump(self) -> bytes:
        """The session as bytes, for `Sandbox.load`: its variables, `/tmp`, pending change set and spent budget.

        A `PortabilityWarning` names what only this release of fuelbox will be able to load.
        """
        return self._note_dump(*complete(self._native.dump()))

    async def dump_async(self) -> bytes:
        """`dump`, without blocking the event loop."""
        return self._note_dump(*await Run(self._callbacks, "", None).complete_async(lambda _: self._native.dump()))

    def _note_dump(self, data: bytes, unportable: list[str]) -> bytes:
        if unportable and unportable != self.unportable:
            message = f"the session is saved, but another release of fuelbox would not get: {', '.join(unportable)}"
            warnings.warn(message, PortabilityWarning, stacklevel=3)
        self.unportable = unportable
        return data

    def fork(self) -> Session:
        """A second session with this one's state. From now on each has its own variables, files, keys and entropy."""
        return Session(complete(self._native.fork()), self._callbacks)

    async def fork_async(self) -> Session:
        """`fork`, without blocking the event loop."""
        native = await Run(self._callbacks, "", None).complete_async(lambda _: self._native.fork())
        return Session(native, self._callbacks)

    def reset(self) -> None:
        """Forgets the variables and imports. The files, and what has been used of the budget, stay."""
        self._native.reset()

    def close(self) -> None:
        """Frees the interpreter and `/tmp`, once any run in progress has ended. A change set stays."""
        self._native = _Closed(self._native.usage())

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Session:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a session cannot be pickled; give what its dump() returns to Sandbox.load()")


class _Closed:
    def __init__(self, usage: tuple[Any, ...]) -> None:
        self.usage = lambda: usage

    def __getattr__(self, name: str) -> NoReturn:
        raise InputError("the session is closed")
