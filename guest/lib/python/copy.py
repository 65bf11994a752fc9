"""Shallow and deep copies."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["Error", "copy", "deepcopy", "replace"]


class Error(Exception):
    pass


error = Error

_ABSENT = object()
_IMMUTABLE = frozenset(
    [bool, int, float, complex, str, bytes, range, type, property]
    + [
        type(sample)
        for sample in (None, ..., NotImplemented, len, "".join, lambda: 0, (lambda: 0).__code__, list[int], int | str)
    ]
)
_SHALLOW_IMMUTABLE = _IMMUTABLE | {tuple, frozenset, slice}
_SELF_COPYING = frozenset([list, dict, set, bytearray])
_VALUE_BASES: tuple[Any, ...] = (int, float, complex, str, bytes, tuple, frozenset)
_BoundMethod: Any = type((lambda: 0).__get__(0))


def _slot_names(cls: type) -> list[str]:
    names = []
    for base in cls.__mro__:
        declared = base.__dict__.get("__slots__", ())
        for name in (declared,) if isinstance(declared, str) else declared:
            if name.startswith("__") and not name.endswith("__"):
                names.append(f"_{base.__name__.lstrip('_')}{name}")
            elif name not in ("__dict__", "__weakref__"):
                names.append(name)
    return names


def _own(cls: type, name: str) -> Any:
    """A method of `cls` other than the default that `object` or `BaseException` may have."""
    for base in cls.__mro__:
        if name in base.__dict__ and base not in (object, BaseException, set, frozenset, bytearray):
            return getattr(cls, name)
    return None


def _state_of(original: Any) -> Any:
    cls = type(original)
    if custom := _own(cls, "__getstate__"):
        return custom(original)
    attributes = getattr(original, "__dict__", None) or None
    slots = {name: value for name in _slot_names(cls) if (value := getattr(original, name, _ABSENT)) is not _ABSENT}
    return (attributes, slots) if slots else attributes


def _allocate(cls: Any, *args: Any) -> Any:
    return cls.__new__(cls, *args)


def _allocate_with_keywords(cls: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return cls.__new__(cls, *args, **kwargs)


def _constructor_arguments(original: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
    cls = type(original)
    if hasattr(cls, "__getnewargs_ex__"):
        return original.__getnewargs_ex__()
    if hasattr(cls, "__getnewargs__"):
        return original.__getnewargs__(), {}
    if isinstance(original, str):
        return (str.__getitem__(original, slice(None)),), {}
    for base in _VALUE_BASES:
        if isinstance(original, base):
            return (base(original),), {}
    if (
        cls is not object
        and not hasattr(original, "__dict__")
        and not hasattr(cls, "__slots__")
        or cls.__name__ == "module"
    ):
        raise TypeError(f"cannot pickle {cls.__name__!r} object")
    return (), {}


def _recipe(original: Any) -> Any:
    """How to rebuild an object, in the form that `__reduce__` returns."""
    cls = type(original)
    if custom := _own(cls, "__reduce_ex__"):
        return custom(original, 4)
    if custom := _own(cls, "__reduce__"):
        return custom(original)
    return _default_recipe(original)


def _default_recipe(original: Any) -> Any:
    """`object.__reduce__`."""
    from _collections import defaultdict, deque

    cls = type(original)
    if cls is slice:
        return cls, (original.start, original.stop, original.step)
    if cls is _BoundMethod:
        return original.__func__.__get__, (original.__self__,)
    state = _state_of(original)
    if isinstance(original, BaseException):
        return cls, original.args, state
    if isinstance(original, (set, frozenset, bytearray)):
        return cls, (list(original),), state
    if isinstance(original, deque):
        return cls, () if original.maxlen is None else ((), original.maxlen), state, iter(original)
    if isinstance(original, defaultdict):
        return (
            cls,
            () if original.default_factory is None else (original.default_factory,),
            state,
            None,
            original.items(),
        )
    if cls.__name__ == "SimpleNamespace":
        return cls, (), state
    elements = iter(original) if isinstance(original, list) else None
    entries = original.items() if isinstance(original, dict) else None
    args, kwargs = _constructor_arguments(original)
    if kwargs:
        return _allocate_with_keywords, (cls, args, kwargs), state, elements, entries
    return _allocate, (cls, *args), state, elements, entries


def _restore(twin: Any, state: Any) -> None:
    if setter := _own(type(twin), "__setstate__"):
        setter(twin, state)
        return
    attributes, slots = state if isinstance(state, tuple) and len(state) == 2 else (state, None)
    if attributes:
        twin.__dict__.update(attributes)
    for name, value in (slots or {}).items():
        # This bypasses __setattr__, which immutable classes use to refuse changes.
        object.__setattr__(twin, name, value)


def _rebuild(original: Any, memo: dict[int, Any] | None) -> Any:
    recipe = _recipe(original)
    if isinstance(recipe, str):
        return original

    def part(value: Any) -> Any:
        return value if memo is None else deepcopy(value, memo)

    make, arguments, *optional = recipe
    state, elements, entries = [*optional, None, None, None][:3]
    twin = make(*map(part, arguments))
    if memo is not None:
        memo[id(original)] = twin
    if state is not None:
        _restore(twin, part(state))
    for element in elements or ():
        twin.append(part(element))
    for key, value in entries or ():
        twin[part(key)] = part(value)
    return twin


def copy(x: Any) -> Any:
    cls = type(x)
    if cls in _SELF_COPYING:
        return x.copy()
    if cls in _SHALLOW_IMMUTABLE or isinstance(x, type):
        return x
    custom = getattr(cls, "__copy__", None)
    return custom(x) if custom is not None else _rebuild(x, None)


def deepcopy(x: Any, memo: dict[int, Any] | None = None) -> Any:
    cls = type(x)
    immutable = _IMMUTABLE
    if cls in immutable:
        return x
    identity = id(x)
    if memo is None:
        memo = {}
    elif identity in memo:
        return memo[identity]
    twin: Any
    if cls is list:
        twin = memo[identity] = []
        for item in x:
            twin.append(item if type(item) in immutable else deepcopy(item, memo))
    elif cls is dict:
        twin = memo[identity] = {}
        for key, item in x.items():
            twin[key if type(key) in immutable else deepcopy(key, memo)] = (
                item if type(item) in immutable else deepcopy(item, memo)
            )
    elif cls is tuple:
        items = [deepcopy(item, memo) for item in x]
        if identity in memo:
            return memo[identity]
        if all(new is old for new, old in zip(items, x)):
            return x
        twin = memo[identity] = tuple(items)
    elif isinstance(x, type):
        return x
    else:
        custom: Callable[..., Any] | None = getattr(x, "__deepcopy__", None)
        twin = memo[identity] = custom(memo) if custom is not None else _rebuild(x, memo)
    # The memo is keyed by address, so no original may be freed while it is in use.
    memo.setdefault(id(memo), []).append(x)
    return twin


def replace(obj: Any, /, **changes: Any) -> Any:
    method = getattr(type(obj), "__replace__", None)
    if method is None:
        raise TypeError(f"replace() does not support {type(obj).__name__} objects")
    return method(obj, **changes)
