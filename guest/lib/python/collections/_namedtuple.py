"""`namedtuple`: tuple classes with named fields."""

from __future__ import annotations

import sys
from _collections import _tuplegetter
from keyword import iskeyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def _make(cls: Any, iterable: Iterable[Any]) -> Any:
    row = tuple.__new__(cls, iterable)
    if len(row) != len(cls._fields):
        raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(row)}")
    return row


def _replace(self: Any, /, **changes: Any) -> Any:
    row = self._make([changes.pop(name, old) for name, old in zip(self._fields, tuple.__iter__(self))])
    if changes:
        raise TypeError(f"Got unexpected field names: {list(changes)}")
    return row


def _asdict(self: Any) -> dict[str, Any]:
    return dict(zip(self._fields, self))


def _show(self: Any) -> str:
    fields = ", ".join([f"{name}={value!r}" for name, value in zip(self._fields, tuple.__iter__(self))])
    return f"{type(self).__name__}({fields})"


_SHARED = {
    "__slots__": (),
    "_make": classmethod(_make),
    "_replace": _replace,
    "__replace__": _replace,
    "_asdict": _asdict,
    "__repr__": _show,
    "__getnewargs__": lambda self: tuple(self),
}


def _check_names(typename: str, names: list[str]) -> None:
    for name in (typename, *names):
        if not name.isidentifier():
            raise ValueError(f"Type names and field names must be valid identifiers: {name!r}")
        if iskeyword(name):
            raise ValueError(f"Type names and field names cannot be a keyword: {name!r}")


def tuple_namespace(
    typename: str, field_names: str | Iterable[str], rename: bool, defaults: Iterable[Any] | None
) -> dict[str, Any]:
    given = field_names.replace(",", " ").split() if isinstance(field_names, str) else [*map(str, field_names)]
    if rename:
        given = [
            name
            if name.isidentifier() and name[0] != "_" and not iskeyword(name) and given.index(name) == at
            else f"_{at}"
            for at, name in enumerate(given)
        ]
    _check_names(typename, given)
    names = tuple(given)
    namespace: dict[str, Any] = {}
    for at, name in enumerate(names):
        if name[0] == "_" and not rename:
            raise ValueError(f"Field names cannot start with an underscore: {name!r}")
        if name in namespace:
            raise ValueError(f"Encountered duplicate field name: {name!r}")
        namespace[name] = _tuplegetter(at, f"Alias for field number {at}")
    defaults = () if defaults is None else tuple(defaults)
    if len(defaults) > len(names):
        raise TypeError("Got more default values than field names")

    # A compiled constructor binds arguments at full speed and reports bad calls as any function does.
    listed = ", ".join(names) + "," * (len(names) == 1)
    constructor = eval(f"lambda _cls, {listed}: _new(_cls, ({listed}))", {"_new": tuple.__new__})
    constructor.__name__ = "__new__"
    constructor.__qualname__ = f"{typename}.__new__"
    constructor.__defaults__ = defaults or None
    namespace.update(
        _SHARED,
        __doc__=f"{typename}({listed})",
        __new__=constructor,
        __match_args__=names,
        _fields=names,
        _field_defaults=dict(zip(names[len(names) - len(defaults) :], defaults)),
    )
    return namespace


def namedtuple(
    typename: str,
    field_names: str | Iterable[str],
    *,
    rename: bool = False,
    defaults: Iterable[Any] | None = None,
    module: str | None = None,
) -> Any:
    namespace = tuple_namespace(str(typename), field_names, rename, defaults)
    namespace["__module__"] = module or sys._getframe(1).f_globals.get("__name__", "__main__")
    return type(str(typename), (tuple,), namespace)
