"""Rounding to a context, and the basic operations in full generality."""

from __future__ import annotations

from ._digits import (
    ROUND_05UP,
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    checked_rounding,
    count_digits,
    drop_digits,
    strip_zeros,
    ten_to,
)
from ._number import INFINITE, NAN, NEGATIVE, QUIET, SIGNALING, SPECIAL, Decimal, finite, raw
from ._signals import (
    CLAMPED,
    DIVISION_BY_ZERO,
    DIVISION_IMPOSSIBLE,
    DIVISION_UNDEFINED,
    INEXACT,
    INVALID_OPERATION,
    OVERFLOW,
    ROUNDED,
    SUBNORMAL,
    UNDERFLOW,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._context import Context


def infinity(negative: bool) -> Decimal:
    return raw(0, 0, INFINITE | negative)


def invalid(context: Context, condition: int = INVALID_OPERATION) -> Decimal:
    context._status.signal(condition)
    return raw(0, 0, QUIET)


def propagated_nan(context: Context, *operands: Decimal) -> Decimal | None:
    for kind in (SIGNALING, QUIET):
        for operand in operands:
            if operand._form & kind:
                if kind == SIGNALING:
                    context._status.signal(INVALID_OPERATION)
                payload = operand._coefficient and operand._coefficient % ten_to(context.prec - context.clamp)
                return raw(payload, 0, QUIET | operand._form & NEGATIVE)
    return None


def leading_place(number: Decimal) -> int:
    return 0 if number._form & SPECIAL else number._exponent + count_digits(abs(number._coefficient)) - 1


def finish(
    context: Context, negative: bool, magnitude: int, exponent: int, mode: str = "", signals: int = 0
) -> Decimal:
    """Fit an exact result to the context. An inexact one must end in a non-zero digit beyond the precision."""
    status, precision = context._status, context.prec
    if not signals and magnitude < status.limit and status.lowest <= exponent <= status.highest:
        return finite(negative, magnitude, exponent)
    tiniest = context.Emin - precision + 1
    highest = status.highest if context.clamp else context.Emax
    if not magnitude:
        clamped = min(max(exponent, tiniest), highest)
        status.signal(signals | (CLAMPED if clamped != exponent else 0))
        return finite(negative, 0, clamped)
    mode = mode or context.rounding
    top = exponent + count_digits(magnitude) - 1
    if top < context.Emin:
        signals |= SUBNORMAL
    excess = max(top - precision + 1, tiniest) - exponent
    if excess > 0:
        magnitude, lost = drop_digits(magnitude, excess, negative, mode)
        exponent += excess
        signals |= ROUNDED | INEXACT if lost else ROUNDED
        if magnitude % 10 == 0 and count_digits(magnitude) > precision:
            magnitude //= 10
            exponent += 1
            top += 1
    if signals & SUBNORMAL and signals & INEXACT:
        signals |= UNDERFLOW if magnitude else UNDERFLOW | CLAMPED
    if top > context.Emax:
        status.signal(OVERFLOW | INEXACT | ROUNDED)
        if mode in (ROUND_DOWN, ROUND_05UP, ROUND_CEILING if negative else ROUND_FLOOR):
            return finite(negative, ten_to(precision) - 1, status.highest)
        return infinity(negative)
    if exponent > highest:
        magnitude *= ten_to(exponent - highest)
        exponent = highest
        signals |= CLAMPED
    status.signal(signals)
    return finite(negative, magnitude, exponent)


def finish_number(context: Context, number: Decimal) -> Decimal:
    if number._form & SPECIAL:
        return propagated_nan(context, number) or number
    return finish(context, number.is_signed(), abs(number._coefficient), number._exponent)


def plus(context: Context, number: Decimal) -> Decimal:
    return finish_number(context, number if number or context.rounding == ROUND_FLOOR else number.copy_abs())


def minus(context: Context, number: Decimal) -> Decimal:
    return plus(context, number if number._form & NAN else number.copy_negate())


def absolute(context: Context, number: Decimal) -> Decimal:
    return plus(context, number if number._form & NAN else number.copy_abs())


def add(context: Context, left: Decimal, right: Decimal) -> Decimal:
    if (left._form | right._form) & SPECIAL:
        if left._form ^ right._form == NEGATIVE and left._form & INFINITE:
            return invalid(context)
        return propagated_nan(context, left, right) or (left if left._form & INFINITE else right)
    if left._exponent < right._exponent:
        left, right = right, left
    low, exponent = right._coefficient, right._exponent
    if left._coefficient:
        # An operand far below the other only sways the rounding, so a nearer stand-in saves a huge power of ten.
        floor = left._exponent - context.prec - 3
        if exponent < floor and leading_place(right) < floor:
            low, exponent = (low > 0) - (low < 0), floor
        low += left._coefficient * ten_to(left._exponent - exponent)
    if low:
        return finish(context, low < 0, abs(low), exponent)
    negative = left.is_signed() if left.is_signed() == right.is_signed() else context.rounding == ROUND_FLOOR
    return finish(context, negative, 0, exponent)


def subtract(context: Context, left: Decimal, right: Decimal) -> Decimal:
    return add(context, left, right if right._form & NAN else right.copy_negate())


def _exact_product(context: Context, left: Decimal, right: Decimal) -> Decimal:
    negative = left.is_signed() != right.is_signed()
    if (left._form | right._form) & SPECIAL:
        return propagated_nan(context, left, right) or (infinity(negative) if left and right else invalid(context))
    return finite(negative, abs(left._coefficient * right._coefficient), left._exponent + right._exponent)


def multiply(context: Context, left: Decimal, right: Decimal) -> Decimal:
    return finish_number(context, _exact_product(context, left, right))


def fma(context: Context, left: Decimal, right: Decimal, addend: Decimal) -> Decimal:
    return add(context, _exact_product(context, left, right), addend)


def _by_zero(context: Context, dividend: Decimal, negative: bool) -> Decimal:
    if not dividend:
        return invalid(context, DIVISION_UNDEFINED)
    context._status.signal(DIVISION_BY_ZERO)
    return infinity(negative)


def divide(context: Context, left: Decimal, right: Decimal) -> Decimal:
    negative = left.is_signed() != right.is_signed()
    if (left._form | right._form) & SPECIAL:
        if nan := propagated_nan(context, left, right):
            return nan
        if left._form & INFINITE:
            return invalid(context) if right._form & INFINITE else infinity(negative)
        context._status.signal(CLAMPED)
        return finite(negative, 0, context.Etiny())
    dividend, divisor = abs(left._coefficient), abs(right._coefficient)
    if not divisor:
        return _by_zero(context, left, negative)
    exponent = left._exponent - right._exponent
    if dividend % divisor == 0:
        return finish(context, negative, dividend // divisor, exponent)
    # A quotient that ends at all does so within as many places as the divisor has bits.
    places = divisor.bit_length()
    if places <= context.prec and dividend * ten_to(places) % divisor == 0:
        quotient, remainder = dividend * ten_to(places) // divisor, 0
    else:
        places = max(0, context.prec + 1 + count_digits(divisor) - count_digits(dividend))
        quotient, remainder = divmod(dividend * ten_to(places), divisor)
    if remainder:
        return finish(context, negative, quotient * 10 + 1, exponent - places - 1)
    quotient, zeros = strip_zeros(quotient, places)
    return finish(context, negative, quotient, exponent - places + zeros)


def _whole_division(
    context: Context, left: Decimal, right: Decimal, nearest: bool = False
) -> tuple[int, int, int] | None:
    """The integer quotient of the magnitudes, the remainder and its exponent; None if the quotient is too long."""
    exponent = min(left._exponent, right._exponent)
    lead = leading_place(left) - leading_place(right)
    if not left or lead < -1:
        return 0, left._coefficient and abs(left._coefficient) * ten_to(left._exponent - exponent), exponent
    if lead > context.prec:
        return None
    divisor = abs(right._coefficient) * ten_to(right._exponent - exponent)
    quotient, rest = divmod(abs(left._coefficient) * ten_to(left._exponent - exponent), divisor)
    if nearest and 2 * rest + (quotient & 1) > divisor:
        quotient, rest = quotient + 1, rest - divisor
    return None if count_digits(quotient) > context.prec else (quotient, rest, exponent)


def divide_int(context: Context, left: Decimal, right: Decimal) -> Decimal:
    negative = left.is_signed() != right.is_signed()
    if right._form & INFINITE and left.is_finite():
        return finite(negative, 0, 0)
    if (left._form | right._form) & SPECIAL or not right:
        return divide(context, left, right)
    parts = _whole_division(context, left, right)
    return invalid(context, DIVISION_IMPOSSIBLE) if parts is None else finish(context, negative, parts[0], 0)


def remainder(context: Context, left: Decimal, right: Decimal, nearest: bool = False) -> Decimal:
    if (left._form | right._form) & SPECIAL:
        return propagated_nan(context, left, right) or (
            invalid(context) if left._form & INFINITE else finish_number(context, left)
        )
    if not right:
        return invalid(context, INVALID_OPERATION if left else DIVISION_UNDEFINED)
    parts = _whole_division(context, left, right, nearest)
    if parts is None:
        return invalid(context, DIVISION_IMPOSSIBLE)
    return finish(context, left.is_signed() != (parts[1] < 0), abs(parts[1]), parts[2])


def quotient_and_remainder(context: Context, left: Decimal, right: Decimal) -> tuple[Decimal, Decimal]:
    if left and left.is_finite() and not right:
        context._status.signal(DIVISION_BY_ZERO | INVALID_OPERATION)
    return divide_int(context, left, right), remainder(context, left, right)


def quantize(context: Context, number: Decimal, pattern: Decimal, mode: str = "") -> Decimal:
    if (number._form | pattern._form) & SPECIAL:
        return propagated_nan(context, number, pattern) or (
            number if number._form & pattern._form & INFINITE else invalid(context)
        )
    exponent, negative = pattern._exponent, number.is_signed()
    if not context.Etiny() <= exponent <= context.Emax:
        return invalid(context)
    if not number:
        return finish(context, negative, 0, exponent)
    if leading_place(number) - exponent >= context.prec:
        return invalid(context)
    excess = exponent - number._exponent
    if excess > 0:
        magnitude, lost = drop_digits(abs(number._coefficient), excess, negative, mode or context.rounding)
        signals = ROUNDED | INEXACT if lost else ROUNDED
    else:
        magnitude, signals = abs(number._coefficient) * ten_to(-excess), 0
    digits = count_digits(magnitude)
    if digits > context.prec or exponent + digits - 1 > context.Emax:
        return invalid(context)
    context._status.signal(signals)
    return finish(context, negative, magnitude, exponent)


def to_integral(context: Context, number: Decimal, mode: str | None = None, signal: bool = False) -> Decimal:
    mode = context.rounding if mode is None else checked_rounding(mode)
    if number._exponent >= 0:
        return propagated_nan(context, number) or number
    magnitude, lost = drop_digits(abs(number._coefficient), -number._exponent, number.is_signed(), mode)
    if signal and number:
        context._status.signal(ROUNDED | INEXACT if lost else ROUNDED)
    return finite(number.is_signed(), magnitude, 0)


def normalize(context: Context, number: Decimal) -> Decimal:
    number = finish_number(context, number)
    if number._form & SPECIAL:
        return number
    if not number:
        return finite(number.is_signed(), 0, 0)
    highest = context.Etop() if context.clamp else context.Emax
    magnitude, zeros = strip_zeros(abs(number._coefficient), highest - number._exponent)
    return finite(number.is_signed(), magnitude, number._exponent + zeros)


OPERATIONS = {
    "abs": absolute,
    "add": add,
    "adjusted": lambda context, number: leading_place(number),
    "divide": divide,
    "divide_int": divide_int,
    "divmod": quotient_and_remainder,
    "fma": fma,
    "minus": minus,
    "multiply": multiply,
    "normalize": normalize,
    "plus": plus,
    "quantize": quantize,
    "remainder": remainder,
    "remainder_near": lambda context, left, right: remainder(context, left, right, nearest=True),
    "subtract": subtract,
    "to_integral_exact": lambda context, number, mode=None: to_integral(context, number, mode, signal=True),
    "to_integral_value": to_integral,
}
