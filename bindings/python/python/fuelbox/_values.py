"""The values that the native module does not convert by itself."""

from __future__ import annotations

import dataclasses
import importlib.util
import io
import ipaddress
import keyword
import operator
import sys
from collections import deque
from collections.abc import Iterator, Mapping, MappingView
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import PurePath
from typing import Any
from uuid import UUID

from . import _frames

AS_TEXT = (UUID, PurePath, ipaddress.IPv4Address, ipaddress.IPv6Address, ipaddress.IPv4Network, ipaddress.IPv6Network)

# The guest knows these too: records under class names that no dataclass can have.
_FRACTION, _NAMED_TUPLE = "fractions.Fraction", "namedtuple."


class Record:
    """An instance of a dataclass from the sandbox. Read a field as `.id` or `["id"]`, and all with `vars`."""

    __slots__ = ("_class_name", "__dict__")

    def __init__(self, class_name: str, fields: Mapping[str, Any]) -> None:
        # Code must not supply what `copy`, `pickle` and the like look up on an instance.
        if special := [name for name in fields if name.startswith("__") and name.endswith("__")]:
            raise ValueError(f"a field cannot be named {special[0]!r}")
        self._class_name = class_name
        vars(self).update(fields)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this record has no field {name!r}")

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and (self._class_name, vars(self)) == (other._class_name, vars(other))

    def __hash__(self) -> int:
        return hash((self._class_name, frozenset(vars(self).items())))

    def __repr__(self) -> str:
        return f"{self._class_name}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Record, (self._class_name, vars(self))


@dataclasses.dataclass(frozen=True, slots=True)
class Opaque:
    """What is left of an object that cannot leave the sandbox, such as a function."""

    class_name: str
    repr: str

    def __str__(self) -> str:
        return self.repr


_MISSING = "a missing value ({}), which cannot enter the sandbox; pass None in its place"

make_decimal = Decimal
make_date = date.fromisoformat
make_time = time.fromisoformat
make_timedelta = timedelta


def make_record(class_name: str, fields: dict[str, Any]) -> Any:
    """A data frame or a series becomes pandas' own, if that is installed."""
    if class_name in _frames.CLASS_NAMES and importlib.util.find_spec("pandas"):
        return _frames.from_record(importlib.import_module("pandas"), class_name, fields)
    if class_name == _FRACTION and [*map(type, fields.values())] == [int, int] and all([*fields.values()][1:]):
        return Fraction(*fields.values())
    return tuple(fields.values()) if class_name.startswith(_NAMED_TUPLE) else Record(class_name, fields)


def to_plain(value: Any) -> Any:
    """With each record as a dict."""
    if type(value) in (dict, Record):
        return {key: to_plain(item) for key, item in (value if type(value) is dict else vars(value)).items()}
    return type(value)(map(to_plain, value)) if type(value) in (list, tuple) else value


def is_model(kind: type) -> bool:
    return issubclass(kind, getattr(sys.modules.get("pydantic.main"), "BaseModel", ()))


def _with_records(original: Any, dumped: Any) -> Any:
    """pydantic's dump, which leaves out and rewrites what the model says to, with its models as records again."""
    if getattr(original, "__pydantic_root_model__", False):
        return _with_records(original.root, dumped)
    if type(dumped) is dict and (is_model(type(original)) or dataclasses.is_dataclass(original)):
        fields = {name: _with_records(getattr(original, str(name), None), item) for name, item in dumped.items()}
        is_record = all(str(it).isidentifier() and it[:2] != "__" and not keyword.iskeyword(it) for it in fields)
        return Record(type(original).__name__.partition("[")[0], fields) if is_record else fields
    if type(dumped) is dict and isinstance(original, Mapping):
        return {key: _with_records(original.get(key), item) for key, item in dumped.items()}
    if type(dumped) in (list, tuple, deque) and isinstance(original, type(dumped)) and len(original) == len(dumped):
        return getattr(type(original), "_make", type(dumped))(map(_with_records, original, dumped))
    return dumped


def make_int(data: bytes) -> int:
    return int.from_bytes(data, "little", signed=True)


