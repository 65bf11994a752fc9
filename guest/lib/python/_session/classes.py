"""Saving the session's own classes: an empty class, then its attributes, then what a decorator had generated."""

from __future__ import annotations

import dataclasses
import enum
import functools
import typing

from . import names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .saving import Saver

# They decide what kind of class it is.
_AT_CREATION = ("__module__", "__qualname__", "__slots__", "__orig_bases__")
_MADE_AT_CREATION = ("__dict__", "__weakref__", "__parameters__", "__dataclass_fields__", "__dataclass_params__")
_DATACLASS_OPTIONS = ("init", "repr", "eq", "order", "unsafe_hash", "frozen")
_FIELD_OPTIONS = ("default", "default_factory", "init", "repr", "hash", "compare", "kw_only")
_COMPARISONS = ("__lt__", "__le__", "__gt__", "__ge__")


class _Slotted:
    __slots__ = ("slot",)


SLOT = type(vars(_Slotted)["slot"])


def save(saver: Saver, cls: Any) -> Any:
    own = dict(vars(cls))
    if typing.is_typeddict(cls):
        reference = saver.call(cls, typing.TypedDict, (cls.__name__, cls.__annotations__), {"total": cls.__total__})
        for name in ("__module__", "__required_keys__", "__optional_keys__"):
            saver.fill(reference, "class attribute", name, getattr(cls, name))
        return reference
    is_enum, is_named_tuple = isinstance(cls, enum.EnumMeta), cls.__bases__[:1] == (tuple,) and "_field_defaults" in own
    creation = {name: own[name] for name in _AT_CREATION if name in own} | {"__qualname__": cls.__qualname__}
    skipped = {*_AT_CREATION, *_MADE_AT_CREATION}
    if is_named_tuple:
        reference = saver.create(cls, "namedtuple", cls.__name__, cls._fields, [*cls._field_defaults.values()])
        skipped = {"__slots__", "__orig_bases__", "_fields", "_field_defaults", *cls._fields, *_MADE_AT_CREATION}
    elif is_enum:
        reference = _save_enum(saver, cls, creation)
        skipped |= {*cls.__members__}
    elif names.is_own_class(type(cls)) or type(cls).__module__ in ("builtins", "abc", "typing"):
        reference = saver.create(cls, "class", type(cls), cls.__name__, cls.__bases__, creation)
    else:
        raise TypeError
    is_dataclass = "__dataclass_params__" in own
    has_generated = is_enum or is_named_tuple or is_dataclass or own.get("_is_protocol") is not None
    is_ordered = False
    for name, value in own.items():
        if name in skipped or name.startswith("_abc_") or type(value) is SLOT:
            continue
        if name[0] == "_" and (has_generated or name in _COMPARISONS) and not names.is_written_out(value):
            is_ordered |= name in _COMPARISONS and not (is_dataclass and cls.__dataclass_params__.order)
            is_data = not callable(value) and not hasattr(type(value), "__get__")
            if not is_data or (is_enum and (name[-1] == "_" and name != "__doc__" or name.startswith("_member"))):
                continue
        saver.fill(reference, "class attribute", name, value)
    if is_dataclass:
        options = {name: getattr(cls.__dataclass_params__, name) for name in _DATACLASS_OPTIONS}
        fields = cls.__dataclass_fields__
        declared = {name: _field(fields[name]) for name in own.get("__annotations__", ()) if name in fields}
        saver.fill(reference, "dataclass", options, declared)
    if is_ordered:
        saver.fill(reference, "apply", functools.total_ordering)
    if is_enum:
        _save_members(saver, cls)
    return reference


def _field(field: Any) -> tuple[str, dict[str, Any]]:
    options = {name: getattr(field, name) for name in _FIELD_OPTIONS}
    role = str(getattr(field._field_type, "name", field._field_type)).upper()
    kind = "class" if "CLASS" in role else "init" if "INIT" in role else "field"
    options = {name: value for name, value in options.items() if value is not dataclasses.MISSING}
    return kind, options | {"metadata": dict(field.metadata)}


def _save_enum(saver: Saver, cls: Any, creation: dict[str, Any]) -> Any:
    kind, values = cls._member_type_, {name: member._value_ for name, member in cls.__members__.items()}
    if kind is not object and any(member != member._value_ for member in cls.__members__.values()):
        raise TypeError
    return saver.create(cls, "enum", type(cls), cls.__name__, cls.__bases__, creation, values)


def _save_members(saver: Saver, cls: Any) -> None:
    for member in cls.__members__.values():
        added = {name: value for name, value in vars(member).items() if not name[0] == name[-1] == "_"}
        added = {name: value for name, value in added.items() if name not in ("name", "value")}
        if added:
            saver.fill(saver.refer(member), "attributes", *[part for pair in added.items() for part in pair])
