"""The schema of what code gets from a tool, for its stub. `_values.describe` does the converting."""

from __future__ import annotations

import dataclasses
import inspect
import io
import numbers
import typing
from collections import abc
from enum import Enum
from fractions import Fraction
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union

from .._values import AS_TEXT, Record, is_model
from . import models
from .shapes import (
    MAX_DEPTH,
    PLAIN,
    TAGGED,
    Schema,
    Unsupported,
    cannot_cross,
    hints_of,
    meaning_of,
    object_schema,
    required_keys,
    scalar_schema,
    tagged,
)

_LISTS = (abc.Sequence, abc.MappingView, abc.Iterator)


def result_schema(function: Any, hidden: type) -> Schema:
    """Code never sees a result of the `hidden` type."""
    try:
        hint = function if inspect.isclass(function) else hints_of(function).get("return", Any)
    except Unsupported:
        # It may name what is imported only for a type checker.
        return {}
    reader = _Reader(hidden)
    schema = reader.read(hint, 0)
    return schema | ({"$defs": reader.definitions} if reader.definitions else {})


class _Reader:
    def __init__(self, hidden: type) -> None:
        self.definitions: dict[str, Schema] = {}
        self._names: dict[type, str] = {}
        self._hidden = hidden

    def read(self, annotation: Any, depth: int) -> Schema:
        annotation = NoneType if annotation is None else annotation
        origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)

        def argument(index: int) -> Schema:
            return self.read(arguments[index], depth + 1) if arguments else {}

        if origin in (Any, object, Record, self._hidden) or depth > MAX_DEPTH:
            return {}
        if origin in (Union, UnionType):
            return {"anyOf": [self.read(member, depth + 1) for member in arguments if member is not self._hidden]}
        if origin is Literal:
            return _choice(arguments)
        if origin in (Annotated, abc.Awaitable, abc.Coroutine):
            return argument(-1 if origin is abc.Coroutine else 0)
        if not isinstance(origin, type):
            return self.read(meaning_of(origin, arguments) or Any, depth + 1)
        if issubclass(origin, Enum):
            return _choice(list(origin))
        if is_model(origin) or dataclasses.is_dataclass(origin) or _is_structure(origin):
            return self._structure(origin)
        if origin.__module__.partition(".")[0] in ("numpy", "pandas"):
            return {}
        if base := next((base for base in (*PLAIN, *TAGGED) if issubclass(origin, base)), None):
            return scalar_schema(base)
        if issubclass(origin, AS_TEXT) or (models.is_type(origin) and models.is_text(origin)):
            return {"type": "string"}
        if issubclass(origin, (bytearray, memoryview, Fraction)):
            return tagged("fraction" if origin is Fraction else "bytes")
        if origin is tuple and arguments and arguments[-1] is not ...:
            return {"type": "array", "prefixItems": [argument(index) for index in range(len(arguments))]}
        if issubclass(origin, abc.Mapping):
            values = argument(1) if len(arguments) > 1 else {}
            return {
                "type": "object",
                "propertyNames": argument(0),
                "additionalProperties": values if arguments else True,
            }
        if kind := next((kind for kind in (tuple, set, frozenset) if issubclass(origin, kind)), None):
            return {"type": "array", "$python": kind.__name__, "items": argument(0)}
        if origin in (abc.Set, abc.MutableSet):
            return {"type": "array", "$python": "set", "items": argument(0)}
        if origin in (abc.Iterable, abc.Collection) or (
            issubclass(origin, _LISTS) and not issubclass(origin, io.IOBase)
        ):
            return {"type": "array", "items": {} if origin is abc.ItemsView else argument(0)}
        if origin.__module__ == numbers.__name__ or getattr(origin, "_is_protocol", False):
            return {}
        raise cannot_cross(annotation)

    def _structure(self, kind: Any) -> Schema:
        if kind not in self._names:
            name = self._names[kind] = str(len(self._names))
            self.definitions[name] = self._define(kind)
        return {"$ref": f"#/$defs/{self._names[kind]}"}

    def _define(self, kind: Any) -> Schema:
        try:
            hints = models.dumped_fields(kind) if is_model(kind) else hints_of(kind)
        except Unsupported:
            hints = dict.fromkeys(kind.__annotations__, Any)
        if hints is None:
            return {}
        if getattr(kind, "__pydantic_root_model__", False):
            return self.read(hints["root"], 0)
        if issubclass(kind, dict):
            required, marks = required_keys(kind, hints), {}
        elif issubclass(kind, tuple):
            required, marks = list(kind._fields), {"$python": "namedtuple"}
        else:
            required = list(hints) if is_model(kind) else [field.name for field in dataclasses.fields(kind)]
            marks = {"$python": "dataclass"}
        properties = {name: self.read(hints.get(name, Any), 0) for name in (required if marks else hints)}
        return object_schema(properties, required) | marks | {"title": kind.__name__}


def _is_structure(kind: type) -> bool:
    """A `TypedDict` or a named tuple."""
    return hasattr(kind, "__required_keys__") or (issubclass(kind, tuple) and hasattr(kind, "_fields"))


def _choice(choices: abc.Sequence[Any]) -> Schema:
    values = [choice.value if isinstance(choice, Enum) else choice for choice in choices]
    return {"enum": values} if values and all(type(value) in PLAIN for value in values) else {}
