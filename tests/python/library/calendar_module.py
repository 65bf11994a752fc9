import calendar


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


print(calendar.monthrange(2024, 2), calendar.weekday(12000, 1, 1), calendar.isleap(1900), calendar.leapdays(1900, 2025))
print(
    calendar.month_name[3],
    list(calendar.day_abbr),
    calendar.month_abbr[1:3],
    repr(calendar.MAY),
    calendar.SUNDAY,
    calendar.Day(2).name,
)
print(
    calendar.month(2024, 2),
    calendar.month(2024, 9, 4, 2),
    calendar.calendar(2025),
    calendar.calendar(2025, 3, 1, 2, 5),
    sep="",
)
sunday = calendar.Calendar(calendar.SUNDAY)
print(
    calendar.monthcalendar(2021, 2), sunday.monthdatescalendar(2025, 1)[0], list(sunday.itermonthdays4(2024, 12))[-2:]
)
print(
    calendar.HTMLCalendar().formatmonth(2024, 2),
    len(calendar.HTMLCalendar().formatyear(2024)),
    calendar.timegm((2024, 3, 1, 1, 2, 3)),
)
calendar.setfirstweekday(6)
print(calendar.weekheader(9), calendar.firstweekday(), sunday.yeardayscalendar(2024)[3][2][0])
attempt(
    lambda: calendar.monthrange(2024, 13), lambda: calendar.setfirstweekday(7), lambda: calendar.weekday(2023, 2, 29)
)
