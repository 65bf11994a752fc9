"""The parameters of a callable, and the binding of arguments to them."""

from __future__ import annotations

from _functools import partial
from enum import IntEnum
from types import FunctionType, MappingProxyType, MethodType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_VARARGS, _VARKEYWORDS = 0x4, 0x8


class _empty:
    __module__ = "inspect"


class _ParameterKind(IntEnum):
    POSITIONAL_ONLY = 0
    POSITIONAL_OR_KEYWORD = 1
    VAR_POSITIONAL = 2
    KEYWORD_ONLY = 3
    VAR_KEYWORD = 4

    def __str__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(self.name, spec)

    @property
    def description(self) -> str:
        return ("positional-only", "positional or keyword", "variadic positional", "keyword-only", "variadic keyword")[
            self
        ]


_ONLY_POSITION, _EITHER, _STAR, _ONLY_KEYWORD, _DOUBLE_STAR = _ParameterKind


def _annotation_text(hint: Any) -> str:
    if getattr(hint, "__module__", None) == "typing":
        return repr(hint).replace("typing.", "")
    if isinstance(hint, type):
        return hint.__qualname__ if hint.__module__ == "builtins" else f"{hint.__module__}.{hint.__qualname__}"
    return repr(hint)


class Parameter:
    __module__ = "inspect"
    empty = _empty
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = _ParameterKind

    def __init__(self, name: str, kind: int, *, default: Any = _empty, annotation: Any = _empty) -> None:
        if not name.isidentifier():
            raise ValueError(f"{name!r} is not a valid parameter name")
        self.name, self.kind, self.default, self.annotation = name, _ParameterKind(kind), default, annotation

    def replace(self, **changes: Any) -> Parameter:
        return type(self)(**vars(self) | changes)

    __replace__ = replace

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Parameter) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.name, self.kind))

    def __str__(self) -> str:
        text = {_STAR: "*", _DOUBLE_STAR: "**"}.get(self.kind, "") + self.name
        if self.annotation is not _empty:
            text += ": " + _annotation_text(self.annotation)
        if self.default is not _empty:
            text += ("=" if self.annotation is _empty else " = ") + repr(self.default)
        return text

    def __repr__(self) -> str:
        return f'<Parameter "{self}">'


class BoundArguments:
    __module__ = "inspect"

    def __init__(self, signature: Signature, arguments: dict[str, Any]) -> None:
        self.signature = signature
        self.arguments = arguments

    def _split(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        gap = False
        for name, parameter in self.signature.parameters.items():
            if name not in self.arguments:
                gap = True
            elif parameter.kind is _DOUBLE_STAR:
                kwargs.update(self.arguments[name])
            elif gap or parameter.kind is _ONLY_KEYWORD:
                kwargs[name] = self.arguments[name]
            else:
                args += self.arguments[name] if parameter.kind is _STAR else [self.arguments[name]]
        return tuple(args), kwargs

    args = property(lambda self: self._split()[0])
    kwargs = property(lambda self: self._split()[1])

    def apply_defaults(self) -> None:
        nothing: dict[_ParameterKind, Any] = {_STAR: (), _DOUBLE_STAR: {}}
        filled = {
            name: self.arguments.get(name, nothing.get(one.kind, one.default))
            for name, one in self.signature.parameters.items()
        }
        self.arguments = {
            name: value for name, value in filled.items() if value is not _empty or name in self.arguments
        }

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, BoundArguments) else NotImplemented

    def __repr__(self) -> str:
        return f"<BoundArguments ({', '.join([f'{name}={value!r}' for name, value in self.arguments.items()])})>"


class Signature:
    __module__ = "inspect"
    empty = _empty

    def __init__(self, parameters: Iterable[Parameter] | None = None, *, return_annotation: Any = _empty) -> None:
        self.parameters = MappingProxyType({parameter.name: parameter for parameter in parameters or ()})
        self.return_annotation = return_annotation

    @staticmethod
    def from_callable(obj: Any, **options: Any) -> Signature:
        return signature(obj, **options)

    def replace(self, **changes: Any) -> Signature:
        return type(self)(
            **{"parameters": self.parameters.values(), "return_annotation": self.return_annotation, **changes}
        )

    __replace__ = replace

    def _bind(self, args: tuple[Any, ...], kwargs: dict[str, Any], complete: bool) -> BoundArguments:
        bound: dict[str, Any] = {}
        count = len(args)
        for position, (name, parameter) in enumerate(self.parameters.items()):
            kind = parameter.kind
            if kind is _STAR:
                if args:
                    bound[name], args = args, ()
            elif args:
                if kind > _STAR:
                    break
                if kind is _EITHER and name in kwargs:
                    raise TypeError(f"multiple values for argument {name!r}")
                bound[name], args = args[0], args[1:]
            elif kind is _DOUBLE_STAR:
                if kwargs:
                    bound[name], kwargs = kwargs, {}
            elif name in kwargs and kind is not _ONLY_POSITION:
                bound[name] = kwargs.pop(name)
            elif complete and parameter.default is _empty:
                which = f"{kind.description} " if name in kwargs or kind is _ONLY_KEYWORD and position == count else ""
                raise TypeError(f"missing a required {which}argument: {name!r}")
        if args:
            raise TypeError("too many positional arguments")
        if kwargs:
            raise TypeError(f"got an unexpected keyword argument {next(iter(kwargs))!r}")
        return BoundArguments(self, bound)

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(args, kwargs, True)

    def bind_partial(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(args, kwargs, False)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Signature):
            return NotImplemented
        return [*self.parameters.values(), self.return_annotation] == [
            *other.parameters.values(),
            other.return_annotation,
        ]

    def __hash__(self) -> int:
        return hash(tuple(self.parameters))

    def __str__(self) -> str:
        parts = [str(parameter) for parameter in self.parameters.values()]
        kinds = [parameter.kind for parameter in self.parameters.values()]
        if _ONLY_KEYWORD in kinds and _STAR not in kinds:
            parts.insert(kinds.index(_ONLY_KEYWORD), "*")
        if _ONLY_POSITION in kinds:
            parts.insert(kinds.count(_ONLY_POSITION), "/")
        result = "" if self.return_annotation is _empty else " -> " + _annotation_text(self.return_annotation)
        return f"({', '.join(parts)}){result}"

    def __repr__(self) -> str:
        return f"<Signature {self}>"


