"""Abstract base classes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Every non-empty cache of verdicts, so that a registration can empty them all.
_filled_caches: list[dict[type, bool]] = []
_registrations = 0


def abstractmethod(funcobj: Any) -> Any:
    funcobj.__isabstractmethod__ = True
    return funcobj


def abstractclassmethod(function: Callable[..., Any]) -> Any:
    return classmethod(abstractmethod(function))


def abstractstaticmethod(function: Callable[..., Any]) -> Any:
    return staticmethod(abstractmethod(function))


class abstractproperty(property):
    __isabstractmethod__ = True


def _unimplemented(cls: type) -> frozenset[str]:
    names = [name for name, value in cls.__dict__.items() if getattr(value, "__isabstractmethod__", False)]
    for base in cls.__bases__:
        for name in base.__dict__.get("__abstractmethods__", ()) if base is not type else ():
            if getattr(getattr(cls, name, None), "__isabstractmethod__", False):
                names.append(name)
    return frozenset(names)


def _decide(cls: Any, candidate: type) -> bool:
    verdict = cls.__subclasshook__(candidate)
    if verdict is not NotImplemented:
        return bool(verdict)
    if cls in candidate.__mro__:
        return True
    for relative in (*cls._abc_virtual, *type.__subclasses__(cls)):
        if issubclass(candidate, relative):
            return True
    return False


class ABCMeta(type):
    _abc_virtual: tuple[type, ...]
    _abc_verdicts: dict[type, bool]

    def __new__(mcls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], /, **kwargs: Any) -> Any:
        cls: Any = super().__new__(mcls, name, bases, namespace, **kwargs)
        cls._abc_virtual = ()
        cls._abc_verdicts = {}
        cls.__abstractmethods__ = _unimplemented(cls)
        return cls

    def register(cls, subclass: Any) -> Any:
        global _registrations
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        if subclass in cls.__mro__[1:] and subclass is not object:
            raise RuntimeError("Refusing to create an inheritance cycle")
        if cls not in subclass.__mro__ and subclass not in cls._abc_virtual:
            cls._abc_virtual += (subclass,)
            _registrations += 1
            while _filled_caches:
                _filled_caches.pop().clear()
        return subclass

    def __instancecheck__(cls, instance: Any) -> bool:
        verdict = cls._abc_verdicts.get(instance.__class__)
        if verdict is None:
            return type(cls).__subclasscheck__(cls, instance.__class__)
        return verdict

    def __subclasscheck__(cls, subclass: type) -> bool:
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        cache = cls._abc_verdicts
        verdict = cache.get(subclass)
        if verdict is None:
            verdict = _decide(cls, subclass)
            if not cache:
                _filled_caches.append(cache)
            cache[subclass] = verdict
        return verdict


class ABC(metaclass=ABCMeta):
    __slots__ = ()


def get_cache_token() -> int:
    return _registrations


def update_abstractmethods(cls: Any) -> Any:
    if "__abstractmethods__" in cls.__dict__:
        cls.__abstractmethods__ = _unimplemented(cls)
    return cls
