"""The arithmetic methods of a context, such as `context.add(a, b)`."""

from __future__ import annotations

from ._arithmetic import finish_number, invalid
from ._conversion import convert
from ._number import NAN, Decimal, operation, required
from ._signals import CONVERSION_SYNTAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._context import Context

_OPERATIONS = (
    "abs add compare compare_signal compare_total compare_total_mag divide divide_int divmod exp fma is_normal "
    "is_subnormal ln log10 logb logical_and logical_invert logical_or logical_xor max max_mag min min_mag minus "
    "multiply next_minus next_plus next_toward normalize number_class plus quantize remainder remainder_near rotate "
    "same_quantum scaleb shift sqrt subtract to_eng_string to_sci_string to_integral_exact to_integral_value"
).split()
_CONTEXT_FREE = (
    "canonical copy_abs copy_negate copy_sign is_canonical is_finite is_infinite "
    "is_nan is_qnan is_signed is_snan is_zero"
).split()


def create_decimal(context: Context, num: Any = "0", /) -> Decimal:
    if isinstance(num, str) and (num != num.strip() or "_" in num):
        return invalid(context, CONVERSION_SYNTAX)
    number = convert(num, context)
    if number._form & NAN:
        return (
            invalid(context, CONVERSION_SYNTAX)
            if number._coefficient >= 10 ** (context.prec - context.clamp)
            else number
        )
    return finish_number(context, number)


def create_decimal_from_float(context: Context, f: float, /) -> Decimal:
    return finish_number(context, Decimal.from_float(f))


def power(context: Context, a: Any, b: Any, modulo: Any = None) -> Decimal:
    operands = (a, b) if modulo is None else (a, b, modulo)
    result: Decimal = operation("power")(context, *map(required, operands))
    return result


_SPECIAL: dict[str, Callable[..., Any]] = {
    "create_decimal": create_decimal,
    "create_decimal_from_float": create_decimal_from_float,
    "power": power,
    "copy_decimal": lambda context, number: required(number),
    "radix": lambda context: Decimal(10),
    "to_integral": lambda context, number: context.to_integral_value(number),
}


def bind(context: Context, name: str) -> Callable[..., Any]:
    if name in _SPECIAL:
        return lambda *arguments, **named: _SPECIAL[name](context, *arguments, **named)
    if name in _OPERATIONS:
        return lambda *operands: operation(name)(context, *map(required, operands))
    if name in _CONTEXT_FREE:
        return lambda *operands: getattr(Decimal, name)(*map(required, operands))
    raise AttributeError(f"'decimal.Context' object has no attribute {name!r}")
