"""Aliases such as `List` and `Callable`, which import their class only when it is needed."""

from __future__ import annotations

import sys

from ._forms import Alias, NoneType, StandIn, as_tuple, as_type, is_parameter_list, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Names that are not listed are classes of `collections.abc`.
_ORIGINS = {
    "AbstractSet": "collections.abc:Set",
    "AsyncContextManager": "contextlib:AbstractAsyncContextManager",
    "ChainMap": "collections:ChainMap",
    "ContextManager": "contextlib:AbstractContextManager",
    "Counter": "collections:Counter",
    "DefaultDict": "collections:defaultdict",
    "Deque": "collections:deque",
    "Dict": "builtins:dict",
    "FrozenSet": "builtins:frozenset",
    "List": "builtins:list",
    "Match": "re:Match",
    "OrderedDict": "collections:OrderedDict",
    "Pattern": "re:Pattern",
    "Set": "builtins:set",
    "Tuple": "builtins:tuple",
    "Type": "builtins:type",
}
# Names that are not listed take one argument.
_ARITIES = {
    **dict.fromkeys(["ByteString", "Hashable", "Sized"], 0),
    **dict.fromkeys(["ChainMap", "DefaultDict", "Dict", "ItemsView", "Mapping", "MutableMapping", "OrderedDict"], 2),
    "Coroutine": 3,
}
_DEFAULTS: dict[str, tuple[Any, ...]] = {
    "AsyncContextManager": (bool | None,),
    "AsyncGenerator": (NoneType,),
    "ContextManager": (bool | None,),
    "Generator": (NoneType, NoneType),
}


class CallableAlias(Alias):
    __module__ = "typing"

    def copy_with(self, arguments: tuple[Any, ...]) -> Any:
        flat = [part for argument in arguments for part in as_tuple(argument)]
        return CallableAlias(self.__origin__, tuple(flat), self._label)

    def parts(self) -> tuple[Any, Any]:
        *parameters, result = self.__args__
        return parameters[0] if len(parameters) == 1 and is_parameter_list(parameters[0]) else parameters, result

    def __repr__(self) -> str:
        return self._label + show(self.parts())


def callable_alias(origin: type, arguments: Any, label: str) -> CallableAlias:
    if type(arguments) is not tuple or len(arguments) != 2:
        raise TypeError("Callable must be used as Callable[[arg, ...], result].")
    parameters, result = arguments
    flat = (*parameters, result) if isinstance(parameters, (list, tuple)) else arguments
    return CallableAlias(origin, tuple(map(as_type, flat)) if label == "typing.Callable" else flat, label)


class ClassAlias(StandIn):
    __module__ = "typing"

    def __init__(self, name: str) -> None:
        self._name = name
        self._label = "typing." + name

    def __getattr__(self, name: str) -> Any:
        if name != "__origin__":
            return super().__getattr__(name)
        module, attribute = _ORIGINS.get(self._name, "collections.abc:" + self._name).split(":")
        __import__(module)
        self.__origin__ = getattr(sys.modules[module], attribute)
        return self.__origin__

    def __getitem__(self, arguments: Any) -> Alias:
        name = self._name
        if name == "Callable":
            return callable_alias(self.__origin__, arguments, self._label)
        hints = tuple(map(as_type, as_tuple(arguments)))
        if name != "Tuple":
            least, defaults = _ARITIES.get(name, 1), _DEFAULTS.get(name, ())
            if not least:
                raise TypeError(f"{self} is not a generic class")
            if not least <= len(hints) <= least + len(defaults):
                expected = f"at least {least}" if defaults else least
                amount = "few" if len(hints) < least else "many"
                raise TypeError(f"Too {amount} arguments for {self}; actual {len(hints)}, expected {expected}")
            hints += defaults[len(hints) - least :]
        return Alias(self.__origin__, hints, self._label)

    def __subclasscheck__(self, cls: Any) -> bool:
        return issubclass(cls.__origin__ if isinstance(cls, ClassAlias) else cls, self.__origin__)

    def __repr__(self) -> str:
        return self._label

    __iter__ = None


def __getattr__(name: str) -> ClassAlias:
    if name.startswith("_"):
        raise AttributeError(name)
    return ClassAlias(name)
