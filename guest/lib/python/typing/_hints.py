"""Taking hints apart, and evaluating those written as strings."""

from __future__ import annotations

import sys

from ._classes import CallableAlias
from ._forms import (
    Alias,
    Annotated,
    AnnotatedAlias,
    BuiltinAlias,
    BuiltinUnion,
    ForwardRef,
    Literal,
    NotRequired,
    ReadOnly,
    Required,
    StandIn,
    as_type,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def get_origin(tp: Any) -> Any:
    if isinstance(tp, AnnotatedAlias):
        return Annotated
    if isinstance(tp, (StandIn, BuiltinAlias)) or type(tp).__name__ in ("ParamSpecArgs", "ParamSpecKwargs"):
        return tp.__origin__
    return BuiltinUnion if isinstance(tp, BuiltinUnion) else None


def get_args(tp: Any) -> tuple[Any, ...]:
    if isinstance(tp, AnnotatedAlias):
        return (tp.__origin__, *tp.__metadata__)
    if isinstance(tp, CallableAlias):
        return tp.parts()
    return tp.__args__ if isinstance(tp, (Alias, BuiltinAlias, BuiltinUnion)) else ()


def _resolve(hint: Any, scopes: tuple[Any, Any], extras: bool, pending: tuple[str, ...] = ()) -> Any:
    if isinstance(hint, str):
        hint = ForwardRef(hint)
    if isinstance(hint, ForwardRef):
        source = hint.__forward_arg__
        if source in pending:
            return hint
        value = eval(f"({source},)[0]" if source.startswith("*") else source, *scopes)
        return _resolve(as_type(value), scopes, extras, (*pending, source))
    if not isinstance(hint, (Alias, BuiltinAlias, BuiltinUnion)) or get_origin(hint) is Literal:
        return hint
    arguments = tuple([_resolve(argument, scopes, extras, pending) for argument in hint.__args__])
    if not extras and get_origin(hint) in (Annotated, Required, NotRequired, ReadOnly):
        return arguments[0]
    if arguments == hint.__args__:
        return hint
    if isinstance(hint, Alias):
        return hint.copy_with(arguments)
    if isinstance(hint, BuiltinAlias):
        return BuiltinAlias(hint.__origin__, arguments)
    union = arguments[0]
    for member in arguments[1:]:
        union |= member
    return union


def _resolve_all(owner: Any, annotations: Any, globalns: Any, localns: Any, extras: bool) -> dict[str, Any]:
    parameters = {variable.__name__: variable for variable in getattr(owner, "__type_params__", ())}
    scopes = (globalns, {**parameters, **localns})
    return {name: _resolve(as_type(hint), scopes, extras) for name, hint in annotations.items()}


def get_type_hints(obj: Any, globalns: Any = None, localns: Any = None, include_extras: bool = False) -> dict[str, Any]:
    if getattr(obj, "__no_type_check__", False):
        return {}
    if isinstance(obj, type):
        hints: dict[str, Any] = {}
        for base in obj.__mro__[::-1]:
            annotations = vars(base).get("__annotations__")
            if isinstance(annotations, dict):
                module = getattr(sys.modules.get(base.__module__), "__dict__", {}) if globalns is None else globalns
                # A field named like its type, as in `date: date = None`, must not hide that type.
                own = {
                    name: value for name, value in vars(base).items() if name not in module and name not in annotations
                }
                hints |= _resolve_all(base, annotations, module, own if localns is None else localns, include_extras)
        return hints
    is_module = isinstance(obj, type(sys))
    annotations = getattr(obj, "__annotations__", None)
    if annotations is None:
        if is_module or callable(obj):
            return {}
        raise TypeError(f"{obj!r} is not a module, class, method, or function.")
    if globalns is None:
        inner = obj
        while hasattr(inner, "__wrapped__"):
            inner = inner.__wrapped__
        globalns = vars(obj) if is_module else getattr(inner, "__globals__", {})
    return _resolve_all(obj, annotations, globalns, localns or {}, include_extras)
