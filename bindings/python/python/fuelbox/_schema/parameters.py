"""The schema of a parameter's annotation, and the conversion of what passes it to the annotated type."""

from __future__ import annotations

import dataclasses
import enum
import typing
from collections import abc, deque
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from fractions import Fraction
from inspect import Parameter
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union
from uuid import UUID

from .._values import AS_TEXT, Record
from . import models
from .shapes import (
    ANYTHING,
    MAX_DEPTH,
    PLAIN,
    TAGGED,
    Mismatch,
    Schema,
    Shape,
    Unsupported,
    any_float,
    cannot_cross,
    hints_of,
    meaning_of,
    object_schema,
    required_keys,
    scalar_schema,
)

_ARRAYS: dict[Any, Callable[[Iterable[Any]], Any]] = {
    **dict.fromkeys((list, abc.Sequence, abc.MutableSequence, abc.Collection, abc.Iterable), list),
    **dict.fromkeys((set, abc.Set, abc.MutableSet), set),
    **{kind: kind for kind in (frozenset, tuple, deque)},
}


class Parameters:
    """Reads those of one function."""

    def __init__(self) -> None:
        self._definitions: dict[str, Schema] = {}
        self._structures: dict[type, Shape] = {}

    def schema(self, shapes: Mapping[str, Shape], required: Iterable[str]) -> Schema:
        schema = object_schema({name: shape.schema for name, shape in shapes.items()}, required)
        return schema | ({"$defs": self._definitions} if self._definitions else {})

    def read(self, parameter: Parameter, annotation: Any) -> tuple[Shape, Callable[[], Any] | None]:
        """With what gives its default, if it has one."""
        if parameter.kind is Parameter.VAR_POSITIONAL:
            raise Unsupported("a tool's arguments have names, so it takes no *args")
        default = parameter.default
        make_default = None if default is Parameter.empty else lambda: default
        if models.is_field(field := default):
            annotation, default = Annotated[annotation, field], field.default
            make_default = None if field.is_required() else lambda: field.get_default(call_default_factory=True)
        return self._with_default(self._shape(annotation, 0), default), make_default

    def _with_default(self, shape: Shape, default: Any) -> Shape:
        if default is None and shape.schema:
            # As in `name: str = None`.
            outer = {key: shape.schema[key] for key in ("description",) if key in shape.schema}
            members = shape.schema["anyOf"] if shape.schema.keys() - outer.keys() == {"anyOf"} else [shape.schema]
            schema, convert = {"anyOf": [*members, {"type": "null"}], **outer}, shape.convert
            shape = Shape(schema, lambda value: None if value is None else convert(value))
        default = default.value if isinstance(default, Enum) else default
        if type(default) in PLAIN and (type(default) is not float or abs(default) < float("inf")):
            return Shape(shape.schema | {"default": default}, shape.convert)
        return shape

    def _shape(self, annotation: Any, depth: int) -> Shape:
        if depth > MAX_DEPTH:
            raise Unsupported("it refers to itself")

        def nested(inner: Any) -> Shape:
            return self._shape(inner, depth + 1)

        annotation = NoneType if annotation is None else annotation
        origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
        if origin in (Any, object, Parameter.empty):
            return ANYTHING
        if origin is Annotated:
            return self._annotated(arguments[0], arguments[1:], nested)
        if origin in (Union, UnionType):
            return _union(arguments, [nested(member) for member in arguments])
        if origin is Literal:
            return _choice(arguments)
        if origin in PLAIN or origin in TAGGED:
            return _scalar(origin)
        if origin is tuple and arguments and arguments[-1] is not ...:
            return _fixed_tuple([nested(item) for item in arguments])
        if origin in _ARRAYS:
            return _array(_ARRAYS[origin], nested(arguments[0]) if arguments else ANYTHING)
        if origin in (dict, Mapping, abc.MutableMapping):
            return _mapping(*map(nested, arguments or (Any, Any)))
        if not isinstance(origin, type):
            if meant := meaning_of(origin, arguments):
                return nested(meant)
        elif models.is_type(origin):
            return models.shape_of(annotation, self._definitions)
        elif issubclass(origin, Enum):
            return _parsed(origin, {"type": "integer"}) if issubclass(origin, enum.Flag) else _choice(list(origin))
        elif issubclass(origin, AS_TEXT):
            return _parsed(origin, {"type": "string", **({"format": "uuid"} if origin is UUID else {})})
        elif origin is Fraction:
            return _parsed(origin, {"anyOf": [{"type": "string", "format": "fraction"}, {"type": "number"}]})
        elif dataclasses.is_dataclass(origin) or hasattr(origin, "__required_keys__") or hasattr(origin, "_fields"):
            return self._structure(origin)
        raise cannot_cross(annotation)

    def _annotated(self, inner: Any, notes: Iterable[Any], nested: Callable[[Any], Shape]) -> Shape:
        keywords: Schema = {}
        constraints = []
        for note in notes:
            if isinstance(text := getattr(note, "documentation", note), str):
                keywords["description"] = text
            elif isinstance(note, Mapping):
                keywords |= note
            elif models.is_field(note):
                keywords |= {"description": note.description} if note.description else {}
                constraints += models.constraints_of(note)
            elif models.is_constraint(note):
                constraints.append(note)
            else:
                # It may be a constraint, which nothing here would enforce.
                raise Unsupported(f"Annotated takes a description, a Field or a dict of JSON Schema, not {note!r}")
        parts = (inner, *constraints)
        shape = models.shape_of(Annotated[parts], self._definitions) if constraints else nested(inner)
        # NaN would pass any bound.
        is_bounded = keywords.keys() - {"description"} and not constraints
        return Shape((_finite(shape.schema) if is_bounded else shape.schema) | keywords, shape.convert)

    def _structure(self, kind: Any) -> Shape:
        """A dataclass, a `TypedDict` or a named tuple, which may hold itself."""
        if kind not in self._structures:
            name = str(len(self._definitions))
            defined: list[Shape] = []
            self._definitions[name] = {}
            self._structures[kind] = Shape({"$ref": f"#/$defs/{name}"}, lambda value: defined[0].convert(value))
            defined.append(self._define(kind))
            self._definitions[name] = defined[0].schema
        return self._structures[kind]

    def _define(self, kind: Any) -> Shape:
        hints, defaults = hints_of(kind), {}
        if dataclasses.is_dataclass(kind):
            fields = [field for field in dataclasses.fields(kind) if field.init]
            hints, defaults = {it.name: hints[it.name] for it in fields}, {it.name: it.default for it in fields}
            required = [field.name for field in fields if field.default is field.default_factory is dataclasses.MISSING]
        elif issubclass(kind, tuple):
            hints, defaults = {name: hints.get(name, Any) for name in kind._fields}, kind._field_defaults
            required = [name for name in hints if name not in defaults]
        else:
            required = required_keys(kind, hints)
        shapes = {name: self._with_default(self._shape(it, 0), defaults.get(name, ...)) for name, it in hints.items()}
        make: Callable[..., Any] = kind

        def convert(value: Any) -> Any:
            is_positional = issubclass(kind, tuple) and type(value) in (list, tuple) and len(value) <= len(shapes)
            entries = dict(zip(shapes, value)) if is_positional else _entries(value)
            if not set(required) <= entries.keys() <= shapes.keys():
                raise Mismatch(f"want the fields {', '.join(shapes)}")
            return make(**{name: shapes[name].convert(item) for name, item in entries.items()})

        schemas = {name: shape.schema for name, shape in shapes.items()}
        schema = object_schema(schemas, required) | {"title": kind.__name__}
        if issubclass(kind, tuple):
            sizes = {"minItems": len(required), "maxItems": len(shapes)}
            schema = {"anyOf": [{"type": "array", "prefixItems": [*schemas.values()], **sizes}, schema]}
        return Shape(schema, convert)


