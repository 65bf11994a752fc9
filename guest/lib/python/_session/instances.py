"""Saving an object that has no recipe.

An instance of the session's own class is copied attribute by attribute, and none of its code runs.
"""

from __future__ import annotations

import collections
import functools
import io
import sys

import _host_session

from . import names
from .classes import SLOT
from .recipes import PLAIN_BASES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .saving import Saver

# Their classes keep nothing in an instance but public attributes.
_OPEN_MODULES = ("abc", "collections.abc", "contextlib", "numbers", "typing")
_OPEN_CLASSES = (collections.UserDict, collections.UserList, collections.UserString, functools.cached_property)


def save(saver: Saver, value: Any) -> Any:
    cls = type(value)
    if isinstance(value, BaseException) and all(
        _is_open(base) or base.__module__ == "builtins" for base in cls.__mro__
    ):
        base = next(base for base in cls.__mro__ if base.__module__ == "builtins" and not names.is_own_class(base))
        arguments = value.args
        if isinstance(value, OSError) and value.filename is not None:
            arguments = (*arguments, value.filename, None, value.filename2)
        reference = saver.create(value, "exception", base, cls, arguments)
    elif all(base in PLAIN_BASES or _is_open(base) for base in cls.__mro__) and _is_known(cls):
        reference = _save_contents(saver, value, next(base for base in PLAIN_BASES if base in cls.__mro__))
    else:
        return _save_library_object(saver, value)
    attributes = [*getattr(value, "__dict__", {}).items()]
    if cls is functools.cached_property:
        attributes = [("func", value.func), ("attrname", value.attrname)]
    for base in cls.__mro__:
        for name, slot in vars(base).items() if base not in PLAIN_BASES and _is_open(base) else ():
            if type(slot) is SLOT and hasattr(value, name):
                saver.fill(reference, "slot", base, name, slot.__get__(value))
    if attributes:
        saver.fill(reference, "attributes", *[part for pair in attributes for part in pair])
    return reference


@functools.cache
def _is_open(cls: type) -> bool:
    return cls in _OPEN_CLASSES or cls.__module__ in _OPEN_MODULES or names.is_own_class(cls)


def _is_known(cls: type) -> bool:
    return cls.__module__ not in _OPEN_MODULES or names.is_own_class(cls)


def _save_contents(saver: Saver, value: Any, base: Any) -> Any:
    if base in (tuple, frozenset):
        return saver.create(value, "instance", base, type(value), base(base.__iter__(value)))
    if base in (int, float, str, bytes):
        return saver.create(value, "instance", base, type(value), base.__getnewargs__(value)[0])
    reference = saver.create(value, "instance", base, type(value))
    if base is collections.deque:
        saver.fill(reference, "initialise", base, (), value.maxlen)
    elif base is collections.defaultdict:
        saver.fill(reference, "initialise", base, value.default_factory)
    if issubclass(base, dict):
        saver.fill_with(reference, "entries", base, [part for pair in base.items(value) for part in pair])
    elif base in (list, set, collections.deque):
        saver.fill_with(reference, "items", base, [*base.__iter__(value)])
    return reference


def _save_library_object(saver: Saver, value: Any) -> Any:
    cls = type(value)
    if cls is getattr(sys.modules.get("random"), "Random", None):
        reference = saver.call(value, cls, ())
        saver.fill(reference, "method", "setstate", value.getstate())
        return reference
    if isinstance(value, io.IOBase) and value.closed:
        return saver.create(value, "closed file", getattr(value, "name", None), getattr(value, "mode", None))
    if cls is io.BytesIO or (cls is io.StringIO and "\r" not in value.getvalue()):
        reference = saver.call(value, cls, (value.getvalue(),))
        saver.fill(reference, "method", "seek", value.tell())
        return reference
    reduced = _host_session.reduce(value)
    if type(reduced) is str:
        return saver.name(value, names.find(value, reduced))
    make, arguments, state, items, entries, set_state = [*reduced, None, None, None, None][:6]
    reference = saver.call(value, make, arguments)
    for item in items or ():
        saver.fill(reference, "method", "append", item)
    for entry in entries or ():
        saver.fill(reference, "method", "__setitem__", *entry)
    if state is not None:
        saver.fill(reference, "state", state, set_state)
    return reference
