from fractions import Fraction
from math import *


def show(lines):
    for source in (part for line in lines.strip().splitlines() for part in line.split("; ")):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


show(r"""
pi, e, tau; sqrt(2); sqrt(-1); sqrt("a"); sqrt(10**400); cbrt(-8); exp(1); exp(1e4); exp(-1e4); exp2(0.5)
expm1(1e-9); log(10); log(0); log(-10**400); log(8, 2); log(1000, 10); log(2, 1); log(10**400); log()
log2(2**2000); log10(1000); log10(10**400); log10(5e-324); log1p(-1); pow(2, 0.5); pow(0, -1); pow(-1, 0.5)
pow(10, 400); pow(1.05, 10); sin(pi); cos(1e22); tan(pi / 2); sin(inf); asin(2); acos(-1); atan(inf)
atan2(-0.0, -1); atan2(0, 0); atan2(inf, -inf); atan2(1, 2); sinh(710); sinh(711); cosh(1); tanh(0.5); tanh(-inf)
asinh(3); acosh(0); acosh(2); atanh(1); erf(1); erfc(0); gamma(6); gamma(0); gamma(-1); gamma(200); gamma(-inf)
round(gamma(0.5), 12); lgamma(0); lgamma(1); round(lgamma(10), 12); degrees(1); radians(30); floor(-0.5)
ceil(1e20); floor(Fraction(7, 2)); floor("a"); ceil(nan); trunc(-1.5); trunc("a"); floor(True); fabs(-2)
copysign(1, -0.0); fmod(-7, 2); fmod(1, 0); fmod(inf, 1); remainder(7, 2); modf(-1.5); modf(inf); modf(nan)
frexp(8); frexp(inf); ldexp(1, 10**20); ldexp(1, -10**20); ldexp(1, 1.0); fma(0.1, 10, -1); fma(inf, 0, 1)
fma(1e308, 10, 1); nextafter(1, 2); nextafter(0, -1); nextafter(1, 0, steps=3); nextafter(-5e-324, 1)
nextafter(1, 2, steps=10**40); nextafter(1, 2, steps=-1); ulp(0); ulp(nan); isclose(1, 1 + 1e-10)
isclose(0, 1e-10, abs_tol=1e-9); isclose(inf, inf); isclose(1, 1, rel_tol=-1); isnan(nan), isinf(1), isfinite(1)
gcd(); gcd(-12, 18); gcd(0, 0); gcd(2**70, 6**50, 48); gcd(1.0); lcm(); lcm(4, -6); lcm(0, 0); isqrt(2**52 - 1)
isqrt(10**41); isqrt(-1); factorial(0); factorial(40); factorial(-1); factorial(2.0); factorial(2**70)
comb(60, 30); comb(100, 50); comb(3, 5); comb(10**20, 2); comb(-1, 1); comb(1, -1); perm(5); perm(30, 20)
perm(2, 3); perm(2**80, 2**70); fsum([0.1] * 10); fsum([]); fsum([1e16, 1, 1e-16]); fsum([inf, -inf])
fsum([inf, nan]); fsum([1e308, 1e308]); prod([]); prod([2, 2.5], start=3); sumprod([1, 2], [3, 4])
sumprod([0.1] * 10, [1] * 10); sumprod([Fraction(1, 3)], [2]); sumprod([inf], [1.0]); sumprod([1], []); hypot()
hypot(1, 2, 2); hypot(nan, inf); hypot(1e308, 1e308); dist((1, 1), [4, 5]); dist([1], [1, 2])
""")

for function in [exp, log1p, sin, cos, tan, asin, atan, sinh, cosh, tanh, asinh, atanh, sqrt]:
    print(function.__name__, [function(x) for x in (0.0, -0.0, 5e-324, 1e-200, nan)])
print(all(log10(10**n) == n for n in range(300)), all(log2(2.0**n) == n for n in range(-1074, 1024)))
