"""Type hints. Nearly every name is loaded on first use, since programs import few of them."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any as _Any

Text = str

_HOMES = {
    "_forms": (
        "Annotated Any ClassVar Concatenate Final ForwardRef Literal LiteralString Never NoReturn NotRequired "
        "Optional ReadOnly Required Self TypeAlias TypeGuard TypeIs Union Unpack"
    ),
    "_classes": (
        "AbstractSet AsyncContextManager AsyncGenerator AsyncIterable AsyncIterator Awaitable ByteString Callable "
        "ChainMap Collection Container ContextManager Coroutine Counter DefaultDict Deque Dict FrozenSet Generator "
        "Hashable ItemsView Iterable Iterator KeysView List Mapping MappingView Match MutableMapping "
        "MutableSequence MutableSet OrderedDict Pattern Reversible Sequence Set Sized Tuple Type ValuesView"
    ),
    "_variables": (
        "AnyStr NewType NoDefault ParamSpec ParamSpecArgs ParamSpecKwargs TypeAliasType TypeVar TypeVarTuple"
    ),
    "_generic": ("Generic Protocol _ProtocolMeta get_protocol_members is_protocol runtime_checkable"),
    "_interfaces": (
        "BinaryIO IO SupportsAbs SupportsBytes SupportsComplex SupportsFloat SupportsIndex SupportsInt "
        "SupportsRound TextIO"
    ),
    "_records": ("NamedTuple TypedDict is_typeddict"),
    "_hints": ("get_args get_origin get_type_hints"),
    "_markers": (
        "assert_never assert_type cast clear_overloads dataclass_transform final get_overloads no_type_check "
        "overload override reveal_type"
    ),
}


def __getattr__(name: str) -> _Any:
    if name == "__all__":
        return sorted(["TYPE_CHECKING", "Text", *[it for it in " ".join(_HOMES.values()).split() if it[0] != "_"]])
    for home, names in _HOMES.items():
        if f" {name} " in f" {names} ":
            __import__("typing." + home)
            found = globals()[name] = getattr(sys.modules["typing." + home], name)
            return found
    raise AttributeError(f"module 'typing' has no attribute {name!r}", name=name, obj=sys.modules[__name__])


def __dir__() -> list[str]:
    return sorted({*globals(), *__getattr__("__all__")})


# The interpreter calls these three for type-parameter syntax.


def _type_parameter(kind: int, name: str, bound: _Any, default: _Any) -> _Any:
    from ._variables import declared_parameter

    return declared_parameter(kind, name, bound, default)


def _type_alias(name: str, parameters: tuple[_Any, ...], value: _Any) -> _Any:
    from ._variables import declared_alias

    return declared_alias(name, parameters, value, sys._getframe(1).f_globals.get("__name__"))


def _generic_base(parameters: tuple[_Any, ...]) -> _Any:
    from ._variables import spread

    return __getattr__("Generic")[spread(parameters)]


def _callable_alias(origin: type, arguments: _Any, label: str) -> _Any:
    from ._classes import callable_alias

    return callable_alias(origin, arguments, label)
