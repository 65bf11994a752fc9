import copy
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


east = timezone(timedelta(hours=5, minutes=30), "IST")
day, moment = date(2024, 2, 29), datetime(2024, 12, 30, 14, 5, 9, 1200)
values = [
    day,
    moment,
    moment.replace(tzinfo=east, fold=1),
    time(1, 2),
    time(1, 2, 3, tzinfo=UTC, fold=1),
    east,
    timezone.min,
]
values += [timedelta(0), timedelta(-1, 5, 7), timedelta(weeks=1.5, hours=-0.1), timedelta.max, date.min, datetime.max]
for value in values:
    print(repr(value), value, type(value), copy.deepcopy(value) == value, hash(copy.copy(value)) == hash(value))
print(day + timedelta(365), day - timedelta(hours=1), day - date(2000, 1, 1), moment.isocalendar(), day.weekday())
print(moment.timetuple(), moment.ctime(), moment.timestamp(), moment.astimezone(east), repr(moment.astimezone()))
print(
    timedelta(1) / 7, timedelta(1) * 0.3, divmod(timedelta(1), timedelta(hours=7)), timedelta(1) / timedelta(hours=16)
)
print(
    [moment.isoformat(" ", spec) for spec in ("hours", "minutes", "seconds", "milliseconds")], f"{day:%d.%m.%y}|{day}"
)
print(day == datetime(2024, 2, 29), moment == moment.replace(tzinfo=UTC), datetime.fromtimestamp(1e9 + 0.5, east))
for code in "aAbBcCdDefFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%Q":
    print(code, [value.strftime("%" + code) for value in values[:5]])
print(moment.strftime("%-d %-m %-I %_M %^a %^B %#p %10A %4d %-j %Ey %:z é %"), values[2].strftime("%:z"))
for text in (
    "2024-03-01",
    "20240301T1015",
    "2024-W09-5",
    "2024-03-01 10:15:30Z",
    "2024-03-01T10:15:30,5-03",
    "2024-03-01T10:15:30.123456789+05:30",
    "2024-03-01 10:15:30 +0100",
    "2024-3-1",
    "2024-13-01",
    "2024-03-01T",
    "2024-03-01T24:00:00",
    "",
):
    attempt(
        lambda: datetime.fromisoformat(text), lambda: date.fromisoformat(text), lambda: time.fromisoformat(text[11:])
    )
for text, format in (
    ("10/Oct/2023:13:55:36 -0700", "%d/%b/%Y:%H:%M:%S %z"),
    ("march 5,  99 12:30 am", "%B %d, %y %I:%M %p"),
    ("2024 366", "%Y %j"),
    ("2020 53 7", "%G %V %u"),
    ("2024 10 Mon", "%Y %U %a"),
    ("2024 0 0", "%Y %W %w"),
    ("2024131", "%Y%m%d"),
    ("1.25 UTC+00:00", "%S.%f %Z%z"),
    ("2023-02-29", "%Y-%m-%d"),
    ("2024-01-01x", "%Y-%m-%d"),
    ("01/02", "%Y"),
    ("1", "%Q"),
    ("1", "%"),
    ("1", "%V"),
    (None, "%Y"),
    ("2024-1-5", "%Y-%-m-%-d"),
    ("2024-01-05", "%F"),
    ("10:11:12", "%T"),
    ("61", "%S"),
    (" 5", "%H"),
    ("1", "% "),
):
    attempt(lambda: datetime.strptime(text, format))


class Summer(tzinfo):
    def utcoffset(self, dt):
        return timedelta(hours=1) + self.dst(dt)

    def dst(self, dt):
        return timedelta(hours=4 <= dt.month <= 9)


class Holiday(date):
    pass


print(datetime(2024, 6, 1, tzinfo=UTC).astimezone(Summer()), repr(Holiday(2024, 1, 1) + timedelta(1)))
attempt(
    lambda: date(0, 1, 1),
    lambda: date(2024, 1.0, 1),
    lambda: date("2024", 1, 1),
    lambda: time(24),
    lambda: time(tzinfo=1),
    lambda: date.max + timedelta(1),
    lambda: timedelta(10**9),
    lambda: timedelta(days="1"),
    lambda: timedelta(1) / 0,
    lambda: moment < values[2],
    lambda: moment - values[2],
    lambda: timezone(timedelta(1)),
    lambda: day.replace(year=2023),
    lambda: date.fromisocalendar(2023, 53, 1),
    lambda: datetime.fromtimestamp(1.7e12),
    lambda: datetime.combine(day, 1),
    lambda: moment.replace(tzinfo=Summer()).tzname(),
    lambda: date.fromisoformat(day),
    lambda: date.fromordinal(0),
)
