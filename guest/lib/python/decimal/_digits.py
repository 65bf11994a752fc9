"""Coefficients: counting, converting and rounding away digits."""

from __future__ import annotations

ROUND_UP = "ROUND_UP"
ROUND_DOWN = "ROUND_DOWN"
ROUND_CEILING = "ROUND_CEILING"
ROUND_FLOOR = "ROUND_FLOOR"
ROUND_HALF_UP = "ROUND_HALF_UP"
ROUND_HALF_DOWN = "ROUND_HALF_DOWN"
ROUND_HALF_EVEN = "ROUND_HALF_EVEN"
ROUND_05UP = "ROUND_05UP"

_MODES = (ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_DOWN, ROUND_UP, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_DOWN, ROUND_05UP)


def checked_rounding(mode: str) -> str:
    if mode not in _MODES:
        raise TypeError(
            "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n"
            "   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]"
        )
    return mode


def ten_to(power: int) -> int:
    result: int = 10**power
    return result


def count_digits(magnitude: int) -> int:
    bits = magnitude.bit_length()
    if bits < 200:
        return len(str(magnitude))
    count = (bits - 1) * 30_102_999_566 // 100_000_000_000 + 1
    return count + 1 if magnitude >= 10**count else count


def digits_of(magnitude: int) -> str:
    """Like `str`, which refuses very long integers."""
    if magnitude.bit_length() < 2000:
        return str(magnitude)
    half = magnitude.bit_length() * 3 // 20
    high, low = divmod(magnitude, 10**half)
    return digits_of(high) + digits_of(low).zfill(half)


def value_of(digits: str) -> int:
    """Like `int`, which refuses very long texts."""
    if len(digits) < 600:
        return int(digits)
    half = len(digits) // 2
    return value_of(digits[:-half]) * ten_to(half) + value_of(digits[-half:])


def strip_zeros(magnitude: int, most: int) -> tuple[int, int]:
    """The magnitude without up to `most` trailing zeros, and how many went."""
    if magnitude % 10 or most <= 0:
        return magnitude, 0
    digits = digits_of(magnitude)
    count = min(most, len(digits) - len(digits.rstrip("0")))
    return magnitude // ten_to(count), count


def drop_digits(magnitude: int, count: int, negative: bool, mode: str) -> tuple[int, bool]:
    """The magnitude rounded to `count` fewer digits, and whether anything was lost."""
    if count > 40:
        count = min(count, magnitude.bit_length() // 3 + 2)
    unit = 10**count
    kept = magnitude // unit
    lost = magnitude - kept * unit
    if not lost:
        return kept, False
    if mode == ROUND_HALF_EVEN:
        away = 2 * lost + (kept & 1) > unit
    elif mode == ROUND_HALF_UP:
        away = 2 * lost >= unit
    elif mode == ROUND_HALF_DOWN:
        away = 2 * lost > unit
    elif mode == ROUND_05UP:
        away = kept % 5 == 0
    else:
        away = mode == ROUND_UP or mode == (ROUND_FLOOR if negative else ROUND_CEILING)
    return kept + 1 if away else kept, True
