"""The abstract classes that any class with the right methods belongs to."""

from __future__ import annotations

from abc import ABCMeta, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GenericAlias: Any = type(list[int])
subscript: Any = classmethod(GenericAlias)

_REQUIRED: dict[type, list[str]] = {}


def required() -> Any:
    """An abstract method with no behaviour to inherit."""
    return abstractmethod(_unimplemented)


def _unimplemented(self: object, *args: object) -> None:
    pass


def _has_required_methods(cls: type, candidate: type) -> Any:
    if cls not in _REQUIRED:
        return NotImplemented
    for name in _REQUIRED[cls]:
        # The nearest definition decides, since `None` switches a method off.
        method = None
        for base in candidate.__mro__:
            if name in base.__dict__:
                method = base.__dict__[name]
                break
        if method is None:
            return NotImplemented
    return True


_structural: Any = classmethod(_has_required_methods)


def _protocol(name: str, method: str, *bases: type, generic: bool = True) -> Any:
    namespace = {"__module__": "collections.abc", "__slots__": (), "__subclasshook__": _structural, method: required()}
    if generic:
        namespace["__class_getitem__"] = subscript
    cls = ABCMeta(name, bases, namespace)
    _REQUIRED[cls] = list(cls.__abstractmethods__)
    return cls


Hashable: Any = _protocol("Hashable", "__hash__", generic=False)
Sized: Any = _protocol("Sized", "__len__", generic=False)
Buffer: Any = _protocol("Buffer", "__buffer__", generic=False)
Container: Any = _protocol("Container", "__contains__")
Iterable: Any = _protocol("Iterable", "__iter__")
Reversible: Any = _protocol("Reversible", "__reversed__", Iterable)
Awaitable: Any = _protocol("Awaitable", "__await__")
AsyncIterable: Any = _protocol("AsyncIterable", "__aiter__")
Callable: Any = _protocol("Callable", "__call__")


class Collection(Sized, Iterable, Container):
    __slots__ = ()


class Iterator(Iterable):
    __slots__ = ()
    __next__ = required()

    def __iter__(self) -> Any:
        return self


class AsyncIterator(AsyncIterable):
    __slots__ = ()
    __anext__ = required()

    def __aiter__(self) -> Any:
        return self


def _throw(self: object, typ: Any, val: Any = None, tb: Any = None) -> Any:
    raise typ if val is None else val


def _close(self: Any) -> None:
    try:
        self.throw(GeneratorExit)
    except (GeneratorExit, StopIteration):
        return
    raise RuntimeError(f"{'coroutine' if isinstance(self, Coroutine) else 'generator'} ignored GeneratorExit")


class Generator(Iterator):
    __slots__ = ()
    send = required()
    throw = abstractmethod(_throw)
    close = _close

    def __next__(self) -> Any:
        return self.send(None)


class Coroutine(Awaitable):
    __slots__ = ()
    send = required()
    throw = abstractmethod(_throw)
    close = _close


class AsyncGenerator(AsyncIterator):
    __slots__ = ()
    asend = required()
    athrow = required()

    async def __anext__(self) -> Any:
        return await self.asend(None)

    async def aclose(self) -> None:
        try:
            await self.athrow(GeneratorExit)
        except (GeneratorExit, StopAsyncIteration):
            return
        raise RuntimeError("asynchronous generator ignored GeneratorExit")


def _subscript_callable(cls: type, arguments: Any) -> Any:
    typing: Any = __import__("typing")
    return typing._callable_alias(cls, arguments, f"{cls.__module__}.{cls.__qualname__}")


Callable.__class_getitem__ = classmethod(_subscript_callable)
Buffer.register(bytes)
Buffer.register(bytearray)
_REQUIRED[Collection] = ["__len__", "__iter__", "__contains__"]
_REQUIRED[Iterator] = ["__iter__", "__next__"]
_REQUIRED[AsyncIterator] = ["__aiter__", "__anext__"]
_REQUIRED[Generator] = ["__iter__", "__next__", "send", "throw", "close"]
_REQUIRED[Coroutine] = ["__await__", "send", "throw", "close"]
_REQUIRED[AsyncGenerator] = ["__aiter__", "__anext__", "asend", "athrow", "aclose"]
