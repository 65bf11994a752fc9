"""ISO 8601 text and week dates."""

from __future__ import annotations

from ._civil import SECOND, from_ordinal, iso_week_date, ordinal_of_iso_week
from ._timedelta import duration
from ._timezone import UTC, timezone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class IsoCalendarDate(tuple[int, int, int]):
    __module__ = "datetime"
    __slots__ = ()

    @property
    def year(self) -> int:
        return self[0]

    @property
    def week(self) -> int:
        return self[1]

    @property
    def weekday(self) -> int:
        return self[2]

    def __repr__(self) -> str:
        return f"datetime.IsoCalendarDate(year={self[0]}, week={self[1]}, weekday={self[2]})"

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


def week_date(ordinal: int) -> IsoCalendarDate:
    return IsoCalendarDate(iso_week_date(ordinal))


class _Malformed(Exception):
    """The text has the wrong shape, as opposed to a field out of range."""


def _number(text: str, width: int) -> int:
    if len(text) != width or not text.isdigit() or not text.isascii():
        raise _Malformed
    return int(text)


def _date_fields(text: str) -> tuple[int, int, int]:
    year = _number(text[:4], 4)
    dash = "-" if text[4:5] == "-" else ""
    rest = text[4 + len(dash) :]
    if rest[:1] != "W":
        if not rest.startswith(dash, 2):
            raise _Malformed
        return year, _number(rest[:2], 2), _number(rest[2 + len(dash) :], 2)
    week, tail = _number(rest[1:3], 2), rest[3:]
    if tail and not tail.startswith(dash):
        raise _Malformed
    try:
        return from_ordinal(ordinal_of_iso_week(year, week, _number(tail[len(dash) :], 1) if tail else 1))
    except ValueError:
        raise _Malformed from None


def _clock_fields(text: str) -> tuple[int, int, int, int]:
    whole, point, fraction = text.replace(",", ".").partition(".")
    if whole[2:3] == ":":
        pairs = whole.split(":")
    else:
        pairs = [whole[:2], whole[2:4], whole[4:]][: max(1, (len(whole) + 1) // 2)]
    if len(pairs) > 3:
        raise _Malformed
    hour, minute, second = [_number(pair, 2) for pair in pairs] + [0] * (3 - len(pairs))
    if not point:
        return hour, minute, second, 0
    if not (fraction.isdigit() and fraction.isascii()):
        raise _Malformed
    return hour, minute, second, int(fraction[:6].ljust(6, "0"))


def _time_fields(text: str) -> tuple[Any, ...]:
    clock, sign, offset = text.partition("Z" if "Z" in text else "+" if "+" in text else "-")
    if not sign:
        return (*_clock_fields(clock), None)
    # CPython lets one stray character, in practice a space, stand before the offset.
    if not clock[-1:].isdigit() and "." not in clock:
        clock = clock[:-1]
    fields = _clock_fields(clock)
    if sign == "Z":
        if offset:
            raise _Malformed
        return (*fields, UTC)
    hours, minutes, seconds, micros = _clock_fields(offset)
    micros += (hours * 3600 + minutes * 60 + seconds) * SECOND
    return (*fields, timezone(duration(-micros if sign == "-" else micros)))


def _date_length(text: str) -> int:
    if text[4:6] == "-W":
        return 10 if text[8:9] == "-" and not text[10:11].isdigit() else 8
    if text[4:5] == "W":
        digits = len(text[7:]) - len(text[7:].lstrip("0123456789"))
        return 7 + digits % 2
    return 10 if text[4:5] == "-" else 8


def _datetime_fields(text: str) -> tuple[Any, ...]:
    length = _date_length(text)
    day = _date_fields(text[:length])
    return day + _time_fields(text[length + 1 :]) if len(text) > length else day


def _parse(text: str, fields: Callable[[str], tuple[Any, ...]]) -> tuple[Any, ...]:
    if not isinstance(text, str):
        raise TypeError("fromisoformat: argument must be str")
    try:
        return fields(text)
    except _Malformed:
        pass
    raise ValueError(f"Invalid isoformat string: {text!r}")


def parse_date(text: str) -> tuple[Any, ...]:
    return _parse(text, _date_fields)


def parse_time(text: str) -> tuple[Any, ...]:
    return _parse(text, lambda text: _time_fields(text.removeprefix("T")))


def parse_datetime(text: str) -> tuple[Any, ...]:
    return _parse(text, _datetime_fields)
