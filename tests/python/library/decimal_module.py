import decimal
import math
import numbers
from decimal import Context, Decimal, getcontext, localcontext
from fractions import Fraction


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


D = Decimal
print(getcontext(), decimal.BasicContext, Decimal, isinstance(D(1), numbers.Number), isinstance(D(1), numbers.Real))
for source in (
    "1.50",
    "-0.00",
    " 1_000 ",
    "+.5e-9",
    "12E3",
    "-inf",
    "nan12",
    "sNaN",
    "١٢",
    0.1,
    True,
    (1, (1, 2), -1),
    "1,5",
    "",
    "-",
    ".",
    ".-5",
    None,
):
    attempt(lambda: (D(source), D(source).as_tuple(), D(source).to_eng_string()))
for a, b in ((D("19.99"), 3), (D("1.10"), D("-1.1")), (7, D("0.30")), (D("1e30"), D("1e-30")), (D("-0"), D(5))):
    attempt(lambda: (a + b, a - b, a * b, a / b, a < b, a == b), lambda: (a // b, a % b, divmod(a, b)))
for mode in ("UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "05UP"):
    print(
        mode,
        *[
            D(text).quantize(D("0.01"), "ROUND_" + mode)
            for text in ("2.665", "-2.675", "0.001", "-0.004", "9.999", "3")
        ],
    )
print(D(2).sqrt(), D("0.25").sqrt(), D(10).ln(), D(2).log10(), D(1000).log10(), D(1).exp(), D(-50).exp())
print(D("1.05") ** 10, D("1.004") ** 360, D(2) ** -3, D(4) ** D("0.5"), D("1.07") ** (D(1) / 12), pow(D(7), 20, 13))
print(
    round(D("2.5")),
    round(D("2.675"), 2),
    int(D("-7.9")),
    math.floor(D("-7.1")),
    float(D("0.1")),
    D("1200.00").normalize(),
)
print(
    hash(D("2.50")) == hash(2.5),
    D("0.1") == 0.1,
    D("0.5") == Fraction(1, 2),
    D("0.75").as_integer_ratio(),
    D(1).next_plus(),
)
for spec in ("", ",", ",.2f", "012,.1f", "*^+14.3e", ".1%", ".3g", "=12", "z.0f", "#.0f", "_", "d"):
    attempt(lambda: [format(D(text), spec) for text in ("1234567.895", "-0.004", "0", "1E+3", "NaN")])
with localcontext(prec=5, rounding=decimal.ROUND_DOWN) as context:
    context.clear_flags()
    print(D(2) / 3, +D("1.234567"), context, context.flags[decimal.Inexact])
    context.traps[decimal.Inexact] = context.traps[decimal.FloatOperation] = True
    attempt(lambda: D(1) / 3, lambda: D(1.5), lambda: D("1.005").quantize(D("0.01")))
with localcontext(decimal.ExtendedContext):
    print(D(1) / 0, D(0) / 0, D("9e999999") * 10, D("1e-999999") / 3, D("x"))
print(
    Context(prec=3).create_decimal("1.2345"),
    Context(prec=3).add(1, D("0.005")),
    len(str(Context(prec=5000).divide(1, 7))),
)
attempt(
    lambda: D(1) / 0,
    lambda: D(0) / 0,
    lambda: D(1) % 0,
    lambda: divmod(D(1), 0),
    lambda: D("1e30").quantize(D("0.01")),
    lambda: D(-1).sqrt(),
    lambda: D("nan") < 1,
    lambda: int(D("inf")),
    lambda: D(1).quantize(0.01),
    lambda: D(1).quantize(D(1), "up"),
    lambda: Context(prec=0),
    lambda: D("9e999999") * 10,
    lambda: localcontext(precision=3),
)
