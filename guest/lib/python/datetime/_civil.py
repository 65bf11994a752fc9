"""The proleptic Gregorian calendar and the clock, on plain integers. Day 1 is 0001-01-01."""

from __future__ import annotations

from operator import index

SECOND = 1_000_000
MINUTE = 60_000_000
HOUR = 3_600_000_000
DAY = 86_400_000_000
LAST_DAY = 3_652_059
EPOCH_DAY = 719_163
EPOCH = EPOCH_DAY * DAY

_MONTH_LENGTHS = (0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


def type_name(value: object) -> str:
    kind = type(value)
    return "datetime." + kind.__name__ if kind.__module__ == "datetime" else kind.__name__


def is_leap(year: int) -> bool:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def to_ordinal(year: int, month: int, day: int) -> int:
    # Years that begin in March put the leap day last, and month lengths then follow one formula.
    if month < 3:
        year -= 1
        month += 12
    return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month - 457) // 5 + day - 306


def from_ordinal(ordinal: int) -> tuple[int, int, int]:
    quarters = 4 * ordinal + 1223
    century = quarters // 146_097
    quarters = quarters % 146_097 | 3
    year = 100 * century + quarters // 1461
    fifths = quarters % 1461 // 4 * 5 + 461
    month = fifths // 153
    day = fifths % 153 // 5 + 1
    return (year + 1, month - 12, day) if month > 12 else (year, month, day)


def c_int(value: int) -> int:
    value = int(index(value))
    if not -(1 << 63) <= value < 1 << 63:
        raise OverflowError("Python int too large to convert to C long")
    if not -(1 << 31) <= value < 1 << 31:
        raise OverflowError(f"signed integer is {'greater than maximum' if value > 0 else 'less than minimum'}")
    return value


def checked_ordinal(year: int, month: int, day: int) -> int:
    if not 1 <= year <= 9999:
        raise ValueError(f"year {c_int(year)} is out of range")
    if not 1 <= month <= 12:
        raise ValueError("month must be in 1..12")
    if not 1 <= day <= _MONTH_LENGTHS[month] and not (day == 29 and is_leap(year)):
        raise ValueError("day is out of range for month")
    return to_ordinal(year, month, day)


def checked_clock(hour: int, minute: int, second: int, microsecond: int, fold: int) -> int:
    """Microseconds since midnight."""
    if not (type(hour) is type(minute) is type(second) is type(microsecond) is type(fold) is int):
        hour, minute, second, microsecond, fold = map(c_int, (hour, minute, second, microsecond, fold))
    if not 0 <= hour < 24:
        raise ValueError("hour must be in 0..23")
    if not 0 <= minute < 60:
        raise ValueError("minute must be in 0..59")
    if not 0 <= second < 60:
        raise ValueError("second must be in 0..59")
    if not 0 <= microsecond < SECOND:
        raise ValueError("microsecond must be in 0..999999")
    if not 0 <= fold <= 1:
        raise ValueError("fold must be either 0 or 1")
    return (hour * 3600 + minute * 60 + second) * SECOND + microsecond


def split_clock(clock: int) -> tuple[int, int, int, int]:
    seconds = clock // SECOND
    return seconds // 3600, seconds // 60 % 60, seconds % 60, clock % SECOND


def clock_text(clock: int, timespec: str) -> str:
    hour, minute, second, microsecond = split_clock(clock)
    text = f"{hour:02}:{minute:02}:{second:02}"
    if timespec == "auto":
        return f"{text}.{microsecond:06}" if microsecond else text
    if not isinstance(timespec, str):
        raise TypeError(f"isoformat() argument 2 must be str, not {type_name(timespec)}")
    width = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}.get(timespec)
    if width is None:
        raise ValueError("Unknown timespec value")
    return f"{text}.{microsecond:06}"[:width]


def clock_arguments(clock: int) -> str:
    hour, minute, second, microsecond = split_clock(clock)
    if microsecond:
        return f"{hour}, {minute}, {second}, {microsecond}"
    return f"{hour}, {minute}, {second}" if second else f"{hour}, {minute}"


def offset_text(offset: int | None, separator: str = ":") -> str:
    if offset is None:
        return ""
    text = clock_text(abs(offset), "auto" if offset % MINUTE else "minutes")
    return ("-" if offset < 0 else "+") + text.replace(":", separator)


def iso_week_date(ordinal: int) -> tuple[int, int, int]:
    weekday = (ordinal - 1) % 7
    thursday = ordinal - weekday + 3
    year = from_ordinal(thursday)[0]
    return year, (thursday - to_ordinal(year, 1, 1)) // 7 + 1, weekday + 1


def ordinal_of_iso_week(year: int, week: int, day: int) -> int:
    if not 1 <= year <= 9999:
        raise ValueError(f"Year is out of range: {year}")
    fourth = to_ordinal(year, 1, 4)
    monday = fourth - (fourth - 1) % 7 + 7 * (week - 1)
    if week < 1 or from_ordinal(monday + 3)[0] != year:
        raise ValueError(f"Invalid week: {week}")
    if not 1 <= day <= 7:
        raise ValueError(f"Invalid day: {day} (range is [1, 7])")
    return monday + day - 1


def timestamp_micros(timestamp: float) -> int:
    if isinstance(timestamp, float):
        if timestamp != timestamp:
            raise ValueError("Invalid value NaN (not a number)")
    else:
        timestamp = index(timestamp)
    if not -(1 << 63) <= timestamp < 1 << 63:
        raise OverflowError("timestamp out of range for platform time_t")
    whole = int(timestamp)
    return whole * SECOND + round((timestamp - whole) * 1e6)
