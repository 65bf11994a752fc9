"""Names, month lengths, and the days of a month arranged in weeks."""

from __future__ import annotations

from datetime import date
from enum import IntEnum
from operator import index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any

day_name = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
month_name = ["", *"January February March April May June July August September October November December".split()]
day_abbr = [name[:3] for name in day_name]
month_abbr = [name[:3] for name in month_name]
mdays = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


class _CalendarConstant(IntEnum):
    def __repr__(self) -> str:
        return "calendar." + self.name


_define: Any = _CalendarConstant
Day = _define("Day", [name.upper() for name in day_name], start=0, module="calendar")
Month = _define("Month", [name.upper() for name in month_name[1:]], module="calendar")
_DAYS = tuple(Day)


class IllegalMonthError(ValueError, IndexError):
    __module__ = "calendar"

    def __init__(self, month: int) -> None:
        self.month = month

    def __str__(self) -> str:
        return f"bad month number {self.month!r}; must be 1-12"


class IllegalWeekdayError(ValueError):
    __module__ = "calendar"

    def __init__(self, weekday: int) -> None:
        self.weekday = weekday

    def __str__(self) -> str:
        return f"bad weekday number {self.weekday!r}; must be 0 (Monday) to 6 (Sunday)"


def check_month(month: int) -> None:
    if not 1 <= month <= 12:
        raise IllegalMonthError(month)


def isleap(year: int) -> bool:
    return year % (400 if year % 100 == 0 else 4) == 0


def leapdays(y1: int, y2: int) -> int:
    return sum([sign * ((y2 - 1) // period - (y1 - 1) // period) for sign, period in ((1, 4), (-1, 100), (1, 400))])


def weekday(year: int, month: int, day: int) -> int:
    # Weekdays repeat every 400 years, which reaches the years that `date` cannot hold.
    found: int = _DAYS[date(index(year) % 400 + 400, month, day).weekday()]
    return found


def _length(year: int, month: int) -> int:
    return 29 if month == 2 and isleap(year) else mdays[month]


def monthrange(year: int, month: int) -> tuple[int, int]:
    check_month(month)
    return weekday(year, month, 1), _length(year, month)


def timegm(tuple: Sequence[int]) -> int:
    year, month, day, hour, minute, second = tuple[:6]
    return ((date(year, month, 1) - date(1970, 1, 1)).days + day - 1) * 86400 + hour * 3600 + minute * 60 + second


def in_rows[T](items: Iterable[T], width: int) -> list[list[T]]:
    cells = list(items)
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _by_month[T](weeks: Callable[[int, int], T], year: int, width: int) -> list[list[T]]:
    return in_rows([weeks(year, month) for month in range(1, 13)], width)


class Calendar:
    __module__ = "calendar"

    def __init__(self, firstweekday: int = 0) -> None:
        self._first = firstweekday

    def getfirstweekday(self) -> int:
        return self._first % 7

    def setfirstweekday(self, firstweekday: int) -> None:
        self._first = firstweekday

    firstweekday = property(getfirstweekday, setfirstweekday)

    def iterweekdays(self) -> Iterator[int]:
        return ((self._first + column) % 7 for column in range(7))

    def itermonthdays4(self, year: int, month: int) -> Iterator[tuple[int, int, int, int]]:
        opening, length = monthrange(year, month)
        lead = (opening - self._first) % 7
        before = (year, month - 1) if month > 1 else (year - 1, 12)
        after = (year, month + 1) if month < 12 else (year + 1, 1)
        for cell in range(-(-(lead + length) // 7) * 7):
            day, column = cell - lead + 1, (self._first + cell) % 7
            if day < 1:
                yield *before, day + _length(*before), column
            elif day > length:
                yield *after, day - length, column
            else:
                yield year, month, day, column

    def itermonthdays3(self, year: int, month: int) -> Iterator[tuple[int, int, int]]:
        return (cell[:3] for cell in self.itermonthdays4(year, month))

    def itermonthdays2(self, year: int, month: int) -> Iterator[tuple[int, int]]:
        return ((day if owner == month else 0, column) for _, owner, day, column in self.itermonthdays4(year, month))

    def itermonthdays(self, year: int, month: int) -> Iterator[int]:
        return (day for day, _ in self.itermonthdays2(year, month))

    def itermonthdates(self, year: int, month: int) -> Iterator[date]:
        return (date(*cell) for cell in self.itermonthdays3(year, month))

    def monthdatescalendar(self, year: int, month: int) -> list[list[date]]:
        return in_rows(self.itermonthdates(year, month), 7)

    def monthdays2calendar(self, year: int, month: int) -> list[list[tuple[int, int]]]:
        return in_rows(self.itermonthdays2(year, month), 7)

    def monthdayscalendar(self, year: int, month: int) -> list[list[int]]:
        return in_rows(self.itermonthdays(year, month), 7)

    def yeardatescalendar(self, year: int, width: int = 3) -> list[list[Any]]:
        return _by_month(self.monthdatescalendar, year, width)

    def yeardays2calendar(self, year: int, width: int = 3) -> list[list[Any]]:
        return _by_month(self.monthdays2calendar, year, width)

    def yeardayscalendar(self, year: int, width: int = 3) -> list[list[Any]]:
        return _by_month(self.monthdayscalendar, year, width)
