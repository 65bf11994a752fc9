"""Subscripted types, and the special forms such as `Union` and `Literal` that make them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any as Hint

NoneType = type(None)
BuiltinAlias: Hint = type(list[int])
BuiltinUnion: Hint = type(int | str)


def show(hint: Hint) -> str:
    if isinstance(hint, type):
        return hint.__qualname__ if hint.__module__ == "builtins" else f"{hint.__module__}.{hint.__qualname__}"
    if type(hint) in (tuple, list):
        return f"[{', '.join(map(show, hint))}]"
    if type(hint) is type(show):
        return hint.__name__
    return "..." if hint is ... else repr(hint)


def as_type(hint: Hint) -> Hint:
    if hint is None:
        return NoneType
    return ForwardRef(hint) if isinstance(hint, str) else hint


def as_tuple(arguments: Hint) -> tuple[Hint, ...]:
    return arguments if type(arguments) is tuple else (arguments,)


def variables_in(hints: Iterable[Hint]) -> tuple[Hint, ...]:
    found: list[Hint] = []
    for hint in hints:
        if isinstance(hint, type):
            continue
        if type(hint) is tuple:
            found += variables_in(hint)
        elif hasattr(hint, "__typing_subst__"):
            found.append(hint)
        else:
            found += getattr(hint, "__parameters__", ())
    return tuple(dict.fromkeys(found))


def bind_variables(owner: Hint, variables: tuple[Hint, ...], arguments: Hint) -> dict[Hint, list[Hint]]:
    """The arguments that each variable stands for: one, except for a `TypeVarTuple`."""
    if not variables:
        raise TypeError(f"{owner} is not a generic class")
    given = [tuple(hint) if type(hint) is list else as_type(hint) for hint in as_tuple(arguments)]
    kinds = [type(variable).__name__ for variable in variables]
    if kinds == ["ParamSpec"] and not (given and is_parameter_list(given[0])):
        given = [tuple(given)]
    groups = [[hint] for hint in given]
    if "TypeVarTuple" in kinds and len(given) >= len(kinds) - 1:
        start = kinds.index("TypeVarTuple")
        stop = start + len(given) - len(kinds) + 1
        groups[start:stop] = [given[start:stop]]
    for variable in variables[len(groups) :]:
        if not variable.has_default():
            needed = sum(not variable.has_default() for variable in variables)
            raise TypeError(f"Too few arguments for {owner}; actual {len(given)}, expected at least {needed}")
        groups.append([variable.__default__])
    if len(groups) > len(variables):
        raise TypeError(f"Too many arguments for {owner}; actual {len(given)}, expected {len(variables)}")
    return dict(zip(variables, groups))


def is_parameter_list(hint: Hint) -> bool:
    return (
        hint is ...
        or type(hint) is tuple
        or type(hint).__name__ == "ParamSpec"
        or getattr(hint, "__origin__", None) is Concatenate
    )


def _substitute(hints: Iterable[Hint], bound: dict[Hint, list[Hint]]) -> tuple[Hint, ...]:
    result: list[Hint] = []
    for hint in hints:
        variables = variables_in([hint])
        if not variables:
            result.append(hint)
        elif type(hint) is tuple:
            result.append(_substitute(hint, bound))
        elif hint is variables[0] or hint == Unpack[variables[0]]:
            result += bound[variables[0]]
        else:
            result.append(hint[_substitute(variables, bound)])
    return tuple(result)


def substituted_arguments(alias: Hint, arguments: Hint) -> tuple[Hint, ...]:
    """The `__args__` of `alias[arguments]`. The interpreter calls this for `list[T]` and its kind."""
    return _substitute(alias.__args__, bind_variables(alias, alias.__parameters__, arguments))


class Unionable:
    __slots__ = ()

    def __or__(self, other: Hint) -> Hint:
        return _union((self, other))

    def __ror__(self, other: Hint) -> Hint:
        return _union((other, self))

    def __copy__(self) -> Hint:
        return self

    def __deepcopy__(self, memo: object) -> Hint:
        return self


class ForwardRef(Unionable):
    __module__ = "typing"

    def __init__(
        self, arg: str, is_argument: bool = True, module: str | None = None, *, is_class: bool = False
    ) -> None:
        if not isinstance(arg, str):
            raise TypeError(f"Forward reference must be a string -- got {arg!r}")
        self.__forward_arg__ = arg
        self.__forward_module__ = module

    def __eq__(self, other: object) -> bool:
        return self.__forward_arg__ == other.__forward_arg__ if isinstance(other, ForwardRef) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.__forward_arg__)

    def __repr__(self) -> str:
        module = "" if self.__forward_module__ is None else f", module={self.__forward_module__!r}"
        return f"ForwardRef({self.__forward_arg__!r}{module})"


class StandIn(Unionable):
    """Something that takes the place of the class in its `__origin__`."""

    __origin__: Hint
    _label: str
    __module__ = "typing"

    def __getattr__(self, name: str) -> Hint:
        if name in ("__name__", "__qualname__"):
            return self._label.rpartition(".")[2]
        if name.startswith("__") or name == "_label":
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __call__(self, *args: Hint, **kwargs: Hint) -> Hint:
        if self.__origin__ in (list, dict, set, frozenset, tuple, type):
            raise TypeError(f"Type {self.__name__} cannot be instantiated; use {self.__origin__.__name__}() instead")
        instance = self.__origin__(*args, **kwargs)
        try:
            instance.__orig_class__ = self
        except Exception:
            pass
        return instance

    def __mro_entries__(self, bases: tuple[Hint, ...]) -> tuple[type, ...]:
        from ._generic import bases_for

        return bases_for(self, bases)

    def __instancecheck__(self, instance: object) -> bool:
        return self.__subclasscheck__(type(instance))

    def __subclasscheck__(self, cls: type) -> bool:
        raise TypeError("Subscripted generics cannot be used with class and instance checks")


class _GenericAlias(StandIn):
    __module__ = "typing"

    def __init__(self, origin: Hint, arguments: tuple[Hint, ...], label: str) -> None:
        self.__origin__ = origin
        self.__args__ = arguments
        self._label = label

    @property
    def __parameters__(self) -> tuple[Hint, ...]:
        return variables_in(self.__args__)

    def copy_with(self, arguments: tuple[Hint, ...]) -> Hint:
        return type(self)(self.__origin__, arguments, self._label)

    def __getitem__(self, arguments: Hint) -> Hint:
        return self.copy_with(substituted_arguments(self, arguments))

    def __iter__(self) -> Iterator[Hint]:
        yield Unpack[self]

    def _identity(self) -> Hint:
        return self.__origin__, self.__args__

    def __eq__(self, other: Hint) -> bool:
        return self._identity() == other._identity() if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"{self._label}[{', '.join(map(show, self.__args__)) or '()'}]"


Alias = _GenericAlias


class _UnionAlias(Alias):
    __module__ = "typing"

    def copy_with(self, arguments: tuple[Hint, ...]) -> Hint:
        return _union(arguments)

    def __eq__(self, other: Hint) -> bool:
        if not isinstance(other, (_UnionAlias, BuiltinUnion)):
            return NotImplemented
        return len(self.__args__) == len(other.__args__) and all(member in other.__args__ for member in self.__args__)

    def __hash__(self) -> int:
        return hash(frozenset(self.__args__))

    def __instancecheck__(self, instance: object) -> bool:
        return any(isinstance(instance, member) for member in self.__args__)

    def __subclasscheck__(self, cls: type) -> bool:
        return any(issubclass(cls, member) for member in self.__args__)

    def __repr__(self) -> str:
        if self._label == "typing.Optional":
            return f"typing.Optional[{show(self.__args__[self.__args__[0] is NoneType])}]"
        return super().__repr__()


class _LiteralAlias(Alias):
    __module__ = "typing"

    def _identity(self) -> Hint:
        return frozenset([(type(value), value) for value in self.__args__])


class AnnotatedAlias(Alias):
    __module__ = "typing"

    def __init__(self, hint: Hint, metadata: tuple[Hint, ...]) -> None:
        if isinstance(hint, AnnotatedAlias):
            hint, metadata = hint.__origin__, hint.__metadata__ + metadata
        super().__init__(hint, (hint,), "typing.Annotated")
        self.__metadata__: tuple[Hint, ...] = metadata

    def copy_with(self, arguments: tuple[Hint, ...]) -> Hint:
        return AnnotatedAlias(arguments[0], self.__metadata__)

    def _identity(self) -> Hint:
        return self.__origin__, self.__metadata__

    def __call__(self, *args: Hint, **kwargs: Hint) -> Hint:
        return self.__origin__(*args, **kwargs)

    def __mro_entries__(self, bases: tuple[Hint, ...]) -> tuple[type, ...]:
        return (self.__origin__,)

    def __repr__(self) -> str:
        return f"typing.Annotated[{show(self.__origin__)}, {', '.join(map(repr, self.__metadata__))}]"


class _SpecialForm(Unionable):
    __module__ = "typing"

    def __init__(self, name: str, subscript: Callable[[Hint, Hint], Hint] | None = None) -> None:
        self.__name__ = name
        self._subscript = subscript

    def __repr__(self) -> str:
        return "typing." + self.__name__

    def __getitem__(self, arguments: Hint) -> Hint:
        if self._subscript is None:
            raise TypeError(f"{self} is not subscriptable")
        return self._subscript(self, arguments)

    def __call__(self, *args: Hint, **kwargs: Hint) -> Hint:
        raise TypeError(f"Cannot instantiate {self}")

    def __mro_entries__(self, bases: Hint) -> Hint:
        raise TypeError(f"Cannot subclass {self}")

    def __instancecheck__(self, instance: object) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")

    def __subclasscheck__(self, cls: type) -> bool:
        raise TypeError(f"{self} cannot be used with issubclass()")

    __iter__ = None


def _union(hints: tuple[Hint, ...]) -> Hint:
    members: list[Hint] = []
    for hint in hints:
        for member in hint.__args__ if isinstance(hint, (_UnionAlias, BuiltinUnion)) else (as_type(hint),):
            if member not in members:
                members.append(member)
    if not members:
        raise TypeError("Cannot take a Union of no types.")
    if len(members) == 1:
        return members[0]
    optional = len(members) == 2 and NoneType in members
    return _UnionAlias(Union, tuple(members), "typing.Optional" if optional else "typing.Union")


def _optional(form: Hint, hint: Hint) -> Hint:
    if type(hint) is tuple:
        raise TypeError(f"{form} requires a single type. Got {hint!r}.")
    return _union((hint, NoneType))


def _literal(form: Hint, arguments: Hint) -> Hint:
    typed: list[tuple[type, Hint]] = []
    for argument in as_tuple(arguments):
        for value in argument.__args__ if isinstance(argument, _LiteralAlias) else (argument,):
            if (type(value), value) not in typed:
                typed.append((type(value), value))
    return _LiteralAlias(form, tuple([value for _, value in typed]), repr(form))


def _annotated(form: Hint, arguments: Hint) -> Hint:
    if len(as_tuple(arguments)) < 2:
        raise TypeError("Annotated[...] should be used with at least two arguments (a type and an annotation).")
    return AnnotatedAlias(as_type(arguments[0]), arguments[1:])


def _single(form: Hint, hint: Hint) -> Hint:
    if type(hint) is tuple:
        raise TypeError(f"{form} accepts only single type. Got {hint!r}.")
    return Alias(form, (as_type(hint),), repr(form))


def _concatenate(form: Hint, arguments: Hint) -> Hint:
    return Alias(form, tuple(map(as_type, as_tuple(arguments))), repr(form))


Union = _SpecialForm("Union", lambda form, arguments: _union(as_tuple(arguments)))
Optional = _SpecialForm("Optional", _optional)
Literal = _SpecialForm("Literal", _literal)
Annotated = _SpecialForm("Annotated", _annotated)
Concatenate = _SpecialForm("Concatenate", _concatenate)
ClassVar = _SpecialForm("ClassVar", _single)
Final = _SpecialForm("Final", _single)
Required = _SpecialForm("Required", _single)
NotRequired = _SpecialForm("NotRequired", _single)
ReadOnly = _SpecialForm("ReadOnly", _single)
TypeGuard = _SpecialForm("TypeGuard", _single)
TypeIs = _SpecialForm("TypeIs", _single)
Unpack = _SpecialForm("Unpack", _single)
LiteralString = _SpecialForm("LiteralString")
Never = _SpecialForm("Never")
NoReturn = _SpecialForm("NoReturn")
Self = _SpecialForm("Self")
TypeAlias = _SpecialForm("TypeAlias")


class _AnyMeta(type):
    def __instancecheck__(cls, instance: object) -> bool:
        if cls is Any:
            raise TypeError("typing.Any cannot be used with isinstance()")
        return cls in type(instance).__mro__

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else type.__repr__(cls)


class Any(metaclass=_AnyMeta):
    __module__ = "typing"

    def __new__(cls, *args: Hint, **kwargs: Hint) -> Hint:
        if cls is Any:
            raise TypeError("Any cannot be instantiated")
        return object.__new__(cls)
