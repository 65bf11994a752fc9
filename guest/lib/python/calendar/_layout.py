"""Calendars as plain text and as HTML tables."""

from __future__ import annotations

from ._grid import Calendar, check_month, day_abbr, day_name, in_rows, month_name


def _title(year: int, month: int, with_year: bool) -> str:
    check_month(month)
    return f"{month_name[month]} {year}" if with_year else month_name[month]


class TextCalendar(Calendar):
    __module__ = "calendar"

    def formatday(self, day: int, weekday: int, width: int) -> str:
        return (f"{day:2}" if day else "").center(width)

    def formatweek(self, theweek: list[tuple[int, int]], width: int) -> str:
        return " ".join([self.formatday(day, weekday, width) for day, weekday in theweek])

    def formatweekday(self, day: int, width: int) -> str:
        return (day_abbr if width < 9 else day_name)[day][:width].center(width)

    def formatweekheader(self, width: int) -> str:
        return " ".join([self.formatweekday(day, width) for day in self.iterweekdays()])

    def formatmonthname(self, theyear: int, themonth: int, width: int, withyear: bool = True) -> str:
        return _title(theyear, themonth, withyear).center(width)

    def _lines(self, year: int, month: int, width: int, with_year: bool) -> list[str]:
        title = self.formatmonthname(year, month, 7 * width + 6, with_year)
        weeks = [self.formatweek(week, width) for week in self.monthdays2calendar(year, month)]
        return [title, self.formatweekheader(width), *weeks]

    def formatmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> str:  # noqa: E741
        return "".join([line.rstrip() + "\n" * max(l, 1) for line in self._lines(theyear, themonth, max(w, 2), True)])

    def formatyear(self, theyear: int, w: int = 2, l: int = 1, c: int = 6, m: int = 3) -> str:  # noqa: E741
        width, gutter = max(w, 2), " " * max(c, 2)
        column = 7 * width + 6
        lines = [str(theyear).center(m * column + (m - 1) * len(gutter))]
        for months in in_rows([self._lines(theyear, month, width, False) for month in range(1, 13)], m):
            lines.append("")
            for row in range(max(map(len, months))):
                lines.append(gutter.join([(month[row] if row < len(month) else "").center(column) for month in months]))
        return "".join([line.rstrip() + "\n" * max(l, 1) for line in lines])

    def prweek(self, theweek: list[tuple[int, int]], width: int) -> None:
        print(self.formatweek(theweek, width), end="")

    def prmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> None:  # noqa: E741
        print(self.formatmonth(theyear, themonth, w, l), end="")

    def pryear(self, theyear: int, w: int = 0, l: int = 0, c: int = 6, m: int = 3) -> None:  # noqa: E741
        print(self.formatyear(theyear, w, l, c, m), end="")


def _table_start(css_class: str) -> str:
    return f'<table border="0" cellpadding="0" cellspacing="0" class="{css_class}">\n'


class HTMLCalendar(Calendar):
    __module__ = "calendar"
    cssclasses = cssclasses_weekday_head = [name.lower() for name in day_abbr]
    cssclass_noday = "noday"
    cssclass_month = cssclass_month_head = "month"
    cssclass_year = cssclass_year_head = "year"

    def formatday(self, day: int, weekday: int) -> str:
        return f'<td class="{self.cssclasses[weekday] if day else self.cssclass_noday}">{day or "&nbsp;"}</td>'

    def formatweek(self, theweek: list[tuple[int, int]]) -> str:
        return f"<tr>{''.join([self.formatday(day, weekday) for day, weekday in theweek])}</tr>"

    def formatweekday(self, day: int) -> str:
        return f'<th class="{self.cssclasses_weekday_head[day]}">{day_abbr[day]}</th>'

    def formatweekheader(self) -> str:
        return f"<tr>{''.join(map(self.formatweekday, self.iterweekdays()))}</tr>"

    def formatmonthname(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        return f'<tr><th colspan="7" class="{self.cssclass_month_head}">{_title(theyear, themonth, withyear)}</th></tr>'

    def formatmonth(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        rows = [self.formatmonthname(theyear, themonth, withyear=withyear), self.formatweekheader()]
        rows += map(self.formatweek, self.monthdays2calendar(theyear, themonth))
        return _table_start(self.cssclass_month) + "\n".join(rows) + "\n</table>\n"

    def formatyear(self, theyear: int, width: int = 3) -> str:
        width = max(width, 1)
        cells = [f"<td>{self.formatmonth(theyear, month, withyear=False)}</td>" for month in range(1, 13)]
        head = f'<tr><th colspan="{width}" class="{self.cssclass_year_head}">{theyear}</th></tr>'
        body = "".join([f"<tr>{''.join(row)}</tr>" for row in in_rows(cells, width)])
        return f"{_table_start(self.cssclass_year)}{head}{body}</table>"
