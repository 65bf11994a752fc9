"""Scientific and engineering strings, and `format`."""

from __future__ import annotations

from _number_format import Spec

from ._context import MAX_PREC
from ._digits import count_digits, digits_of, drop_digits, ten_to
from ._number import INFINITE, SIGNALING, SPECIAL, Decimal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._context import Context

_specs: dict[str, Spec] = {}


def _special_name(number: Decimal) -> str:
    if number._form & INFINITE:
        return "Infinity"
    return ("sNaN" if number._form & SIGNALING else "NaN") + digits_of(number._coefficient).lstrip("0")


def _split_at(digits: str, point: int) -> tuple[str, str]:
    """The parts before and from a decimal point that stands `point` digits from the left."""
    if point <= 0:
        return "0", "." + "0" * -point + digits
    if point >= len(digits):
        return digits.ljust(point, "0"), ""
    return digits[:point], "." + digits[point:]


def to_string(context: Context, number: Decimal, engineering: bool = False) -> str:
    sign = "-" if number.is_signed() else ""
    if number._form & SPECIAL:
        return sign + _special_name(number)
    digits = digits_of(abs(number._coefficient))
    point = len(digits) + number._exponent
    power = 0 if number._exponent <= 0 and point > -6 else point - 1
    if engineering:
        power += -(power % 3) if number else -power % 3
    suffix = f"{'E' if context.capitals else 'e'}{power:+}" if power else ""
    return sign + "".join(_split_at(digits, point - power)) + suffix


def _parse(text: str) -> Spec:
    if not isinstance(text, str):
        raise TypeError("format arg must be str")
    spec = Spec(text)
    if (
        len(spec.kind) > 1
        or spec.kind not in "eEfFgGnN%"
        or (spec.zero_pad and spec.align)
        or spec.width_digits.startswith("0")
        or (spec.kind in ("n", "N") and spec.grouping)
    ):
        raise ValueError("invalid format string")
    if (spec.precision or 0) > MAX_PREC:
        raise ValueError("the format's precision is more than MAX_PREC")
    if len(_specs) > 200:
        _specs.clear()
    _specs[text] = spec
    return spec


def format_number(context: Context, number: Decimal, text: str) -> str:
    spec = _specs.get(text) or _parse(text)
    kind = spec.kind or ("G" if context.capitals else "g")
    negative = number.is_signed()
    suffix = "%" if kind == "%" else ""
    if number._form & SPECIAL:
        return spec.lay_out(negative, "", _special_name(number) + suffix)
    magnitude, exponent = abs(number._coefficient), number._exponent + (2 if suffix else 0)
    fixed, scientific = kind in "fF%", kind in "eE"
    if spec.precision is not None:
        significant = spec.precision + 1 if scientific else max(spec.precision, 1)
        excess = -spec.precision - exponent if fixed else count_digits(magnitude) - significant
        if excess > 0:
            magnitude = drop_digits(magnitude, excess, negative, context.rounding)[0]
            if not fixed and count_digits(magnitude) > significant:
                magnitude //= 10
                excess += 1
            exponent += excess
        elif fixed or scientific:
            magnitude *= ten_to(-excess)
            exponent += excess if fixed or magnitude else 0
    if fixed and not magnitude:
        exponent = min(exponent, 0)
    digits = digits_of(magnitude)
    point = len(digits) + exponent
    if scientific or (not fixed and (exponent > 0 or point <= -6)):
        shown_point = 1 - spec.precision if scientific and not magnitude and spec.precision else 1
        suffix = f"{'E' if kind in 'EGN' else 'e'}{point - shown_point:+}"
        point = shown_point
    whole, fraction = _split_at(digits, point)
    if spec.no_negative_zero and not magnitude:
        negative = False
    return spec.lay_out(negative, whole, (fraction or "." * spec.alternate) + suffix)


OPERATIONS = {
    "format": format_number,
    "to_eng_string": lambda context, number: to_string(context, number, engineering=True),
    "to_sci_string": to_string,
}
