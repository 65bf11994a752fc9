"""Months and years, as numbers, text and HTML."""

from __future__ import annotations

from ._grid import (
    Calendar,
    Day,
    IllegalMonthError,
    IllegalWeekdayError,
    Month,
    day_abbr,
    day_name,
    isleap,
    leapdays,
    mdays,
    month_abbr,
    month_name,
    monthrange,
    timegm,
    weekday,
)
from ._layout import HTMLCalendar, TextCalendar

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = Day
JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE, JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER = Month

__all__ = [
    "Calendar",
    "Day",
    "HTMLCalendar",
    "IllegalMonthError",
    "IllegalWeekdayError",
    "Month",
    "TextCalendar",
    "calendar",
    "day_abbr",
    "day_name",
    "firstweekday",
    "isleap",
    "leapdays",
    "mdays",
    "month",
    "month_abbr",
    "month_name",
    "monthcalendar",
    "monthrange",
    "prcal",
    "prmonth",
    "setfirstweekday",
    "timegm",
    "weekday",
    "weekheader",
]
__all__ += [*Day.__members__, *Month.__members__]

error = ValueError
_shared = TextCalendar()
firstweekday = _shared.getfirstweekday
monthcalendar = _shared.monthdayscalendar
week = _shared.formatweek
weekheader = _shared.formatweekheader
month = _shared.formatmonth
calendar = _shared.formatyear
prweek = _shared.prweek
prmonth = _shared.prmonth
prcal = _shared.pryear


def setfirstweekday(firstweekday: int) -> None:
    if not 0 <= firstweekday <= 6:
        raise IllegalWeekdayError(firstweekday)
    _shared.firstweekday = firstweekday