def _expect(value: Any, *kinds: type) -> Any:
    if type(value) not in kinds:
        raise Mismatch(f"want {kinds[0].__name__}, but got {type(value).__name__}")
    return value


def _finite(schema: Schema) -> Schema:
    if schema == any_float():
        return {"type": "number"}
    return schema | {"anyOf": [*map(_finite, schema["anyOf"])]} if "anyOf" in schema else schema


def _scalar(kind: type) -> Shape:
    def convert(value: Any) -> Any:
        # JSON Schema takes 2.0 for an integer, and typing takes 2 for a float.
        if (kind, type(value)) == (float, int) or ((kind, type(value)) == (int, float) and value.is_integer()):
            return kind(value)
        return _expect(value, kind)

    return Shape(any_float() if kind is float else scalar_schema(kind), convert)


def _parsed(kind: Any, schema: Schema) -> Shape:
    def convert(value: Any) -> Any:
        try:
            return kind(value)
        except (TypeError, ValueError, ZeroDivisionError):
            raise Mismatch(f"want {kind.__name__}, but got {value!r:.80}") from None

    return Shape(schema, convert)


def _union(annotations: tuple[Any, ...], members: list[Shape]) -> Shape:
    def convert(value: Any) -> Any:
        if type(value) in PLAIN and type(value) in annotations:
            return value
        faults = []
        for member in members:
            try:
                return member.convert(value)
            except Mismatch as fault:
                faults.append(str(fault))
        raise Mismatch("; ".join(faults))

    return Shape({"anyOf": [member.schema for member in members]}, convert)