def make_datetime(text: str, zone: str | None) -> datetime:
    moment = datetime.fromisoformat(text)
    if zone is None:
        return moment
    from zoneinfo import ZoneInfo

    # Converting would move a time that the clocks skip, so first try each reading of the wall time as it is.
    for fold in (0, 1):
        local = moment.replace(tzinfo=ZoneInfo(zone), fold=fold)
        if moment.tzinfo is None or local.utcoffset() == moment.utcoffset():
            return local
    return moment.astimezone(ZoneInfo(zone))


def describe(value: Any) -> tuple[str, Any]:
    """The kind of a value and its parts. Those of `plain` are another value, to be used in its place."""
    match value:
        case Enum():
            return "plain", value.value
        case int():
            return "int", value.to_bytes(value.bit_length() // 8 + 1, "little", signed=True)
        case complex():
            return "complex", (value.real, value.imag)
        case Decimal():
            return "decimal", Decimal.__str__(value)
        case date() | time() | timedelta() if not _is_exact(value):
            if value != value:
                return "unfit", _MISSING.format(value)
            return "unfit", f"{value!r}, which Python's own type cannot hold exactly; round it, or pass it as text"
        case datetime():
            return "datetime", (datetime.isoformat(value), getattr(value.tzinfo, "key", None))
        case date():
            return "date", date.isoformat(value)
        case time():
            return "time", time.isoformat(value)
        case timedelta():
            return "timedelta", (value.days, value.seconds, value.microseconds)
        case bytearray() | memoryview():
            return "plain", bytes(value)
        case Mapping():
            return "plain", dict(value.items())
        case tuple():
            names = getattr(value, "_fields", None)
            return (
                ("dataclass", (_NAMED_TUPLE + type(value).__name__, [*zip(names, value)]))
                if names
                else ("plain", (*value,))
            )
        case deque() | range() | MappingView() | Iterator():
            return ("unknown", type(value).__qualname__) if isinstance(value, io.IOBase) else ("items", value)
        case Fraction():
            return "dataclass", (_FRACTION, [("numerator", value.numerator), ("denominator", value.denominator)])
        case Record():
            return "dataclass", (value._class_name, list(vars(value).items()))
        case Opaque():
            return "unknown", value.class_name
    if isinstance(value, AS_TEXT):
        return "plain", str(value)
    if is_model(type(value)):
        return "plain", _with_records(value, value.model_dump(by_alias=False))
    if type(value).__module__.startswith("pydantic") and not dataclasses.is_dataclass(value):
        # A URL, or a secret, which stays masked.
        return "plain", str(value)
    if dataclasses.is_dataclass(type(value)):
        fields = [(field.name, getattr(value, field.name)) for field in dataclasses.fields(value)]
        return "dataclass", (type(value).__name__, fields)
    # As an index, NumPy's masked value gives the number under the mask.
    if getattr(value, "shape", None) == () and getattr(value, "mask", False):
        return "unfit", _MISSING.format("masked")
    if record := _frames.to_record(value):
        return "dataclass", (record[0], list(record[1].items()))
    plain = _frames.to_plain(value)
    is_time_as_text = isinstance(plain, str) and type(value).__name__ in ("datetime64", "timedelta64")
    if plain is not value and plain is not None and not is_time_as_text:
        return "plain", plain
    try:
        return "plain", operator.index(value)
    except TypeError:
        return "unknown", type(value).__qualname__


def _is_exact(value: date | time | timedelta) -> bool:
    """Whether the standard type's fields say all of it. Those of pandas leave out nanoseconds, and make NaT a date."""
    plain: object
    match value:
        case _ if type(value) in (datetime, date, time, timedelta):
            return True
        case datetime():
            plain = datetime.combine(datetime.date(value), datetime.timetz(value))
        case date():
            plain = date.fromordinal(date.toordinal(value))
        case time():
            plain = time(value.hour, value.minute, value.second, value.microsecond, value.tzinfo, fold=value.fold)
        case timedelta():
            plain = timedelta(value.days, value.seconds, value.microseconds)
    try:
        return bool(value == plain)
    except (ValueError, OverflowError):
        # It is beyond the standard type's range.
        return False
