"""Exact conversions from text, floats and tuples, and to tuples."""

from __future__ import annotations

from ._arithmetic import infinity, invalid
from ._context import MAX_EMAX, MIN_ETINY
from ._digits import digits_of, value_of
from ._number import INFINITE, QUIET, SIGNALING, SPECIAL, Decimal, finite, raw, required
from ._signals import CONVERSION_SYNTAX, FLOAT_OPERATION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ._context import Context

_FORM_CODES = {"F": INFINITE, "n": QUIET, "N": SIGNALING}


def _unsigned(text: str) -> str:
    return text[1:] if text[:1] in ("+", "-") else text


def _from_text(text: str, context: Context) -> Decimal:
    text = text.strip().replace("_", "").lower()
    negative = text[:1] == "-"
    text = _unsigned(text)
    mantissa, marker, power = text.partition("e")
    whole, _, fraction = mantissa.partition(".")
    if (whole + fraction).isdecimal() and (not marker or _unsigned(power).isdecimal()):
        exponent = int(power or 0) - len(fraction)
        if not MIN_ETINY <= exponent <= MAX_EMAX:
            return invalid(context)
        return finite(negative, value_of(whole + fraction), exponent)
    if text in ("inf", "infinity"):
        return infinity(negative)
    prefix, marker, payload = text.partition("nan")
    if marker and prefix in ("", "s") and (not payload or payload.isdecimal()):
        return raw(value_of(payload or "0"), 0, (SIGNALING if prefix else QUIET) | negative)
    return invalid(context, CONVERSION_SYNTAX)


def from_float(value: float) -> Decimal:
    if value != value:
        return raw(0, 0, QUIET)
    negative = value < 0 or (value == 0 and float.__repr__(value)[0] == "-")
    if abs(value) == float("inf"):
        return infinity(negative)
    numerator, denominator = value.as_integer_ratio()
    halvings = denominator.bit_length() - 1
    return finite(negative, abs(numerator) * 5**halvings, -halvings)


def _from_tuple(parts: Sequence[Any]) -> Decimal:
    if len(parts) != 3:
        raise ValueError("argument must be a sequence of length 3")
    sign, digits, exponent = parts
    if not isinstance(sign, int) or sign not in (0, 1):
        raise ValueError("sign must be an integer with the value 0 or 1")
    if isinstance(exponent, str):
        if exponent not in _FORM_CODES:
            raise ValueError("string argument in the third position must be 'F', 'n' or 'N'")
    elif not isinstance(exponent, int):
        raise ValueError("exponent must be an integer")
    if not isinstance(digits, (list, tuple)) or not all(isinstance(digit, int) and 0 <= digit <= 9 for digit in digits):
        raise ValueError("coefficient must be a tuple of digits")
    magnitude = value_of("".join([f"{digit:d}" for digit in digits]) or "0")
    if isinstance(exponent, int):
        return finite(sign == 1, magnitude, exponent)
    return raw(0 if exponent == "F" else magnitude, 0, _FORM_CODES[exponent] | sign)


def convert(value: object, context: Context) -> Decimal:
    if isinstance(value, str):
        return _from_text(value, context)
    if isinstance(value, float):
        context._status.signal(FLOAT_OPERATION)
        return from_float(value)
    return _from_tuple(value) if isinstance(value, (list, tuple)) else required(value)


def as_tuple(context: Context, number: Decimal) -> tuple[Any, ...]:
    from ._tuple import DecimalTuple

    digits = tuple(map(int, digits_of(abs(number._coefficient))))
    exponent: int | str = number._exponent
    if number._form & SPECIAL:
        exponent = next(code for code, form in _FORM_CODES.items() if number._form & form)
    return DecimalTuple(int(number.is_signed()), () if number.is_nan() and digits == (0,) else digits, exponent)


OPERATIONS = {"as_tuple": as_tuple, "convert": convert, "from_float": from_float}
