import re
import sys
import traceback


def show(text):
    print(re.sub(r'File "[^"<]*"', 'File "test"', text))


def report(action):
    try:
        action()
    except BaseException as error:
        show("".join(traceback.format_exception(type(error), error, error.__traceback__.tb_next)))


def divide(a, b):
    return a / b


def nested():
    rows = {"a": [1]}
    total = 1 + divide(rows["a"][0], 0)  # a comment


def spread():
    print(divide(
        1,
        int(
            0
        )

        + 0,
    ))


def spread_plain():
    return divide(
        1,
        0
        + 0
        + 0
        + 0,
    )


def long_raise():
    raise ValueError(
        "one"
        "two"
        "three"
    )


def long_sum():
    print(1 +
          2 +
          "three")


def chained():
    try:
        try:
            {}["日本"] + 1
        except KeyError as error:
            raise ValueError("wrapped") from error
    except ValueError as error:
        error.add_note("first\nsecond")
        assert not error, "still failing"


def descend(n):
    if n == 0:
        raise OSError
    descend(n - 1)


def grouped():
    try:
        divide(1, 0)
    except ZeroDivisionError as error:
        inner = ExceptionGroup("inner", [KeyError(n) for n in range(17)])
        raise ExceptionGroup("outer", [error, ValueError("a\nb"), inner])


def misspelt():
    counter = 1
    print(countr)


def misimported():
    from itertools import permutation


for action in (nested, spread, spread_plain, long_raise, long_sum, chained, grouped, misspelt):
    report(action)
report(lambda: descend(6))
report(lambda: math.pi)
report(lambda: [].apend(1))
report(lambda: "".Upper)
report(lambda: zzzzzz)
try:
    misimported()
except ImportError as error:
    print(traceback.format_exception_only(error)[0].endswith("Did you mean: 'permutations'?\n"))
for details in (("f.py", 2, 7, "  x = = 1\n", 2, 9), ("f.py", 1, 3, "a (b\n", 3, 1), ("f.py", 1, 99, "abc", 1, 0), ("f.py", None, None, None)):
    print("".join(traceback.format_exception_only(SyntaxError("invalid syntax", details))))
try:
    nested()
except ZeroDivisionError:
    print([(frame.name, frame.lineno, frame.line) for frame in traceback.extract_tb(sys.exc_info()[2])])
    show(traceback.format_exc(limit=-1))
print(traceback.format_exc(), traceback.extract_stack(limit=1)[0].name)
print(traceback.format_exception_only(ExceptionGroup("g", [OSError(1)]), show_group=True))
