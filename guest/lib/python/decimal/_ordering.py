"""Comparisons, extremes, neighbours and classes of numbers."""

from __future__ import annotations

from numbers import Rational

from ._arithmetic import add, finish_number, infinity, invalid, leading_place, propagated_nan
from ._conversion import from_float
from ._digits import ROUND_CEILING, ROUND_FLOOR, ten_to
from ._number import INFINITE, NAN, QUIET, SIGNALING, SPECIAL, Decimal, finite, raw, required
from ._signals import CLAMPED, FLOAT_OPERATION, INEXACT, OVERFLOW, ROUNDED, SUBNORMAL, UNDERFLOW

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._context import Context


def _order(left: Any, right: Any) -> int:
    return -1 if left < right else 1 if left > right else 0


def _sign(number: Decimal) -> int:
    return 0 if not number else -1 if number.is_signed() else 1


def by_value(left: Decimal, right: Decimal) -> int:
    """-1, 0 or 1 for two numbers that are not NaN."""
    sign = _sign(left)
    if sign != _sign(right) or not sign:
        return _order(sign, _sign(right))
    rough = _order((left._form & INFINITE, leading_place(left)), (right._form & INFINITE, leading_place(right)))
    if rough:
        return rough * sign
    exponent = min(left._exponent, right._exponent)
    return _order(
        left._coefficient * ten_to(left._exponent - exponent), right._coefficient * ten_to(right._exponent - exponent)
    )


def difference(context: Context, left: Decimal, right: Any, ordered: bool) -> float | None:
    if isinstance(right, complex) and not ordered and not right.imag:
        right = right.real
    if isinstance(right, (Decimal, int)):
        right = required(right)
    elif isinstance(right, float):
        context._status.flags |= FLOAT_OPERATION
        if ordered:
            context._status.signal(FLOAT_OPERATION)
        right = from_float(right)
    elif isinstance(right, Rational):
        left = raw(left._coefficient * int(right.denominator), left._exponent, left._form)
        right = required(right.numerator)
    else:
        return None
    forms = left._form | right._form
    if not forms & NAN:
        return by_value(left, right)
    if ordered or forms & SIGNALING:
        invalid(context)
    return float("nan")


def compare(context: Context, left: Decimal, right: Decimal) -> Decimal:
    return propagated_nan(context, left, right) or raw(by_value(left, right), 0, 0)


def compare_signal(context: Context, left: Decimal, right: Decimal) -> Decimal:
    if (left._form | right._form) & NAN:
        invalid(context)
    return compare(context, left, right)


def _total_order(left: Decimal, right: Decimal) -> int:
    if left.is_signed() != right.is_signed():
        return -1 if left.is_signed() else 1
    direction = -1 if left.is_signed() else 1
    if (left._form | right._form) & NAN:
        ranks = [(number.is_nan(), number.is_qnan(), number._coefficient) for number in (left, right)]
        return direction * _order(*ranks)
    return by_value(left, right) or direction * _order(left._exponent, right._exponent)


def _extreme(context: Context, left: Decimal, right: Decimal, direction: int, magnitudes: bool) -> Decimal:
    if left._form & QUIET and not right._form & NAN:
        return finish_number(context, right)
    if right._form & QUIET and not left._form & NAN:
        return finish_number(context, left)
    if nan := propagated_nan(context, left, right):
        return nan
    order = (magnitudes and by_value(left.copy_abs(), right.copy_abs())) or _total_order(left, right)
    return finish_number(context, left if order * direction > 0 else right)


def _neighbour(context: Context, number: Decimal, downwards: bool) -> Decimal:
    if nan := propagated_nan(context, number):
        return nan
    if number._form & INFINITE:
        if number.is_signed() == downwards:
            return infinity(downwards)
        return finite(not downwards, ten_to(context.prec) - 1, context.Etop())
    quiet = context.copy()
    quiet.clear_traps()
    quiet.rounding = ROUND_FLOOR if downwards else ROUND_CEILING
    fitted = finish_number(quiet, number)
    return fitted if by_value(fitted, number) else add(quiet, number, finite(downwards, 1, context.Etiny() - 1))


def next_toward(context: Context, number: Decimal, target: Decimal) -> Decimal:
    if nan := propagated_nan(context, number, target):
        return nan
    order = by_value(number, target)
    if not order:
        return number.copy_sign(target)
    result = _neighbour(context, number, order > 0)
    if result._form & INFINITE:
        context._status.signal(OVERFLOW | INEXACT | ROUNDED)
    elif leading_place(result) < context.Emin:
        context._status.signal(UNDERFLOW | SUBNORMAL | INEXACT | ROUNDED | (0 if result else CLAMPED))
    return result


def number_class(context: Context, number: Decimal) -> str:
    if number._form & NAN:
        return "NaN" if number._form & QUIET else "sNaN"
    sign = "-" if number.is_signed() else "+"
    if number._form & INFINITE or not number:
        return sign + ("Infinity" if number else "Zero")
    return sign + ("Subnormal" if leading_place(number) < context.Emin else "Normal")


def same_quantum(context: Context, left: Decimal, right: Decimal) -> bool:
    if (left._form | right._form) & SPECIAL:
        return (left.is_nan() and right.is_nan()) or (left.is_infinite() and right.is_infinite())
    return left._exponent == right._exponent


OPERATIONS = {
    "compare": compare,
    "compare_signal": compare_signal,
    "compare_total": lambda context, left, right: required(_total_order(left, right)),
    "compare_total_mag": lambda context, left, right: required(_total_order(left.copy_abs(), right.copy_abs())),
    "difference": difference,
    "is_normal": lambda context, number: number_class(context, number)[1:] == "Normal",
    "is_subnormal": lambda context, number: number_class(context, number)[1:] == "Subnormal",
    "max": lambda context, left, right: _extreme(context, left, right, 1, False),
    "max_mag": lambda context, left, right: _extreme(context, left, right, 1, True),
    "min": lambda context, left, right: _extreme(context, left, right, -1, False),
    "min_mag": lambda context, left, right: _extreme(context, left, right, -1, True),
    "next_minus": lambda context, number: _neighbour(context, number, True),
    "next_plus": lambda context, number: _neighbour(context, number, False),
    "next_toward": next_toward,
    "number_class": number_class,
    "same_quantum": same_quantum,
}
