import time


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


at = time.gmtime(1_700_000_000.9)
print(at, at.tm_zone, at.tm_gmtoff, at[:3], at.tm_yday, time.mktime(at), time.asctime(at), time.ctime(0))
print(time.strftime("%F %T %Z %z %j %a %U %V %f %%f", at), time.strftime("%c %Z", (2024, 2, 3, 4, 5, 6, 5, 34, 0)))
print(time.strptime("2024-03-01 10", "%Y-%m-%d %H"), time.mktime((2024, 14, 32, 0, 0, 0, 0, 0, 0)), time.gmtime(-0.5))
started = time.monotonic()
time.sleep(0.001)
print(time.monotonic() >= started, type(time.time()), type(time.perf_counter_ns()), type(time.process_time()))
attempt(
    lambda: time.sleep(-1),
    lambda: time.sleep("1"),
    lambda: time.mktime([1]),
    lambda: time.strftime("%Y", (1, 2)),
    lambda: time.strftime("%Y", (2024, 13, 1, 0, 0, 0, 0, 1, 0)),
    lambda: time.struct_time((1,)),
)
print(time.get_clock_info("monotonic").monotonic, time.get_clock_info("time").adjustable)
