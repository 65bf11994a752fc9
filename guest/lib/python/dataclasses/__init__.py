"""Classes whose routine methods are generated from their annotated fields."""

from __future__ import annotations

import sys

from ._field import CLASS_VARIABLE, INIT_VARIABLE, KW_ONLY, MISSING, REAL, Field, FrozenInstanceError, InitVar, field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = [
    "KW_ONLY",
    "MISSING",
    "Field",
    "FrozenInstanceError",
    "InitVar",
    "asdict",
    "astuple",
    "dataclass",
    "field",
    "fields",
    "is_dataclass",
    "make_dataclass",
    "replace",
]

_SCALARS = frozenset([type(None), bool, int, float, complex, str, bytes])


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    from ._build import Options, build

    options = Options(
        init=init,
        repr=repr,
        eq=eq,
        order=order,
        unsafe_hash=unsafe_hash,
        frozen=frozen,
        match_args=match_args,
        kw_only=kw_only,
        slots=slots,
        weakref_slot=weakref_slot,
    )
    return (lambda target: build(target, options)) if cls is None else build(cls, options)


def is_dataclass(obj: object) -> bool:
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    declared = getattr(class_or_instance, "__dataclass_fields__", None)
    if declared is None:
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([one for one in declared.values() if one._field_type is REAL])


def _require_instance(obj: object, function: str) -> None:
    if not hasattr(type(obj), "__dataclass_fields__"):
        raise TypeError(f"{function}() should be called on dataclass instances")


def _export(value: Any, assemble: Callable[[list[tuple[str, Any]]], Any]) -> Any:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if hasattr(kind, "__dataclass_fields__"):
        return assemble([(one.name, _export(getattr(value, one.name), assemble)) for one in fields(kind)])
    if isinstance(value, (list, tuple)):
        items = [_export(item, assemble) for item in value]
        return kind(*items) if hasattr(value, "_fields") else kind(items)
    if isinstance(value, dict):
        entries = {_export(key, assemble): _export(item, assemble) for key, item in value.items()}
        return kind(value.default_factory, entries) if hasattr(value, "default_factory") else kind(entries.items())
    from copy import deepcopy

    return deepcopy(value)


def asdict(obj: Any, *, dict_factory: Any = dict) -> Any:
    _require_instance(obj, "asdict")
    return _export(obj, dict_factory)


def astuple(obj: Any, *, tuple_factory: Any = tuple) -> Any:
    _require_instance(obj, "astuple")
    return _export(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj: Any, /, **changes: Any) -> Any:
    _require_instance(obj, "replace")
    for name, one in obj.__dataclass_fields__.items():
        if one._field_type is CLASS_VARIABLE:
            continue
        if name in changes:
            if not one.init:
                raise TypeError(f"field {name} is declared with init=False, it cannot be specified with replace()")
        elif one._field_type is INIT_VARIABLE and one.default is MISSING:
            raise TypeError(f"InitVar {name!r} must be specified with replace()")
        elif one.init:
            changes[name] = getattr(obj, name)
    return type(obj)(**changes)


def make_dataclass(
    cls_name: str,
    fields: Iterable[Any],
    *,
    bases: tuple[type, ...] = (),
    namespace: dict[str, Any] | None = None,
    module: str | None = None,
    **options: bool,
) -> Any:
    from keyword import iskeyword
    from types import new_class

    annotations: dict[str, Any] = {}
    body = {
        "__module__": module or sys._getframe(1).f_globals.get("__name__"),
        **(namespace or {}),
        "__annotations__": annotations,
    }
    for entry in fields:
        parts: Any = (entry, "typing.Any") if isinstance(entry, str) else entry
        if len(parts) not in (2, 3):
            raise TypeError(f"Invalid field: {entry!r}")
        name = parts[0]
        if not isinstance(name, str) or not name.isidentifier():
            raise TypeError(f"Field names must be valid identifiers: {name!r}")
        if iskeyword(name):
            raise TypeError(f"Field names must not be keywords: {name!r}")
        if name in annotations:
            raise TypeError(f"Field name duplicated: {name!r}")
        annotations[name] = parts[1]
        if len(parts) == 3:
            body[name] = parts[2]
    return dataclass(new_class(cls_name, bases, None, lambda target: target.update(body)), **options)
