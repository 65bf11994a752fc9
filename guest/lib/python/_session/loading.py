"""Following the records that `saving` wrote, in this build or in any earlier one."""

from __future__ import annotations

import abc
import binascii
import builtins
import collections
import dataclasses
import json
import sys
import typing
from types import CellType, ModuleType

import _crossing
import _host_session
import _tools

from . import FORMAT
from .classes import SLOT
from .missing import ClosedFile, Missing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


def load() -> None:
    """An object that cannot be completed may have been handed out already. So all is done again, without it."""
    lines, failed = sys.stdin.buffer.readlines(), {}  # type: ignore[var-annotated]
    while not _follow(lines, failed):
        pass


def _follow(lines: list[bytes], failed: dict[int, str]) -> bool:
    made: list[Any] = []
    hooks: list[tuple[type, Any]] = []
    count, main = len(failed), sys.modules["__main__"]
    for line in lines:
        for operation, *references in json.loads(line):
            if operation == "format":
                if references[0] > FORMAT:
                    raise ValueError(f"its variables have format {references[0]}, and this fuelbox reads {FORMAT}")
                continue
            if operation == "path":
                sys.path += [path for path in references[0] if path not in sys.path]
                continue
            arguments = [made[part[0]] if type(part) is list else part for part in references]
            if operation in _MAKERS:
                made.append(_make(operation, arguments, failed.get(len(made))))
            elif operation == "variable":
                vars(main)[arguments[0]] = arguments[1]
            elif operation == "setting":
                _make("call", [arguments[0], 1, arguments[1]], None)
            elif type(arguments[0]) is Missing:
                pass
            elif operation == "class attribute" and arguments[1] == "__init_subclass__":
                # It has been called for each subclass once already.
                hooks.append((arguments[0], arguments[2]))
            else:
                try:
                    _CHANGERS[operation](*arguments)
                except Exception as error:
                    failed[references[0][0]] = _describe(error)
    for cls, hook in hooks:
        type.__setattr__(cls, "__init_subclass__", hook)
    return len(failed) == count


def _make(operation: str, arguments: list[Any], failure: str | None) -> Any:
    try:
        return Missing(failure) if failure else _MAKERS[operation](*arguments)
    except Exception as error:
        return next((argument for argument in arguments if type(argument) is Missing), Missing(_describe(error)))


def _describe(error: Exception) -> str:
    return f"this object ({type(error).__name__}: {error})"


def _pairs(parts: tuple[Any, ...]) -> Iterator[tuple[Any, Any]]:
    return zip(parts[::2], parts[1::2])


def _import(module: str, path: str) -> Any:
    __import__(module)
    found = sys.modules[module]
    for name in path.split(".") if path else ():
        found = getattr(found, name)
    return found


def _module(name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module)["__builtins__"] = builtins
    return module


def _call(function: Any, count: int, *parts: Any) -> Any:
    return function(*parts[:count], **dict(_pairs(parts[count:])))


def _function(codes: list[Any], name: str, line: int, ordinal: int, scope: Any, *captured: Any) -> Any:
    found = {_host_session.position(it): it for it in codes if (it.co_qualname, it.co_firstlineno) == (name, line)}
    code, cells = found[sorted(found)[ordinal]], dict(_pairs(captured))
    namespace = vars(scope) if type(scope) is ModuleType else scope
    return _host_session.function(code, namespace, tuple([cells[name] for name in code.co_freevars]))


