"""Sums without rounding error, and the way back to the data's own type."""

from __future__ import annotations

from math import isqrt, lcm, ldexp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class StatisticsError(ValueError):
    __module__ = "statistics"


def _common_type(kinds: Iterable[type]) -> type:
    common: type = int
    for kind in kinds:
        if kind is bool or kind is common:
            continue
        if issubclass(kind, common) or issubclass(common, int):
            common = kind
        elif issubclass(common, kind) or issubclass(kind, int):
            continue
        elif issubclass(kind, float) and hasattr(common, "denominator"):
            common = kind
        elif not (issubclass(common, float) and hasattr(kind, "denominator")):
            raise TypeError(f"don't know how to coerce {common.__name__} and {kind.__name__}")
    return common


class Sample:
    """Data as `numerators` over one `denominator`. `unbounded` is the sum of any infinities and NaNs."""

    __slots__ = ("count", "denominator", "kind", "numerators", "unbounded")

    def __init__(self, data: Iterable[Any]) -> None:
        values = list(data)
        kinds = dict.fromkeys(map(type, values))
        self.count = len(values)
        self.unbounded: Any = None
        self.numerators: list[int] = values
        self.denominator = 1
        self.kind: Any = int
        if list(kinds) == [int]:
            return
        ratios = []
        for value in values:
            try:
                ratios.append(value.as_integer_ratio())
            except (OverflowError, ValueError):
                self.unbounded = value if self.unbounded is None else self.unbounded + value
            except AttributeError:
                raise TypeError(f"can't convert type '{type(value).__name__}' to numerator/denominator") from None
        self.kind = _common_type(kinds)
        self.denominator = common = lcm(*{below for _, below in ratios})
        self.numerators = [above * (common // below) for above, below in ratios]

    def value(self, numerator: int, denominator: int) -> Any:
        kind = self.kind
        if issubclass(kind, int):
            return numerator / denominator if numerator % denominator else kind(numerator // denominator)
        if issubclass(kind, float):
            return kind(numerator / denominator)
        return kind(numerator) / kind(denominator)

    def root(self, numerator: int, denominator: int) -> Any:
        """The correctly rounded square root of a ratio."""
        if hasattr(self.kind, "sqrt"):
            return _decimal_root(numerator, denominator)
        shift = max(0, 64 - (numerator.bit_length() - denominator.bit_length()) // 2)
        scaled = numerator << 2 * shift
        root = isqrt(scaled // denominator)
        # A last bit set for an inexact root keeps it off the ties of the conversion to float.
        return ldexp(root | (root * root * denominator != scaled), -shift)


def _decimal_root(numerator: int, denominator: int) -> Any:
    from decimal import Decimal, getcontext, localcontext

    if not numerator:
        return Decimal("0.0")
    with localcontext(prec=2 * getcontext().prec + 10):
        square = Decimal(numerator) / Decimal(denominator)
    return square.sqrt()
