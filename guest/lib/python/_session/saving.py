"""Writing the session's variables as records."""

from __future__ import annotations

import binascii
import decimal
import enum
import json
import os
import sys
from types import FunctionType, ModuleType

import _crossing
import _host_session
import _tools

from . import FORMAT, classes, instances, names, recipes
from .missing import Missing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# How many values a record or a line has at most, which bounds the memory that either takes.
_BATCH = 4096
_SHORT_TEXT = 64
_SMALL_INTEGER = 1 << 63
# The import system sets these.
_MODULE_ATTRIBUTES = ("__builtins__", "__loader__", "__spec__", "__cached__")


def save(skipped: list[str], last: str | None) -> None:
    """`skipped` are the variables that have overrun a limit. If there is a `last`, none is tried from there on."""
    saver, variables = Saver(), vars(sys.modules["__main__"])
    # This is a copy of the session, and what its objects print must not be taken for records.
    sys.stdout = sys.stderr
    saver.records.append(["format", FORMAT])
    is_too_late = False
    # Loading an instance may call its methods, which may use the others.
    for name, value in sorted(variables.items(), key=lambda pair: not _is_definition(pair[1])):
        if type(name) is not str or name in _MODULE_ATTRIBUTES or _tools.defined.get(name, saver) is value:
            continue
        is_too_late |= name == last
        _announce("V", name)
        saver.variable, saver.left_out = name, []
        is_skipped = is_too_late or name in skipped
        saver.records.append(["variable", name, saver.leave_out("too large") if is_skipped else saver.refer(value)])
        if saver.left_out:
            _announce("L", f"{name} ({', '.join(list(dict.fromkeys(saver.left_out))[:3])})")
    _announce("W", os.getcwd())
    for function, value in [*_host_session.seeded_generators(), (decimal.setcontext, decimal.getcontext())]:
        saver.records.append(["setting", saver.refer(function), saver.refer(value)])
    saver.records.append(["path", [path for path in sys.path if type(path) is str and _host_session.is_own_path(path)]])
    saver.flush()


def _is_definition(value: Any) -> bool:
    return type(value) in (ModuleType, FunctionType, str, int, float, bool) or issubclass(type(value), type)


def _announce(kind: str, content: Any) -> None:
    _host_session.write(f"\n\x1e{kind}{json.dumps(content, separators=(',', ':'))}\n".encode())


