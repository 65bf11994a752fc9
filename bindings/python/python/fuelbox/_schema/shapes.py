"""What the schemas of parameters and of results share."""

from __future__ import annotations

import inspect
import typing
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from types import NoneType
from typing import Any, NamedTuple

Schema = dict[str, Any]

PLAIN: dict[Any, str] = {NoneType: "null", bool: "boolean", int: "integer", float: "number", str: "string"}
TAGGED = (bytes, complex, Decimal, datetime, date, time, timedelta)
MAX_DEPTH = 32


class Unsupported(Exception):
    """An annotation has no schema."""


class Mismatch(Exception):
    """A value is not of the annotated type, in a way that its schema cannot express."""


class Shape(NamedTuple):
    """`convert` makes what has passed the schema into the annotated type."""

    schema: Schema
    convert: Callable[[Any], Any]


ANYTHING = Shape({}, lambda value: value)


def cannot_cross(annotation: Any) -> Unsupported:
    return Unsupported(f"{inspect.formatannotation(annotation)} cannot cross the boundary")


def hints_of(target: Any) -> dict[str, Any]:
    try:
        return typing.get_type_hints(target, include_extras=True)
    except NameError as error:
        raise Unsupported(f"an annotation cannot be evaluated: {error}") from None


def name_of(form: Any) -> str | None:
    """Special forms are known by name, since older Pythons take them from `typing_extensions`."""
    return getattr(form, "_name", None)


def meaning_of(origin: Any, arguments: tuple[Any, ...]) -> Any:
    """What a qualifier, a `NewType` or an alias made by the `type` statement stands for, or else `None`."""
    if name_of(origin) in ("Required", "NotRequired", "ReadOnly", "Final"):
        return arguments[0]
    return None if arguments else getattr(origin, "__supertype__", None) or getattr(origin, "__value__", None)


def required_keys(typed_dict: Any, hints: dict[str, Any]) -> list[str]:
    """`__required_keys__` misses the marks where annotations are strings."""
    marks = {name: name_of(typing.get_origin(hint)) for name, hint in hints.items()}
    return [
        name
        for name, mark in marks.items()
        if mark == "Required" or (mark != "NotRequired" and name in typed_dict.__required_keys__)
    ]


def tagged(tag: str) -> Schema:
    return {"type": "object", "properties": {"$python": {"const": tag}}, "required": ["$python"]}


def scalar_schema(kind: type) -> Schema:
    return {"type": PLAIN[kind]} if kind in PLAIN else tagged(kind.__name__.lower())


def any_float() -> Schema:
    """JSON's numbers lack NaN and the infinities."""
    return {"anyOf": [{"type": "number"}, tagged("float")]}


def object_schema(properties: dict[str, Schema], required: Iterable[str]) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}
