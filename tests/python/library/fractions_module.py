import copy
import math
import numbers
from decimal import Decimal
from fractions import Fraction as F


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for source in (
    "3/4",
    " -6 / 8 ",
    "1_0.5e-2",
    ".5",
    "7.",
    0.1,
    Decimal("1.10"),
    True,
    "1/0",
    "1/-2",
    "x",
    "",
    None,
    math.inf,
):
    attempt(lambda: F(source))
for a, b in ((F(3, 4), F(-5, 6)), (F(7, 2), 2), (3, F(2, 3)), (F(1, 4), 0.5), (2.0, F(3))):
    print([a + b, a - b, a * b, a / b, a // b, a % b, divmod(a, b), a < b, a == b, round(a**b, 9)])
print(
    F(math.pi).limit_denominator(1000),
    F(-3, 2).limit_denominator(1),
    round(F(5, 2)),
    round(F(1234, 7), 2),
    round(F(1234, 7), -1),
)
print(
    hash(F(1, 2)) == hash(0.5),
    hash(F(-1, 3)),
    int(F(-7, 2)),
    math.ceil(F(7, 2)),
    copy.deepcopy(F(1, 3)),
    isinstance(F(1), numbers.Real),
)
for spec in (">12", "+#", ",", ".3f", "012,.1f", ".2e", ".4g", "#.3g", ".1%", "z.1f", "d", "08"):
    attempt(lambda: [format(value, spec) for value in (F(123456, 7), F(-1, 300), F(0), F(5))])
attempt(
    lambda: F(3, 4) / 0,
    lambda: F(0) ** -1,
    lambda: F(1.5, 2),
    lambda: F(1) % 0,
    lambda: F(1) // 0,
    lambda: F.from_float("1"),
    lambda: F(1) + "a",
)
