"""The entry point: a policy, applied."""

from __future__ import annotations

import inspect
import json
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any, Literal

from . import _native, _policy
from ._changes import ChangeSet
from ._cost import Profile, read_profile
from ._executable import BUNDLED, executable
from ._expressions import Expressions
from ._outcome import Waiting
from ._policy import Exposure, Folders, Mount, StrPath
from ._running import AuditSink, Callbacks, Run, as_bytes, complete
from ._session import Calls, Programs, Session, checked
from ._tools import Approver, Tool, Tools, as_tools


class Sandbox(Programs, Expressions):
    """Runs code under one policy, each time in a fresh interpreter. Any number of threads and tasks may share it.

    It pickles as its policy, with its tools, approver and audit sink if those can be pickled.

    Args:
        policy: A policy file, or a mapping with the same keys. The other arguments override its single values and
            extend its lists.
        runtime: `"cpython"` runs programs in CPython, with NumPy, pandas and matplotlib, and higher default limits.
        syntax: `"formula"` lets expressions use fields, methods, comprehensions and pure functions.
        functions: Builtins and read-only tools that expressions may call, besides the policy's.
        definitions: Python source, whose public functions expressions may call.
        read, write, review: Folders to mount: one, several, or a mapping from the path that code sees to the folder.
            The first, in this order, is the working directory.
        tools: Plain or async functions, or `Tool`s, that programs may call.
        allow_commands: Commands besides `read_file` and `write_file`, such as `delete_file` and `http_get`.
        allow_hosts: Where HTTP may go, each as `[SCHEME://]HOST[:PORT]`.
        ask: Commands and tools, or `protected_write`, that go ahead only when the approver returns `True`.
        approver: A plain or async function of a `Question`.
        fuel, memory, timeout: The limits of a run, as numbers or as text such as `"64MiB"` and `"2s"`.
        audit: A file to append the audit log to, or a function that is given each record as a dict.
        state: The folder for keys and change sets, in place of the user's state folder.
        isolate: Whether the interpreter runs in a worker process that the kernel confines.
        jit: Turn it off where the process may not map executable memory.
        cache: The folder for the interpreter's native code, in place of the user's cache folder.
    """

    _native: _native.Sandbox

    def __init__(
        self,
        policy: StrPath | Mapping[str, Any] | None = None,
        *,
        runtime: Literal["builtin", "cpython"] | None = None,
        syntax: Literal["basic", "formula"] | None = None,
        functions: str | Iterable[str] = (),
        definitions: str | None = None,
        read: Folders = (),
        write: Folders = (),
        review: Folders = (),
        tools: Tools = (),
        allow_commands: str | Iterable[str] = (),
        allow_hosts: str | Iterable[str] = (),
        ask: str | Iterable[str] = (),
        approver: Approver | None = None,
        fuel: float | str | None = None,
        memory: int | str | None = None,
        timeout: float | str | timedelta | None = None,
        audit: StrPath | AuditSink | None = None,
        state: StrPath | None = None,
        isolate: bool | None = None,
        jit: bool = True,
        cache: StrPath | None = None,
    ) -> None:
        if approver is not None and not callable(approver):
            raise TypeError(f"approver must be callable, not {type(approver).__name__}")
        if inspect.iscoroutinefunction(audit):
            raise TypeError("audit must be a path or a plain function, since the run waits for each record")
        tools = as_tools(tools)
        sink, audit_file = (audit, None) if callable(audit) else (None, audit)
        data, origin = _policy.load(policy, runtime)
        for mode, folders in ("read", read), ("write", write), ("review", review):
            data["files"]["mounts"] += _policy.mounts(folders, mode)
        data["commands"] = list(dict.fromkeys(data["commands"] + _policy.listed(allow_commands)))
        data["approval"] |= dict.fromkeys(_policy.listed(ask), "ask")
        data["limits"] |= _given(fuel=fuel, memory=memory, timeout=timeout)
        data["isolation"] |= _given(enabled=isolate)
        data["functions"] = list(dict.fromkeys(data["functions"] + _policy.listed(functions)))
        data |= _given(audit=audit_file, state=state, syntax=syntax, definitions=definitions)
        self._open(json.dumps(_policy.complete(data, allow_hosts)), origin, tools, approver, sink, jit, cache)

    def _open(
        self,
        policy: str,
        origin: str | None,
        tools: list[Tool],
        approver: Approver | None,
        sink: AuditSink | None,
        jit: bool,
        cache: StrPath | None = None,
    ) -> None:
        # The cache and the bundled worker and runtime belong to this machine, so a pickle has none of them.
        self._state = (policy, origin, tools, approver, sink, jit)
        data = json.loads(policy)
        if data["isolation"]["enabled"] and "worker" not in data["isolation"]:
            data["isolation"]["worker"] = str(executable())
        if data["runtime"] == "cpython" and "file" not in data["cpython"]:
            data["cpython"]["file"] = _policy.bundled_runtime()
        self._callbacks = Callbacks(tools, approver, sink, data["limits"]["memory"])
        self._callbacks.can_commit = any(mount["mode"] != "read" for mount in data["files"]["mounts"])
        self._callbacks.listen()
        self._expressions_call_tools = bool(data["servers"]) or any(tool.name in data["functions"] for tool in tools)
        compiled = [tool._native for tool in tools]
        token, compiler = self._callbacks.audit_token, BUNDLED if BUNDLED.is_file() else None
        opening = _native.open_sandbox(json.dumps(data), origin, compiled, token, jit, cache, compiler)
        self._native = complete(opening)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._open(*state)

    def __repr__(self) -> str:
        return f"<Sandbox mounts={[mount.at for mount in self.mounts]} tools={list(self._callbacks.tools)}>"

    @property
    def policy(self) -> dict[str, Any]:
        """A copy of the whole policy, with the keys of a policy file."""
        policy: dict[str, Any] = json.loads(self._state[0])
        return policy

    @property
    def mounts(self) -> list[Mount]:
        """The mounts as they were opened."""
        return _policy.read_mounts(json.loads(self._native.mounts()))

    def exposure(self) -> Exposure:
        """What the policy opens at each boundary, for a person to check."""
        data, text = self._native.exposure()
        boundaries, warnings = json.loads(data)
        return Exposure(dict(boundaries), warnings, text)

    def tool_stubs(self, tools: Tools = ()) -> str:
        """Python stubs of the tools and HTTP commands that code may call, in a run that is also given `tools`."""
        return self._native.tool_stubs([tool._native for tool in as_tools(tools)])

    def prompt(self, tools: Tools = ()) -> str:
        """What a model needs to know: the modules, folders and limits, what needs approval, and those stubs."""
        return self._native.prompt([tool._native for tool in as_tools(tools)])

    def warm_up(self) -> None:
        """Loads the interpreter now rather than in the first run. The first time on a machine, this compiles it."""
        complete(self._native.warm_up())

    def profile(
        self,
        code: str,
        *,
        inputs: Mapping[str, Any] | None = None,
        stdin: str | bytes | None = None,
        argv: Iterable[str] | None = None,
        context: Any = None,
        check: bool = True,
    ) -> Profile:
        """Runs a program once, as `run` does, and shares its fuel out among its lines and functions."""
        run = Run(self._callbacks, code, inputs).with_tools(None, context).with_console(stdin, argv, None, None)
        profile = read_profile(run.complete(self._native.profile(run)))
        checked(profile.outcome, check)
        return profile

    def session(self) -> Session:
        """Starts a session, whose variables last from one run to the next."""
        return Session(self._native.session(), self._callbacks)

    def load(self, saved: bytes) -> Session:
        """The session that `Session.dump` saved, in any process and with any later release.

        The bytes are not trusted, and this sandbox's policy applies. Bytes that cannot be used raise `InputError`.
        """
        run, data = Run(self._callbacks, "", None).with_tools(None, None), as_bytes(saved, "a saved session")
        return Session(run.complete(self._native.load(run, data)), self._callbacks)

    async def load_async(self, saved: bytes) -> Session:
        """`load`, without blocking the event loop."""
        run, data = Run(self._callbacks, "", None).with_tools(None, None), as_bytes(saved, "a saved session")
        return Session(await run.complete_async(lambda _: self._native.load(run, data)), self._callbacks)

    def waiting(self, suspended: bytes) -> Waiting:
        """What a suspended run waits or waited for. Bytes that have been edited raise `InputError`."""
        return Waiting(*self._native.waiting(as_bytes(suspended, "a suspended run")))

    def calls(self) -> Calls:
        """Starts a stream of commands that share one budget."""
        return Calls(self._native.calls(), self._callbacks)

    def change_sets(self) -> list[ChangeSet]:
        """The change sets that wait in the state folder, this sandbox's or another's, oldest first."""
        return [ChangeSet(each, self._callbacks) for each in self._native.change_sets().pending()]

    def change_set(self, id: str) -> ChangeSet:
        """The pending change set that an outcome's `changes.change_set` names."""
        return ChangeSet(self._native.change_sets().get(id), self._callbacks)


def _given(**settings: object) -> dict[str, object]:
    return {name: value for name, value in settings.items() if value is not None}