def _choice(choices: abc.Sequence[Any]) -> Shape:
    values = [choice.value if isinstance(choice, Enum) else choice for choice in choices]
    if any(type(value) not in PLAIN for value in values):
        raise Unsupported(f"the choices {values} are not all strings, numbers or None")

    def convert(given: Any) -> Any:
        for choice, value in zip(choices, values):
            if given == value and isinstance(given, bool) == isinstance(value, bool):
                return choice
        raise Mismatch(f"want one of {values}")

    kinds = {PLAIN[type(value)] for value in values}
    return Shape({"enum": values, **({"type": "integer"} if kinds == {"integer"} else {})}, convert)


def _items(value: Any) -> Any:
    return _expect(value, list, tuple, set, frozenset)


def _array(make: Callable[[Iterable[Any]], Any], item: Shape) -> Shape:
    schema = {"type": "array", "items": item.schema} if item.schema else {"type": "array"}
    return Shape(schema, lambda value: make(map(item.convert, _items(value))))


def _fixed_tuple(items: list[Shape]) -> Shape:
    def convert(value: Any) -> tuple[Any, ...]:
        if len(_expect(value, tuple, list)) != len(items):
            raise Mismatch(f"want {len(items)} items, but got {len(value)}")
        return tuple(shape.convert(item) for shape, item in zip(items, value))

    schemas = [item.schema for item in items]
    return Shape({"type": "array", "prefixItems": schemas, "minItems": len(items), "maxItems": len(items)}, convert)


def _entries(value: Any) -> dict[Any, Any]:
    entries: dict[Any, Any] = vars(value) if isinstance(value, Record) else _expect(value, dict)
    return entries


def _mapping(keys: Shape, values: Shape) -> Shape:
    def convert(value: Any) -> dict[Any, Any]:
        return {convert_key(key): values.convert(item) for key, item in _entries(value).items()}

    def convert_key(key: Any) -> Any:
        is_number = keys.schema.get("type") == "integer" and type(key) is str and key.removeprefix("-").isdecimal()
        return keys.convert(int(key) if is_number else key)

    # With any other keys, the schema sees a tagged object.
    if keys.schema.get("type") == "string" and values.schema:
        return Shape({"type": "object", "additionalProperties": values.schema}, convert)
    return Shape({"type": "object"}, convert)
