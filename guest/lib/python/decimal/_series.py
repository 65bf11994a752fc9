"""Logarithms and exponentials in binary fixed point: an integer `n` stands for `n / 2 ** bits`.

Each result is within a few units of the last place; callers ask for spare bits.
"""

from __future__ import annotations

from math import isqrt

_GUARD = 40
_ln_ten = (0, 0)


def _ln_ratio(numerator: int, denominator: int, bits: int) -> int:
    """For a ratio between 0.1 and 10. Square roots bring it near one, where the series for atanh is short."""
    roots = isqrt(bits) // 3 + 2
    work = bits + roots + _GUARD
    one = 1 << work
    value = (numerator << work) // denominator
    for _ in range(roots):
        value = isqrt(value << work)
    term = (abs(value - one) << work) // (value + one)
    square = term * term >> work
    total, odd = 0, 1
    while term:
        total += term // odd
        term = term * square >> work
        odd += 2
    total >>= _GUARD - 1
    return total if value >= one else -total


def ln_ten(bits: int) -> int:
    global _ln_ten
    if _ln_ten[0] < bits:
        _ln_ten = (bits + 64, _ln_ratio(10, 1, bits + 64))
    return _ln_ten[1] >> (_ln_ten[0] - bits)


def ln_fixed(magnitude: int, digits: int, exponent: int, bits: int) -> int:
    """The logarithm of `magnitude * 10 ** exponent`, where the magnitude has `digits` digits."""
    decades = exponent + digits - 1
    spare = decades.bit_length()
    return _ln_ratio(magnitude, 10 ** (digits - 1), bits) + (decades * ln_ten(bits + spare) >> spare)


def exp_fixed(power: int, bits: int) -> tuple[int, int]:
    """The exponential, as a fixed-point mantissa between 1 and 10 and a power of ten."""
    halvings = isqrt(bits) // 2 + 2
    spare = halvings + _GUARD + (power >> bits).bit_length()
    work = bits + spare
    decades, rest = divmod(power << spare, ln_ten(work))
    total = term = 1 << work
    count = 0
    while term:
        count += 1
        term = (term * rest >> (work + halvings)) // count
        total += term
    for _ in range(halvings):
        total = total * total >> work
    return total >> spare, decades
