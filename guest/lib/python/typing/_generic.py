"""`Generic` and `Protocol`, the bases of a program's own generic and structural classes."""

from __future__ import annotations

from abc import ABCMeta

from ._forms import Alias, StandIn, Unpack, as_tuple, bind_variables, show, variables_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BOOKKEEPING = frozenset(
    "__abstractmethods__ __annotations__ __class_getitem__ __dict__ __doc__ __firstlineno__ __init__ __match_args__ "
    "__module__ __new__ __orig_bases__ __parameters__ __protocol_attrs__ __qualname__ __slots__ __static_attributes__ "
    "__subclasshook__ __type_params__ __weakref__ _abc_verdicts _abc_virtual _is_protocol _is_runtime_protocol".split()
)


def _declares_variables(base: Any) -> bool:
    return isinstance(base, Alias) and base.__origin__ in (Generic, Protocol)


def bases_for(alias: StandIn, bases: tuple[Any, ...]) -> tuple[type, ...]:
    """What takes the place of `alias` among the bases of a class."""
    origin = alias.__origin__
    if not isinstance(origin, type):
        raise TypeError(f"Cannot subclass {alias!r}")
    later = bases[[base is alias for base in bases].index(True) + 1 :]
    generic_follows = any(
        isinstance(base, StandIn) or isinstance(base, type) and issubclass(base, Generic) for base in later
    )
    if origin is Generic:
        return () if generic_follows or Protocol in bases else (Generic,)
    own = () if origin in bases else (origin,)
    return own if generic_follows or issubclass(origin, Generic) else (*own, Generic)


def _class_variables(bases: tuple[Any, ...]) -> tuple[Any, ...]:
    used = variables_in(bases)
    declarations = [base for base in bases if _declares_variables(base) and base.__origin__ is Generic]
    if len(declarations) > 1:
        raise TypeError("Cannot inherit from Generic[...] multiple times.")
    if not declarations:
        return used
    declared = declarations[0].__parameters__
    if missing := [variable for variable in used if variable not in declared]:
        raise TypeError(f"Some type variables ({show(missing)[1:-1]}) are not listed in Generic{show(declared)}")
    return declared


class Generic:
    __module__ = "typing"
    __slots__ = ()
    __parameters__: tuple[Any, ...]

    def __class_getitem__(cls, arguments: Any) -> Alias:
        if cls is not Generic and cls is not Protocol:
            bound = bind_variables(cls, cls.__parameters__, arguments)
            return Alias(cls, tuple([hint for hints in bound.values() for hint in hints]), show(cls))
        arguments = as_tuple(arguments)
        for argument in arguments:
            if not hasattr(argument, "__typing_subst__") and getattr(argument, "__origin__", None) is not Unpack:
                raise TypeError(
                    f"Parameters to {cls.__name__}[...] must all be type variables "
                    "or parameter specification variables."
                )
        if len(set(arguments)) < len(arguments):
            raise TypeError(f"Parameters to {cls.__name__}[...] must all be unique")
        return Alias(cls, arguments, show(cls))

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls.__parameters__ = _class_variables(cls.__dict__.get("__orig_bases__", ()))


def _defined_by(cls: type, name: str, as_method: bool) -> bool:
    for base in cls.__mro__:
        if name in base.__dict__:
            return base.__dict__[name] is not None or not as_method
    return False


class _ProtocolMeta(ABCMeta):
    __module__ = "typing"
    __protocol_attrs__: set[str]
    _is_protocol: bool
    _is_runtime_protocol: bool

    def _require_runtime(cls) -> None:
        if not cls._is_runtime_protocol:
            raise TypeError("Instance and class checks can only be used with @runtime_checkable protocols")

    def __instancecheck__(cls, instance: Any) -> bool:
        kind = type(instance)
        if cls in kind.__mro__:
            return True
        if not cls._is_protocol or cls is Protocol:
            return ABCMeta.__subclasscheck__(cls, kind)
        cls._require_runtime()
        attributes = getattr(instance, "__dict__", ())
        return all(
            name in attributes or _defined_by(kind, name, callable(getattr(cls, name, None)))
            for name in cls.__protocol_attrs__
        ) or ABCMeta.__subclasscheck__(cls, kind)

    def __subclasscheck__(cls, subclass: type) -> bool:
        if not cls._is_protocol or cls is Protocol or not isinstance(subclass, type):
            return ABCMeta.__subclasscheck__(cls, subclass)
        import sys

        # An abstract base asks its subclasses too, and a protocol among them must not refuse that question.
        if sys._getframe(1).f_globals.get("__name__") in ("abc", "functools._dispatch"):
            return cls in subclass.__mro__
        cls._require_runtime()
        if data := sorted(name for name in cls.__protocol_attrs__ if not callable(getattr(cls, name, None))):
            raise TypeError(
                f"Protocols with non-method members don't support issubclass(). Non-method members: {str(data)[1:-1]}."
            )
        return all(_defined_by(subclass, name, True) for name in cls.__protocol_attrs__) or ABCMeta.__subclasscheck__(
            cls, subclass
        )


def _refuse_instances(self: Any, *args: Any, **kwargs: Any) -> None:
    cls = type(self)
    if cls._is_protocol:
        raise TypeError("Protocols cannot be instantiated")
    for base in cls.__mro__:
        initialiser = base.__dict__.get("__init__", _refuse_instances)
        if initialiser is not _refuse_instances and base is not object:
            return initialiser(self, *args, **kwargs)
    if (args or kwargs) and cls.__new__ is object.__new__:
        raise TypeError(f"{cls.__name__}() takes no arguments")


def _become_protocol(cls: Any) -> None:
    for base in cls.__bases__:
        if (
            not getattr(base, "_is_protocol", False)
            and base.__module__ not in ("typing", "collections.abc", "contextlib")
            and base is not object
        ):
            raise TypeError(f"Protocols can only inherit from other protocols, got {base!r}")
    names: set[str] = set()
    for base in cls.__mro__:
        if base not in (Protocol, Generic, object):
            names.update(base.__dict__, base.__dict__.get("__annotations__", ()))
    cls.__protocol_attrs__ = names - _BOOKKEEPING
    if "__init__" not in cls.__dict__:
        cls.__init__ = _refuse_instances


class Protocol(Generic, metaclass=_ProtocolMeta):
    __module__ = "typing"
    __slots__ = ()
    _is_protocol = True
    _is_runtime_protocol = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._is_protocol = Protocol in cls.__bases__
        if cls._is_protocol:
            _become_protocol(cls)


def is_protocol(tp: Any, /) -> bool:
    return isinstance(tp, _ProtocolMeta) and tp._is_protocol and tp is not Protocol


def runtime_checkable(cls: Any) -> Any:
    if not is_protocol(cls):
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    cls._is_runtime_protocol = True
    return cls


def get_protocol_members(tp: Any, /) -> frozenset[str]:
    if not is_protocol(tp):
        raise TypeError(f"{tp!r} is not a Protocol")
    return frozenset(tp.__protocol_attrs__)
