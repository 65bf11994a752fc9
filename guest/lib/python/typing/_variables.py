"""Type variables, `NewType`, and the aliases that the `type` statement makes."""

from __future__ import annotations

import sys

from ._forms import BuiltinAlias, Unionable, Unpack, as_tuple, as_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class NoDefaultType:
    def __repr__(self) -> str:
        return "typing.NoDefault"


NoDefault = NoDefaultType()


class _Variable(Unionable):
    __name__: str
    __bound__: Any
    __default__: Any
    __constraints__: tuple[Any, ...]
    _late_bound: Callable[[], Any] | None = None
    _late_default: Callable[[], Any] | None = None

    def __init__(
        self,
        name: str,
        *,
        bound: Any = None,
        default: Any = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        self.__name__ = name
        self.__bound__ = None if bound is None else as_type(bound)
        self.__default__ = default
        self.__covariant__ = covariant
        self.__contravariant__ = contravariant
        self.__infer_variance__ = infer_variance

    def __getattr__(self, name: str) -> Any:
        # What type-parameter syntax declares is evaluated on first use.
        if name == "__default__":
            self.__default__ = self._late_default() if self._late_default else NoDefault
        elif name in ("__bound__", "__constraints__"):
            bound = self._late_bound() if self._late_bound else None
            self.__bound__, self.__constraints__ = (None, bound) if type(bound) is tuple else (bound, ())
        return object.__getattribute__(self, name)

    def has_default(self) -> bool:
        return self._late_default is not None or self.__default__ is not NoDefault

    def __typing_subst__(self, argument: Any) -> Any:
        return as_type(argument)

    def __repr__(self) -> str:
        sign = "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
        return self.__name__ if self.__infer_variance__ else sign + self.__name__


class TypeVar(_Variable):
    __module__ = "typing"

    def __init__(self, name: str, *constraints: Any, **options: Any) -> None:
        super().__init__(name, **options)
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        if constraints and self.__bound__ is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        self.__constraints__ = constraints


class _ParameterPart:
    _suffix = ""

    def __init__(self, origin: ParamSpec) -> None:
        self.__origin__ = origin

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and other.__origin__ is self.__origin__

    def __repr__(self) -> str:
        return self.__origin__.__name__ + self._suffix


class ParamSpecArgs(_ParameterPart):
    _suffix = ".args"


class ParamSpecKwargs(_ParameterPart):
    _suffix = ".kwargs"


class ParamSpec(_Variable):
    __module__ = "typing"
    args = property(ParamSpecArgs)
    kwargs = property(ParamSpecKwargs)


class TypeVarTuple(_Variable):
    __module__ = "typing"

    def __iter__(self) -> Iterator[Any]:
        yield Unpack[self]

    def __repr__(self) -> str:
        return self.__name__


def declared_parameter(kind: int, name: str, bound: Callable[[], Any] | None, default: Callable[[], Any] | None) -> Any:
    variable = (TypeVar, ParamSpec, TypeVarTuple)[kind](name, infer_variance=True)
    for attribute in ("__bound__", "__constraints__", "__default__"):
        vars(variable).pop(attribute, None)
    variable._late_bound, variable._late_default = bound, default
    return variable


def spread(parameters: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple([Unpack[one] if isinstance(one, TypeVarTuple) else one for one in parameters])


class TypeAliasType(Unionable):
    __module__ = "typing"
    _late_value: Callable[[], Any]

    def __init__(self, name: str, value: Any, *, type_params: tuple[Any, ...] = ()) -> None:
        vars(self).update(
            __name__=name, __value__=value, __type_params__=type_params, __parameters__=spread(type_params)
        )

    def __getattr__(self, name: str) -> Any:
        if name == "__value__":
            vars(self)[name] = self._late_value()
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("readonly attribute")

    def __getitem__(self, arguments: Any) -> Any:
        if not self.__type_params__:
            raise TypeError("Only generic type aliases are subscriptable")
        return BuiltinAlias(self, as_tuple(arguments))

    def __repr__(self) -> str:
        return self.__name__


def declared_alias(
    name: str, parameters: tuple[Any, ...], value: Callable[[], Any], module: str | None
) -> TypeAliasType:
    alias = TypeAliasType(name, None, type_params=parameters or ())
    del vars(alias)["__value__"]
    vars(alias).update(_late_value=value, __module__=module)
    return alias


class NewType(Unionable):
    __module__ = "typing"

    def __init__(self, name: str, tp: Any) -> None:
        self.__name__ = self.__qualname__ = name
        self.__supertype__ = tp
        self.__module__ = sys._getframe(1).f_globals.get("__name__", "__main__")

    def __call__(self, value: Any, /) -> Any:
        return value

    def __mro_entries__(self, bases: Any) -> Any:
        raise TypeError("Cannot subclass an instance of NewType.")

    def __repr__(self) -> str:
        return f"{self.__module__}.{self.__name__}"


AnyStr = TypeVar("AnyStr", bytes, str)