def _class(meta: Any, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> Any:
    """A metaclass of the session's has done its work once, and the attributes that follow hold the result."""
    creator: Any = abc.ABCMeta if issubclass(meta, abc.ABCMeta) else type
    if meta.__module__ == "typing":
        return meta(name, bases, dict(namespace))
    return creator.__new__(meta, name, bases, dict(namespace))


def _enum(meta: Any, name: str, bases: tuple[type, ...], namespace: dict[str, Any], members: dict[str, Any]) -> Any:
    body = meta.__prepare__(name, bases)
    for key, value in (namespace | members).items():
        body[key] = value
    return meta(name, bases, body)


def _exception(base: Any, cls: Any, arguments: tuple[Any, ...]) -> Any:
    error = base.__new__(cls, *arguments)
    base.__init__(error, *arguments)
    return error


def _instance(base: Any, cls: Any, *value: Any) -> Any:
    made = base.__new__(cls, *value)
    if base is collections.OrderedDict:
        base.__init__(made)
    return made


_MAKERS: dict[str, Callable[..., Any]] = {
    "missing": Missing,
    "closed file": ClosedFile,
    "str": str,
    "int": lambda digits: int(digits, 16),
    "bytes": binascii.a2b_base64,
    "list": list,
    "set": set,
    "dict": dict,
    "tuple": lambda *items: items,
    "frozenset": lambda *items: frozenset(items),
    "import": _import,
    "module": _module,
    "call": _call,
    "source": _host_session.compile_all,
    "cell": CellType,
    "function": _function,
    "method of": lambda function, owner: function.__get__(owner),
    "class": _class,
    "enum": _enum,
    "namedtuple": lambda name, fields, defaults: collections.namedtuple(name, fields, defaults=defaults, rename=True),
    "instance": _instance,
    "record": lambda name, *parts: _crossing.make_record(name, dict(_pairs(parts))),
    "tool": _tools.function_for,
    "exception": _exception,
}


def _items(target: Any, base: Any, *items: Any) -> None:
    (base.update if base is set else base.extend)(target, items)


def _entries(target: Any, base: Any, *parts: Any) -> None:
    for key, value in _pairs(parts):
        base.__setitem__(target, key, value)


def _state(target: Any, state: Any, set_state: Any) -> None:
    """As `pickle` sets it."""
    if set_state is not None:
        set_state(target, state)
    elif hasattr(type(target), "__setstate__"):
        target.__setstate__(state)
    else:
        attributes, slots = state if type(state) is tuple else (state, None)
        for name, value in (attributes or {}).items():
            vars(target)[name] = value
        for name, value in (slots or {}).items():
            setattr(target, name, value)


def _dataclass(cls: Any, options: dict[str, bool], fields: dict[str, tuple[str, dict[str, Any]]]) -> None:
    """Has the decorator generate the methods, and puts back what it takes to tell it of the fields."""
    roles: dict[str, Any] = {"field": object, "class": typing.ClassVar, "init": dataclasses.InitVar}
    own, annotations = dict(vars(cls)), vars(cls).get("__annotations__", {})
    type.__setattr__(cls, "__annotations__", {name: roles[role] for name, (role, _) in fields.items()})
    for name, (_, settings) in fields.items():
        type.__setattr__(cls, name, dataclasses.field(**settings))
    has_slots = any(type(own.get(name)) is SLOT for name in fields)
    dataclasses.dataclass(cls, **options)
    type.__setattr__(cls, "__annotations__", annotations)
    for name in fields:
        cls.__dataclass_fields__[name].type = annotations[name]
        if name in own:
            type.__setattr__(cls, name, own[name])
    if has_slots and any(not field.init for field in dataclasses.fields(cls)):
        # Its constructor would leave such a field's default to the class, where a slot now is.
        raise TypeError("a dataclass with slots has a field that its constructor does not take")


def _spoil(target: Any) -> None:
    raise ValueError("a part of it could not be saved")


_CHANGERS: dict[str, Callable[..., Any]] = {
    "items": _items,
    "entries": _entries,
    "attributes": lambda target, *parts: vars(target).update(_pairs(parts)),
    "slot": lambda target, base, name, value: vars(base)[name].__set__(target, value),
    "assign": setattr,
    "initialise": lambda target, base, *arguments: base.__init__(target, *arguments),
    "method": lambda target, name, *arguments: getattr(target, name)(*arguments),
    "state": _state,
    "class attribute": type.__setattr__,
    "dataclass": _dataclass,
    "apply": lambda target, decorator: decorator(target),
    "spoil": _spoil,
}
