"""Functions of the embedder that programs may call, and what is asked before they do."""

from __future__ import annotations

import functools
import inspect
import json
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from inspect import Parameter
from typing import Any, Final, NoReturn, TypeAlias

from . import _native
from ._errors import InputError, ToolError
from ._schema import ANYTHING, Mismatch, Parameters, Shape, Unsupported, hints_of, result_schema


class ToolCall:
    """One call of a tool. A parameter annotated with this class receives it, and is hidden from the code."""

    def __init__(self, event: _native.Event, context: Any) -> None:
        self._event = event
        self.context = context
        """What the run was given as its `context`, which code can neither see nor choose."""
        self.idempotency_key: str = event.text
        """For a service that takes one. A run that is retried under its key gives this call the same one."""

    @property
    def cancelled(self) -> bool:
        """Whether nobody waits for the result any more, so that a slow tool can give up."""
        return self._event.is_abandoned()


@dataclass(frozen=True, slots=True)
class Question:
    """What code wants to do. As a string it is whole, with every character that could mislead a reader spelt out."""

    name: str
    """The command or tool."""
    arguments: dict[str, Any]
    protected: str | None
    """The rule that protects the path, if that is a reason for asking."""
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


class Pending(Enum):
    """The type of `PENDING`."""

    PENDING = "pending"

    def __repr__(self) -> str:
        return "fuelbox.PENDING"

    def __bool__(self) -> NoReturn:
        raise TypeError("fuelbox.PENDING is neither yes nor no")


PENDING: Final = Pending.PENDING
"""For an approver or a tool to return, if its answer will come later. The run is suspended until `resume` gives it."""

Approver: TypeAlias = Callable[[Question], bool | Pending | Awaitable[bool | Pending]]


class WrongArguments(ToolError):
    """Code sees a `TypeError`."""


class Tool:
    """A plain or async function that programs may call. A bare function will do where the defaults suit it.

    Its name, description and JSON Schema come from the function's name, docstring and annotations unless they are
    given. With a `schema`, the arguments arrive by keyword, as plain values that fit it.

    Args:
        read_only: Says that it has no effects.
        returns: The JSON Schema of its result, for its stub.
        ask: Has each call put to the approver, as if the policy marked it so.
        timeout: The seconds that a call may take, unless the policy has limits for this tool.
        awaited: Whether code sees an `async def`. By default it does if the function is one.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        name: str | None = None,
        description: str | None = None,
        read_only: bool = False,
        schema: Mapping[str, Any] | None = None,
        returns: Mapping[str, Any] | None = None,
        ask: bool = False,
        timeout: float | None = None,
        awaited: bool | None = None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"a tool must be callable, not {type(function).__name__}")
        inner = _innermost(function)
        named = function if inner.__name__ == "__call__" else inner
        self.function = function
        self.name: str = name or getattr(named, "__name__", "")
        if not self.name or self.name == "<lambda>":
            raise InputError(f"{function!r} has no name; give it one with Tool(function, name=...)")
        self.description = (inspect.getdoc(named) or "") if description is None else description
        self.read_only, self.ask, self.timeout = read_only, ask, timeout
        self._given = {"schema": schema, "returns": returns, "awaited": awaited}
        is_async = inspect.iscoroutinefunction(inner) or inspect.iscoroutinefunction(inspect.unwrap(inner))
        self._is_async = is_async if awaited is None else awaited
        self._shapes: dict[str, Shape] = {}
        self._other_names = ANYTHING
        self._defaults: dict[str, Callable[[], Any]] = {}
        self._positional: list[Parameter] = []
        self._call_parameters: list[str] = []
        try:
            self._schema = json.dumps(
                self._read_signature(inner) if schema is None else self._read_given(inner, schema)
            )
        except Unsupported as error:
            raise InputError(f"tool '{self.name}': {error}; change that, or use Tool(function, schema=...)") from None
        try:
            self._returns = json.dumps(result_schema(inner, hidden=Pending) if returns is None else dict(returns))
        except Unsupported as error:
            raise InputError(f"tool '{self.name}': its result: {error}; convert it, and annotate that") from None
        self._native = _native.Tool(self)

    def __reduce__(self) -> tuple[Any, ...]:
        settings = {name: getattr(self, name) for name in ("name", "description", "read_only", "ask", "timeout")}
        return functools.partial(Tool, **self._given, **settings), (self.function,)  # type: ignore[arg-type]

    def __repr__(self) -> str:
        return f"<Tool {self.name}>"

    def _read_given(self, inner: Any, schema: Mapping[str, Any]) -> dict[str, Any]:
        """The annotations need not be usable, except for one that asks for the call."""
        for name, annotation in getattr(inner, "__annotations__", {}).items():
            if annotation in (ToolCall, "ToolCall", "fuelbox.ToolCall"):
                self._call_parameters.append(name)
        return dict(schema)

    def _read_signature(self, inner: Any) -> dict[str, Any]:
        try:
            parameters = inspect.signature(self.function).parameters
        except ValueError:
            raise Unsupported("it has no signature") from None
        hints = hints_of(vars(inner).get("__init__", inner) if inspect.isclass(inner) else inner)
        fixed = _fixed_keywords(self.function)
        reader, required, takes_other_names = Parameters(), [], False
        for name, parameter in parameters.items():
            if parameter.kind is Parameter.POSITIONAL_ONLY:
                self._positional.append(parameter)
            if name in fixed:
                continue
            if hints.get(name) is ToolCall:
                self._call_parameters.append(name)
                continue
            try:
                shape, make_default = reader.read(parameter, hints.get(name, Any))
            except Unsupported as error:
                raise Unsupported(f"parameter '{name}': {error}") from None
            if parameter.kind is Parameter.VAR_KEYWORD:
                self._other_names, takes_other_names = shape, True
            else:
                self._shapes[name] = shape
                if make_default:
                    self._defaults[name] = make_default
                else:
                    required.append(name)
        schema = reader.schema(self._shapes, required)
        if takes_other_names:
            schema["additionalProperties"] = self._other_names.schema
        return schema

    def _invoke(self, arguments: dict[str, Any], call: ToolCall) -> Any:
        keywords, fixed = {}, _fixed_keywords(self.function)
        for name, value in arguments.items():
            try:
                if name in fixed or name in self._call_parameters:
                    raise Mismatch("that name is taken")
                keywords[name] = self._shapes.get(name, self._other_names).convert(value)
            except (Mismatch, OverflowError) as fault:
                raise WrongArguments(f"{self.name}() argument '{name}': {fault}") from None
        keywords |= {name: make() for name, make in self._defaults.items() if name not in keywords}
        keywords.update(dict.fromkeys(self._call_parameters, call))
        positional = [keywords.pop(parameter.name, parameter.default) for parameter in self._positional]
        return self.function(*positional, **keywords)


Tools: TypeAlias = Iterable[Tool | Callable[..., Any]]


def as_tools(tools: Tools) -> list[Tool]:
    if isinstance(tools, Mapping):
        raise TypeError("tools must be a list; to rename a function, use Tool(function, name=...)")
    return [tool if isinstance(tool, Tool) else Tool(tool) for tool in tools]


def _innermost(function: Any) -> Any:
    """The function or method that has the annotations."""
    while isinstance(function, functools.partial):
        function = function.func
    return function if inspect.isroutine(function) or hasattr(function, "__name__") else function.__call__


def _fixed_keywords(function: Any) -> set[str]:
    """What `partial` has bound, such as a credential, is the embedder's to choose: code may not see or replace it."""
    if isinstance(function, functools.partial):
        return function.keywords.keys() | _fixed_keywords(function.func)
    return set()
