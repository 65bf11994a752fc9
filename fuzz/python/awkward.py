"""Objects that run `meddling` whenever a builtin calls them back. `calls.py` writes statements that use them."""

# Every native module is here for the statements to name.
# ruff: noqa: E401, F401, I001
import _codecs, _csv, _functools, _io, _json, _os, _random, _re, _string, _system, _zones
import array, binascii, bisect, builtins, codecs, collections, csv, functools, gc, hashlib, heapq, io
import itertools, json, math, operator, random, re, struct, sys, types, unicodedata, zlib
from collections.abc import AsyncIterator, Callable, Iterator

variables: dict[str, object] = {}
meddling: list[str] = []
turns = 0


def attempt(statement: str, *meanwhile: str) -> str:
    """Runs a statement, with others for its first callbacks to run. Returns why it was refused."""
    global turns
    meddling[:] = meanwhile
    turns = 0
    return execute(statement)


def execute(statement: str) -> str:
    try:
        exec(statement, NAMES, variables)
    except (TypeError, NameError) as error:
        return str(error.args[:1])
    except BaseException:
        pass
    return ""


def meddle(result: object = None) -> object:
    global turns
    turns += 1
    if turns > 200:
        raise RuntimeError("enough")
    if meddling:
        execute(meddling.pop(0))
    return result


def answering(answer: Callable) -> Callable:
    return lambda self, *_, **__: meddle(answer(self))


def drip(*items: object) -> Iterator:
    try:
        for item in items:
            yield meddle(item)
    finally:
        meddle()


def relay(inner: Iterator) -> Iterator:
    return meddle((yield from inner))


async def wait(inner: object) -> object:
    return meddle(await inner)


async def stream(inner: object) -> AsyncIterator:
    try:
        yield meddle(await inner)
    finally:
        yield meddle()


def closure(a: object, /, b: object = 1, *c: object, d: object = 2, **e: object) -> object:
    return meddle(lambda: (a, b, c, d, e, sys._getframe()))


def caught(error: BaseException) -> BaseException:
    try:
        raise error
    except BaseException as same:
        return same


class Any:
    """Passes for nearly anything, and answers every question with its value."""

    def __init__(self, value: object = 1) -> None:
        self.value = value

    __hash__ = __len__ = answering(lambda self: 1)
    __repr__ = __str__ = __format__ = answering(lambda self: "é")
    __float__ = answering(lambda self: 0.5)
    __await__ = __iter__ = keys = items = answering(lambda self: drip(self.value, self, self.value))
    readable = writable = seekable = answering(lambda self: True)
    closed = False


for name in (
    "__eq__ __lt__ __gt__ __le__ __index__ __call__ __getitem__ __setitem__ __contains__ __add__ __radd__ __mul__ "
    "__rmul__ __next__ __bytes__ __fspath__ __complex__ __round__ __length_hint__ __enter__ __exit__ __reduce__ "
    "__get__ __set_name__ __instancecheck__ __mro_entries__ read read1 readinto readline write seek tell truncate "
    "flush close send throw"
).split():
    setattr(Any, name, answering(lambda self: self.value))


class Mortal:
    def __del__(self) -> None:
        variables["v7"] = meddle(self)


class Plain:
    pass


class Slotted:
    __slots__ = ("a", "b", "__dict__")


def subclass(base: type, *hooks: str) -> type:
    """A subclass whose named methods meddle before they do as the base does."""

    def hook(name: str) -> Callable:
        return lambda *arguments, **keywords: meddle(getattr(base, name, id))(*arguments, **keywords)

    return type(base)("Sub", (base,), {"__hash__": base.__hash__} | {name: hook(name) for name in hooks})


HOOKS = ("__hash__", "__eq__", "__lt__", "__repr__")
Text, Whole = subclass(str, *HOOKS), subclass(int, *HOOKS)
Point = collections.namedtuple("Point", "a b")
codecs.register_error("meddle", lambda error: meddle(variables.get("v6", ("?", error.end))))
NAMES = dict(globals())
