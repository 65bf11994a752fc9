"""What the adapters for agent frameworks share: making their tools callable, keeping sessions, and wording outcomes."""

from __future__ import annotations

import asyncio
import base64
import functools
import inspect
import keyword
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from ._errors import BY_STATUS, InputError, ToolError
from ._outcome import Display, Outcome
from ._sandbox import Sandbox
from ._tools import Tool, Tools
from ._values import Record

NAME = "run_python"
PARAMETERS = {
    "type": "object",
    "properties": {"code": {"type": "string", "description": "The program"}},
    "required": ["code"],
    "additionalProperties": False,
}

_MAX_SHOWN = 32_000
_MAX_IMAGES = 20
_MAX_CONVERSATIONS = 64


def describe(sandbox: Sandbox, tools: Tools) -> str:
    """For a tool that runs code in a session."""
    return (
        "Runs Python 3.13 in a sandbox, and returns what it printed and the value of its last expression. Variables "
        f"last between calls. Top-level `await` and `return` work.\n\n{sandbox.prompt(tools)}"
    )


def environment(sandbox: Sandbox) -> str:
    """The modules, folders and limits, for a framework that describes the tools itself."""
    return "\n\n".join(sandbox._native.prompt_parts())


def timeout_of(sandbox: Sandbox) -> float:
    """A framework's tools have timeouts of their own, so only the run's deadline bounds them here."""
    return sandbox._native.timeout() + 1


def function_name(name: str) -> str:
    """Frameworks allow names such as `get-user`."""
    name = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
    return f"{name}_" if keyword.iskeyword(name) or name in ("http_get", "http_request") else name


def from_function(name: str, function: Callable[..., Any], sandbox: Sandbox, *, awaited: bool) -> Tool:
    """For a function whose errors are written for the model."""

    @functools.wraps(function)
    async def call_async(*args: Any, **kwargs: Any) -> Any:
        try:
            result = function(*args, **kwargs)
            return await result if inspect.isawaitable(result) else result
        except Exception as error:
            raise _public(error) from error

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except Exception as error:
            raise _public(error) from error

    wrapper = call_async if awaited or inspect.iscoroutinefunction(function) else call
    make = functools.partial(Tool, wrapper, name=name, timeout=timeout_of(sandbox), awaited=awaited)
    try:
        return make()
    except InputError:
        # The framework checks the arguments all the same.
        named = [it.name for it in inspect.signature(function).parameters.values() if "VAR" not in it.kind.name]
        return make(schema={"properties": dict.fromkeys(named, {}), "additionalProperties": True}, returns={})


def _public(error: Exception) -> ToolError:
    return ToolError(f"{type(error).__name__}: {error}")


def ending(name: str) -> str:
    """Code that makes the tool `name` end the run. Exiting with zero is a success, so its writes are committed."""
    return (
        "def _ending(submit):\n"
        f"    def {name}(*args, **kwargs):\n"
        "        submit(*args, **kwargs)\n"
        "        raise SystemExit(0)\n"
        f"    return {name}\n"
        f"{name} = _ending({name})\n"
        "del _ending\n"
    )


def images(outcome: Outcome) -> list[Display]:
    return [display for display in outcome.displays if display.media_type.startswith("image/")][:_MAX_IMAGES]


def to_base64(display: Display) -> str:
    return base64.b64encode(display.data).decode()


def is_spent(outcome: Outcome) -> bool:
    """Whether the session can run nothing more."""
    return outcome.status == "limit" and outcome.error is not None and outcome.error.kind.startswith("session.")


def printed(outcome: Outcome) -> str:
    """With the tables, and with what the model could not tell from the output."""
    tables = [display.data.decode() for display in outcome.displays if display.media_type == "text/plain"]
    notes = [outcome.changes.omissions]
    if len(outcome.displays) - len(tables) > _MAX_IMAGES:
        notes.append(f"only the first {_MAX_IMAGES} images are shown")
    if outcome.changes.discarded:
        notes.append("the file writes of this run were discarded")
    done = dict.fromkeys(effect.name for effect in outcome.effects if effect.status != "failed")
    if done and outcome.status != "ok":
        notes.append(f"these calls are not undone: {', '.join(done)}")
    parts = [outcome.stdout, outcome.stderr, *tables, *[f"note: {note}" for note in notes if note]]
    return "".join(_cut(part if part.endswith("\n") else f"{part}\n") for part in parts if part)


def failure(outcome: Outcome) -> str:
    if outcome.waiting:
        return f"The run stopped, since {outcome.waiting} cannot wait here."
    return _cut(str(BY_STATUS[outcome.status](outcome))) + (
        " A new session starts, with no variables." * is_spent(outcome)
    )


def report(outcome: Outcome) -> str:
    """All that the model is told, besides images."""
    text = printed(outcome)
    if outcome.status != "ok":
        return text + failure(outcome)
    # As at Python's prompt, `None` after printed output goes unsaid.
    return text.removesuffix("\n") if text and outcome.repr == "None" else text + _cut(outcome.repr or "")


def _cut(text: str) -> str:
    half, excess = _MAX_SHOWN // 2, len(text) - _MAX_SHOWN
    return text if excess <= 0 else f"{text[:half]}\n[{excess} characters are cut here]\n{text[-half:]}"


def to_json(value: Any) -> Any:
    """As a model's arguments would be, or as the framework would show a result. Every framework here has pydantic."""
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value, by_alias=True, fallback=_fields)


def _fields(value: Any) -> Mapping[str, Any]:
    if not isinstance(value, Record):
        raise TypeError(f"a '{type(value).__name__}' object cannot be made into JSON")
    return vars(value)


class Conversation:
    """A session whose runs take turns, and that starts again once its budget is spent."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self._session = sandbox, sandbox.session()
        self._lock, self._async_lock = threading.Lock(), asyncio.Lock()

    def run(self, code: str, **options: Any) -> Outcome:
        with self._lock:
            return self._note(self._session.run(code, check=False, **options))

    async def run_async(self, code: str, **options: Any) -> Outcome:
        async with self._async_lock:
            return self._note(await self._session.run_async(code, check=False, **options))

    def _note(self, outcome: Outcome) -> Outcome:
        if is_spent(outcome):
            self._session = self._sandbox.session()
        return outcome


class Conversations:
    """Those that were used last."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self._lock = sandbox, threading.RLock()
        self._recent: OrderedDict[Hashable, Conversation] = OrderedDict()

    def get(self, key: Hashable) -> Conversation:
        with self._lock:
            conversation = self._recent[key] = self._recent.get(key) or Conversation(self._sandbox)
            self._recent.move_to_end(key)
            if len(self._recent) > _MAX_CONVERSATIONS:
                self._recent.popitem(last=False)
            return conversation

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._recent.pop(key, None)
