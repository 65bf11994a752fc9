"""The library's values as they cross to and from the host."""

from __future__ import annotations

import dataclasses
from datetime import date, datetime, time, timedelta
from decimal import Decimal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

make_decimal = Decimal
make_date = date.fromisoformat
make_time = time.fromisoformat
make_timedelta = timedelta

_record_classes: dict[tuple[str, ...], type] = {}


def make_datetime(text: str, zone: str) -> datetime:
    moment = datetime.fromisoformat(text)
    if not zone:
        return moment
    from zoneinfo import ZoneInfo

    return moment.astimezone(ZoneInfo(zone)) if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(zone))


def make_record(name: str, fields: dict[str, Any]) -> Any:
    """Records of one shape share a class, so that they compare as equal."""
    shape = (name, *fields)
    if shape not in _record_classes:
        _record_classes[shape] = dataclasses.make_dataclass(name, list(fields), unsafe_hash=True)
    return _record_classes[shape](**fields)


def describe(value: Any) -> tuple[Any, ...]:
    """The value's kind and then its fields, or nothing if the host has no such kind."""
    if isinstance(value, Decimal):
        return "decimal", Decimal.__str__(value)
    if isinstance(value, datetime):
        key = getattr(value.tzinfo, "key", None)
        return "datetime", datetime.isoformat(value), key if isinstance(key, str) else ""
    if isinstance(value, date):
        return "date", date.isoformat(value)
    if isinstance(value, time):
        return "time", time.isoformat(value)
    if isinstance(value, timedelta):
        return "timedelta", value.days, value.seconds, value.microseconds
    if dataclasses.is_dataclass(type(value)):
        members = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return "dataclass", type(value).__name__, members
    return ()
