import copy
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


york = ZoneInfo("America/New_York")
print(
    repr(york),
    york,
    york.key,
    york is ZoneInfo("America/New_York"),
    copy.deepcopy(york) is york,
    "Asia/Tokyo" in available_timezones(),
)
for start in (datetime(2024, 3, 10, 6, tzinfo=UTC), datetime(2024, 11, 3, 5, tzinfo=UTC)):
    for step in range(5):
        instant = start + step * timedelta(minutes=30)
        local = instant.astimezone(york)
        print(repr(local), local.tzname(), local.dst(), local == instant, local.timestamp() == instant.timestamp())
for fold in (0, 1):
    print(datetime(2024, 3, 10, 2, 30, tzinfo=york, fold=fold), datetime(2024, 11, 3, 1, 30, tzinfo=york, fold=fold))
print(datetime(2024, 1, 1, tzinfo=ZoneInfo("Australia/Lord_Howe")).dst(), datetime(1800, 1, 1, tzinfo=york))
print(time(9, tzinfo=york), time(9, tzinfo=ZoneInfo("UTC")))
attempt(lambda: ZoneInfo("Mars/Olympus"), lambda: ZoneInfo("/UTC"), lambda: ZoneInfo("../UTC"), lambda: ZoneInfo(""))
