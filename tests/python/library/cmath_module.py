from cmath import *


def show(lines):
    for source in (part for line in lines.strip().splitlines() for part in line.split("; ")):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


show(r"""
sqrt(-1); sqrt(complex(-4, -0.0)); sqrt(0); sqrt(-inf); sqrt(complex(nan, inf)); sqrt(1e308 + 1e308j)
sqrt(5e-324j); sqrt("1"); exp(pi * 1j); exp(1000); exp(-inf); exp(inf); exp(infj); log(-1); log(0); log(8, 2)
log(2, 1); log(inf); log10(100j); atanh(1); atan(1j); cosh(1000); tanh(1000); phase(-1); polar(1 + 1j)
rect(2, pi / 3); rect(inf, 0); rect(1, inf); isclose(1j, 1j + 1e-12); isclose(infj, infj)
isnan(nanj), isinf(infj), isfinite(1)
""")

points = [0.5 + 0.25j, -3 + 4j, 2 + 0j, complex(2, -0.0), complex(-0.0, 2), -2 + 0j, 1e-9 - 1j]
for function in [sqrt, exp, log, sin, cos, tan, sinh, cosh, tanh, asin, acos, atan, asinh, acosh, atanh]:
    print(function.__name__, *(format(function(z), ".13g") for z in points))
for function in [log, asin, acos, atan, asinh, acosh, atanh]:
    print(function.__name__, format(function(-1e300 + 1e299j), ".13g"))