def unwrap(func: Any, *, stop: Any = None) -> Any:
    seen = [func]
    while not isinstance(func, type) and hasattr(func, "__wrapped__") and not (stop and stop(func)):
        func = func.__wrapped__
        if any(func is earlier for earlier in seen):
            raise ValueError(f"wrapper loop when unwrapping {seen[0]!r}")
        seen.append(func)
    return func


def _of_function(function: Any, eval_str: bool) -> Signature:
    from . import get_annotations

    code = function.__code__
    hints = get_annotations(function, eval_str=eval_str)
    kinds = [_ONLY_POSITION] * code.co_posonlyargcount + [_EITHER] * (code.co_argcount - code.co_posonlyargcount)
    kinds += [_ONLY_KEYWORD] * code.co_kwonlyargcount
    kinds += [kind for kind, flag in ((_STAR, _VARARGS), (_DOUBLE_STAR, _VARKEYWORDS)) if code.co_flags & flag]
    defaults = dict(zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1]))
    defaults.update(function.__kwdefaults__ or {})
    parameters = [
        Parameter(name, kind, default=defaults.get(name, _empty), annotation=hints.get(name, _empty))
        for name, kind in zip(code.co_varnames, kinds)
    ]
    return Signature(sorted(parameters, key=lambda one: one.kind), return_annotation=hints.get("return", _empty))


def _after_supplying(whole: Signature, args: tuple[Any, ...], keywords: dict[str, Any]) -> Signature:
    supplied = whole.bind_partial(*args, **keywords).arguments
    remaining = []
    by_name_only = False
    for name, parameter in whole.parameters.items():
        if parameter.kind in (_EITHER, _ONLY_KEYWORD) and name in keywords:
            by_name_only = by_name_only or parameter.kind is _EITHER
            remaining.append(parameter.replace(kind=_ONLY_KEYWORD, default=keywords[name]))
        elif parameter.kind < _STAR:
            if name not in supplied:
                remaining.append(parameter.replace(kind=_ONLY_KEYWORD) if by_name_only else parameter)
        elif parameter.kind is not _STAR or not by_name_only:
            remaining.append(parameter)
    return whole.replace(parameters=remaining)


def _constructor(cls: type) -> Any:
    if isinstance(type(cls).__call__, FunctionType):
        return type(cls).__call__
    for base in cls.__mro__[:-1]:
        for name in ("__new__", "__init__"):
            if name in vars(base) and isinstance(getattr(base, name), FunctionType):
                return getattr(base, name)
    return (
        (lambda self: None)
        if all(getattr(cls, name) is getattr(object, name) for name in ("__new__", "__init__"))
        else None
    )


def signature(obj: Any, *, follow_wrapped: bool = True, eval_str: bool = False) -> Signature:
    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if follow_wrapped:
        obj = unwrap(obj, stop=lambda layer: hasattr(layer, "__signature__") or isinstance(layer, MethodType))
    args: tuple[Any, ...] = (None,)
    keywords: dict[str, Any] = {}
    inner: Any
    if isinstance(obj, MethodType):
        inner = obj.__func__
    elif isinstance(getattr(obj, "__signature__", None), Signature):
        return obj.__signature__
    elif isinstance(obj, FunctionType):
        return _of_function(obj, eval_str)
    elif isinstance(obj, partial):
        inner, args, keywords = obj.func, obj.args, obj.keywords
    else:
        inner = _constructor(obj) if isinstance(obj, type) else getattr(type(obj), "__call__", None)
        if not isinstance(inner, FunctionType):
            raise ValueError(f"no signature found for builtin {'type ' if isinstance(obj, type) else ''}{obj!r}")
    return _after_supplying(signature(inner, follow_wrapped=follow_wrapped, eval_str=eval_str), args, keywords)