class Saver:
    """A reference is a plain JSON value, or a list that holds the number of a record that made an object."""

    def __init__(self) -> None:
        self.records: list[list[Any]] = []
        self.variable = ""
        self.left_out: list[str] = []
        self._size = self._count = 0
        # By `id`. It holds each object, so that no other can take its `id`.
        self._made: dict[int, tuple[list[int], Any]] = {}
        self._lacking: dict[int, str] = {}
        self._under_way: dict[int, int] = {}
        self._sources: dict[tuple[str, str], tuple[list[int], dict[tuple[str, int], list[Any]]]] = {}

    def flush(self) -> None:
        _announce("R", self.records)
        self.records.clear()
        self._size = 0

    def refer(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind is float or kind is bool:
            return value
        if len(value) <= _SHORT_TEXT if kind is str else kind is int and -_SMALL_INTEGER < value < _SMALL_INTEGER:
            return value
        identity = id(value)
        if identity in self._made:
            if identity in self._lacking:
                self.left_out.append(self._lacking[identity])
            return self._made[identity][0]
        before, depth = len(self.left_out), self._under_way.get(identity, 0)
        self._under_way[identity] = depth + 1
        try:
            # Once round a cycle is as far as a tuple needs to go.
            reference = self._save(value, kind) if depth < 2 else self.leave_out("a cycle")
        except Exception:
            reference = self._give_up(value, kind)
        self._under_way.pop(identity, None)
        if len(self.left_out) > before:
            self._lacking[identity] = self.left_out[before]
        return reference

    def create(self, value: Any, operation: str, *arguments: Any) -> Any:
        """Writes a record that makes `value`, unless referring to its arguments has led back to it."""
        references = [self.refer(argument) for argument in arguments]
        return self._made[id(value)][0] if id(value) in self._made else self._add(value, [operation, *references])

    def call(self, value: Any, function: Any, arguments: Any, keywords: Any = None) -> Any:
        named = [part for pair in (keywords or {}).items() for part in pair]
        return self.create(value, "call", function, len(arguments), *arguments, *named)

    def name(self, value: Any, found: tuple[str, str] | None) -> Any:
        if found is None:
            raise LookupError
        return self.create(value, "import", *found)

    def fill(self, reference: Any, operation: str, *arguments: Any) -> None:
        """Writes a record that changes an object."""
        self._write([operation, reference, *[self.refer(argument) for argument in arguments]])

    def fill_with(self, reference: Any, operation: str, base: type, values: list[Any]) -> None:
        for start in range(0, len(values), _BATCH):
            self.fill(reference, operation, base, *values[start : start + _BATCH])

    def leave_out(self, what: str) -> Any:
        self.left_out.append(what)
        return self._add(object(), ["missing", self._describe(what)])

    def _describe(self, what: str) -> str:
        return f"something in {self.variable!r} ({what})"

    def _give_up(self, value: Any, kind: type) -> Any:
        name = "class" if issubclass(kind, type) else "missing object" if kind is Missing else kind.__name__
        what = f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"
        if id(value) not in self._made:
            self._made[id(value)] = (self.leave_out(what), value)
        else:
            self.left_out.append(what)
            self._write(["spoil", self._made[id(value)][0]])
        return self._made[id(value)][0]

    def _add(self, value: Any, record: list[Any]) -> Any:
        reference = [self._count]
        self._count += 1
        self._made[id(value)] = (reference, value)
        self._write(record)
        return reference

    def _write(self, record: list[Any]) -> None:
        self.records.append(record)
        self._size += len(record)
        if self._size >= _BATCH:
            self.flush()

    def _save(self, value: Any, kind: Any) -> Any:
        if kind is list or kind is set or kind is dict:
            reference = self._add(value, [kind.__name__])
            parts = [part for pair in value.items() for part in pair] if kind is dict else [*value]
            self.fill_with(reference, "entries" if kind is dict else "items", kind, parts)
            return reference
        if kind is tuple or kind is frozenset:
            return self.create(value, kind.__name__, *value)
        if kind is str or kind is int or kind is bytes:
            text = value if kind is str else hex(value) if kind is int else binascii.b2a_base64(value).decode()
            self._size += len(text)
            return self._add(value, [kind.__name__, text])
        if kind is Missing:
            raise TypeError
        if kind is recipes.Call:
            return self.call(value, *value.recipe)
        if kind in _crossing.record_classes:
            name, *fields = _crossing.record_classes[kind]
            if issubclass(kind, tuple):
                return self.create(value, "record", name, *[part for pair in zip(fields, value) for part in pair])
            reference = self.create(value, "record", name, *[part for field in fields for part in (field, None)])
            self.fill(reference, "attributes", *[part for pair in vars(value).items() for part in pair])
            return reference
        if kind is FunctionType and (keys := [key for key, tool in _tools.functions.items() if tool is value]):
            return self.create(value, "tool", *keys[0])
        if issubclass(kind, type):
            return classes.save(self, value) if names.is_own_class(value) else self.name(value, names.find(value))
        if issubclass(kind, ModuleType):
            return self._save_module(value)
        if kind is FunctionType and (source := _host_session.source_of(value.__code__)):
            return self._save_function(value, source)
        if isinstance(value, enum.Enum):
            return self.call(value, kind, (value._value_,))
        if recipe := recipes.of_value(value):
            return self.call(value, *recipe)
        if not names.is_own_class(kind) and (callable(value) or kind.__module__ == "typing"):
            if found := names.find(value):
                return self.name(value, found)
            if recipe := recipes.of_wrapper(value):
                return self.call(value, *recipe)
            if hasattr(value, "__self__") or hasattr(value, "__objclass__"):
                return self._save_method(value)
        return instances.save(self, value)

    def _save_method(self, method: Any) -> Any:
        if type(getattr(method, "__func__", None)) is FunctionType and names.is_written_out(method):
            return self.create(method, "method of", method.__func__, method.__self__)
        owner = method.__self__ if hasattr(method, "__self__") else method.__objclass__
        if getattr(owner, method.__name__) != method:
            raise LookupError
        return self.call(method, getattr, (owner, method.__name__))

    def _save_module(self, module: Any) -> Any:
        if module is sys.modules["__main__"] or not names.is_own_module(module):
            name = next(name for name in [module.__name__, *sys.modules] if sys.modules.get(name) is module)
            return self.create(module, "import", "os.path" if name == "posixpath" else name, "")
        reference = self.create(module, "module", module.__name__)
        attributes = [pair for pair in vars(module).items() if pair[0] not in _MODULE_ATTRIBUTES]
        self.fill(reference, "attributes", *[part for pair in attributes for part in pair])
        return reference

    def _save_function(self, function: Any, source: tuple[str, str]) -> Any:
        code, cells = function.__code__, function.__closure__ or ()
        if source not in self._sources:
            places: dict[tuple[str, int], list[Any]] = {}
            for nested in _host_session.compile_all(*source):
                places.setdefault((nested.co_qualname, nested.co_firstlineno), []).append(
                    _host_session.position(nested)
                )
            self._sources[source] = (self._add(source, ["source", *source]), places)
        text, places = self._sources[source]
        place = (code.co_qualname, code.co_firstlineno)
        ordinal = sorted(set(places[place])).index(_host_session.position(code))
        scope = names.module_of(function) or function.__globals__
        new_cells = [cell for cell in cells if id(cell) not in self._made]
        closure = [[name, self.create(cell, "cell")] for name, cell in zip(code.co_freevars, cells)]
        captured = [part for pair in closure for part in pair]
        scope_reference = self.refer(scope)
        if id(function) not in self._made:
            self._add(function, ["function", text, *place, ordinal, scope_reference, *captured])
        reference = self._made[id(function)][0]
        for cell in new_cells:
            try:
                contents = cell.cell_contents
            except ValueError:
                continue
            self.fill(self.refer(cell), "assign", "cell_contents", contents)
        for name in ("__name__", "__qualname__", "__module__", "__doc__", "__defaults__", "__kwdefaults__"):
            self.fill(reference, "assign", name, getattr(function, name))
        self.fill(reference, "assign", "__annotations__", function.__annotations__)
        self.fill(reference, "attributes", *[part for pair in vars(function).items() for part in pair])
        return reference
