"""The zone interface, fixed offsets, and checks on what a zone answers."""

from __future__ import annotations

from ._civil import DAY, MINUTE, offset_text, type_name
from ._timedelta import duration, timedelta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from ._datetime import datetime

_OUT_OF_RANGE = "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24)"


def check_zone(zone: object) -> None:
    if zone is not None and not isinstance(zone, tzinfo):
        raise TypeError(f"tzinfo argument must be None or of a tzinfo subclass, not type '{type_name(zone)}'")


def checked_offset(offset: object, method: str) -> timedelta | None:
    if offset is None:
        return None
    if not isinstance(offset, timedelta):
        raise TypeError(f"tzinfo.{method}() must return None or timedelta, not '{type_name(offset)}'")
    if not -DAY < offset._micros < DAY:
        raise ValueError(_OUT_OF_RANGE + ".")
    return offset


def offset_micros(zone: tzinfo | None, moment: datetime | None) -> int | None:
    if zone is None:
        return None
    if type(zone) is timezone:
        return zone._offset._micros
    offset = checked_offset(zone.utcoffset(moment), "utcoffset")
    return None if offset is None else offset._micros


def checked_name(name: object) -> str | None:
    if name is None or isinstance(name, str):
        return name
    raise TypeError(f"tzinfo.tzname() must return None or a string, not '{type_name(name)}'")


def check_fromutc(zone: tzinfo, moment: object) -> None:
    if not isinstance(moment, tzinfo._moment_type):
        raise TypeError("fromutc: argument must be a datetime")
    if moment._tzinfo is not zone:
        raise ValueError("fromutc: dt.tzinfo is not self")


def _check_moment(moment: object, method: str) -> None:
    if moment is not None and not isinstance(moment, tzinfo._moment_type):
        raise TypeError(f"{method}(dt) argument must be a datetime instance or None, not {type_name(moment)}")


class tzinfo:
    __module__ = "datetime"
    __slots__ = ()
    # Filled in by the module that defines `datetime`, which itself imports this one.
    _moment_type: ClassVar[type[datetime]]

    def utcoffset(self, dt: datetime | None, /) -> timedelta | None:
        raise NotImplementedError("a tzinfo subclass must implement utcoffset()")

    def dst(self, dt: datetime | None, /) -> timedelta | None:
        raise NotImplementedError("a tzinfo subclass must implement dst()")

    def tzname(self, dt: datetime | None, /) -> str | None:
        raise NotImplementedError("a tzinfo subclass must implement tzname()")

    def fromutc(self, dt: datetime, /) -> datetime:
        check_fromutc(self, dt)
        offset = dt.utcoffset()
        if offset is None:
            raise ValueError("fromutc: non-None utcoffset() result required")
        saving = dt.dst()
        if saving is None:
            raise ValueError("fromutc: non-None dst() result required")
        standard = dt + (offset - saving)
        saving = standard.dst()
        if saving is None:
            raise ValueError("fromutc: tz.dst() gave inconsistent results; cannot convert")
        return standard + saving

    def __reduce__(self) -> tuple[Any, ...]:
        arguments: Any = getattr(self, "__getinitargs__", tuple)()
        return type(self), arguments, getattr(self, "__dict__", None) or None


class timezone(tzinfo):
    __module__ = "datetime"
    __slots__ = ("_name", "_offset")
    _name: str | None
    _offset: timedelta
    utc: ClassVar[timezone]
    min: ClassVar[timezone]
    max: ClassVar[timezone]

    def __new__(cls, offset: timedelta, name: str | None = None) -> timezone:
        if not isinstance(offset, timedelta):
            raise TypeError(f"timezone() argument 1 must be datetime.timedelta, not {type_name(offset)}")
        if name is None:
            if not offset._micros:
                return UTC
        elif not isinstance(name, str):
            raise TypeError(f"timezone() argument 2 must be str, not {type_name(name)}")
        if not -DAY < offset._micros < DAY:
            raise ValueError(f"{_OUT_OF_RANGE}, not {offset!r}.")
        return _fixed(offset, name)

    def __init_subclass__(cls) -> None:
        raise TypeError("type 'datetime.timezone' is not an acceptable base type")

    def utcoffset(self, dt: datetime | None, /) -> timedelta:
        _check_moment(dt, "utcoffset")
        return self._offset

    def dst(self, dt: datetime | None, /) -> None:
        _check_moment(dt, "dst")

    def tzname(self, dt: datetime | None, /) -> str:
        _check_moment(dt, "tzname")
        return str(self)

    def fromutc(self, dt: datetime, /) -> datetime:
        check_fromutc(self, dt)
        return dt + self._offset

    def __getinitargs__(self) -> tuple[Any, ...]:
        return (self._offset,) if self._name is None else (self._offset, self._name)

    def __eq__(self, other: object) -> bool:
        return self._offset == other._offset if isinstance(other, timezone) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._offset)

    def __repr__(self) -> str:
        if self is UTC:
            return "datetime.timezone.utc"
        return f"datetime.timezone({', '.join(map(repr, self.__getinitargs__()))})"

    def __str__(self) -> str:
        return "UTC" + offset_text(self._offset._micros or None) if self._name is None else self._name


def _fixed(offset: timedelta, name: str | None) -> timezone:
    zone = object.__new__(timezone)
    zone._offset = offset
    zone._name = name
    return zone


UTC = timezone.utc = _fixed(duration(0), None)
timezone.min = _fixed(duration(MINUTE - DAY), None)
timezone.max = _fixed(duration(DAY - MINUTE), None)
