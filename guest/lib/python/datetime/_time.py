"""Times of day."""

from __future__ import annotations

from ._civil import (
    HOUR,
    MINUTE,
    SECOND,
    checked_clock,
    clock_arguments,
    clock_text,
    offset_text,
    split_clock,
    type_name,
)
from ._date import KEEP, format_value
from ._timedelta import timedelta
from ._timezone import check_zone, checked_name, checked_offset, offset_micros
from ._timezone import tzinfo as Zone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self


def rebuild(kind: Any, arguments: tuple[Any, ...], fold: int) -> Any:
    return kind(*arguments, fold=1) if fold else kind(*arguments)


class time:
    __module__ = "datetime"
    __slots__ = ("_clock", "_fold", "_tzinfo")
    _clock: int
    _fold: int
    _tzinfo: Zone | None
    min: ClassVar[time]
    max: ClassVar[time]
    resolution = timedelta.resolution

    def __new__(
        cls,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Zone | None = None,
        *,
        fold: int = 0,
    ) -> Self:
        self = object.__new__(cls)
        self._clock = checked_clock(hour, minute, second, microsecond, fold)
        check_zone(tzinfo)
        self._tzinfo = tzinfo
        self._fold = 1 if fold else 0
        return self

    @classmethod
    def fromisoformat(cls, text: str, /) -> Self:
        from ._iso import parse_time

        return cls(*parse_time(text))

    @property
    def hour(self) -> int:
        return self._clock // HOUR

    @property
    def minute(self) -> int:
        return self._clock // MINUTE % 60

    @property
    def second(self) -> int:
        return self._clock // SECOND % 60

    @property
    def microsecond(self) -> int:
        return self._clock % SECOND

    @property
    def tzinfo(self) -> Zone | None:
        return self._tzinfo

    @property
    def fold(self) -> int:
        return self._fold

    def utcoffset(self) -> timedelta | None:
        return None if self._tzinfo is None else checked_offset(self._tzinfo.utcoffset(None), "utcoffset")

    def dst(self) -> timedelta | None:
        return None if self._tzinfo is None else checked_offset(self._tzinfo.dst(None), "dst")

    def tzname(self) -> str | None:
        return None if self._tzinfo is None else checked_name(self._tzinfo.tzname(None))

    def replace(
        self,
        hour: int = KEEP,
        minute: int = KEEP,
        second: int = KEEP,
        microsecond: int = KEEP,
        tzinfo: Zone | None = KEEP,
        *,
        fold: int = KEEP,
    ) -> Self:
        return type(self)(
            self.hour if hour is KEEP else hour,
            self.minute if minute is KEEP else minute,
            self.second if second is KEEP else second,
            self.microsecond if microsecond is KEEP else microsecond,
            self._tzinfo if tzinfo is KEEP else tzinfo,
            fold=self._fold if fold is KEEP else fold,
        )

    def __replace__(self, /, **changes: Any) -> Self:
        return self.replace(**changes)

    def isoformat(self, timespec: str = "auto") -> str:
        return clock_text(self._clock, timespec) + offset_text(offset_micros(self._tzinfo, None))

    def strftime(self, format: str) -> str:
        from ._format import render

        return render(format, 1900, 1, 1, 693_596, self._clock, self)

    __format__ = format_value

    def __str__(self) -> str:
        return self.isoformat()

    def __repr__(self) -> str:
        zone = "" if self._tzinfo is None else f", tzinfo={self._tzinfo!r}"
        return f"{type_name(self)}({clock_arguments(self._clock)}{zone}{', fold=1' if self._fold else ''})"

    def _lead(self, other: time) -> int:
        if self._tzinfo is other._tzinfo:
            return self._clock - other._clock
        mine, theirs = offset_micros(self._tzinfo, None), offset_micros(other._tzinfo, None)
        if (mine is None) != (theirs is None):
            raise TypeError("can't compare offset-naive and offset-aware times")
        return self._clock - (mine or 0) - other._clock + (theirs or 0)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, time):
            return NotImplemented
        return (self.utcoffset() is None) == (other.utcoffset() is None) and self._lead(other) == 0

    def __lt__(self, other: time) -> bool:
        return self._lead(other) < 0 if isinstance(other, time) else NotImplemented

    def __le__(self, other: time) -> bool:
        return self._lead(other) <= 0 if isinstance(other, time) else NotImplemented

    def __gt__(self, other: time) -> bool:
        return self._lead(other) > 0 if isinstance(other, time) else NotImplemented

    def __ge__(self, other: time) -> bool:
        return self._lead(other) >= 0 if isinstance(other, time) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._clock - (offset_micros(self._tzinfo, None) or 0),))

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuild, (type(self), (*split_clock(self._clock), self._tzinfo), self._fold)


time.min = time()
time.max = time(23, 59, 59, 999_999)
