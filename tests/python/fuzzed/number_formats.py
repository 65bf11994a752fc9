from decimal import Decimal
from fractions import Fraction
from itertools import product


def attempt(value, spec):
    try:
        return format(value, spec)
    except ValueError:
        return "refused"


for align, width, precision in product(["", "<"], ["", "0", "00", "000", "07", "007"], ["", ".0", ".00", ".02", "."]):
    specs = [align + width + precision + kind for kind in ("", "f")]
    print(specs[0], [attempt(value, spec) for value in (Fraction(22, 7), Decimal("3.14")) for spec in specs])

print([attempt(Decimal("1.5"), f".{precision}") for precision in (10**18 - 1, 10**18)])

for spec in ["٣", "=1٣", "٣1.2", ".٣f", "٠5", "5.٠f", "٣<8", "²"]:
    print(spec, [attempt(value, spec) for value in (Fraction(22, 7), Decimal("3.14"), 3.14)])

for spec in ["N", "19.33311N", ".2N", ",N", "zN"]:
    print(spec, [attempt(value, spec) for value in (Decimal("-12345.678"), Decimal("1.5e30"), Fraction(22, 7), 3.14)])
