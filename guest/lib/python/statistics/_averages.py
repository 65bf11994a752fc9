"""Central values and cut points."""

from __future__ import annotations

from math import exp, fsum, log, nan, sumprod

from ._exact import Sample, StatisticsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def mean(data: Iterable[Any]) -> Any:
    sample = Sample(data)
    if not sample.count:
        raise StatisticsError("mean requires at least one data point")
    if sample.unbounded is not None:
        return sample.unbounded
    return sample.value(sum(sample.numerators), sample.denominator * sample.count)


def fmean(data: Iterable[Any], weights: Iterable[Any] | None = None) -> float:
    values = list(data)
    if weights is None:
        if not values:
            raise StatisticsError("fmean requires at least one data point")
        return fsum(values) / len(values)
    weights = list(weights)
    if len(weights) != len(values):
        raise StatisticsError("data and weights must be the same length")
    total = fsum(weights)
    if not total:
        raise StatisticsError("sum of weights must be non-zero")
    return sumprod(values, weights) / total


def geometric_mean(data: Iterable[Any]) -> float:
    values = list(data)
    for value in values:
        if value < 0:
            raise StatisticsError("No negative inputs allowed", value)
    if not values:
        raise StatisticsError("Must have a non-empty dataset")
    total = fsum([log(value) for value in values if value])
    if all(values):
        return exp(total / len(values))
    return 0.0 if total - total == 0 else nan


def harmonic_mean(data: Iterable[Any], weights: Iterable[Any] | None = None) -> Any:
    values = list(data)
    if not values:
        raise StatisticsError("harmonic_mean requires at least one data point")
    shares = [1] * len(values) if weights is None else list(weights)
    if len(shares) != len(values):
        raise StatisticsError("Number of weights does not match data size")
    if any(number < 0 for number in values + shares):
        raise StatisticsError("harmonic mean does not support negative values")
    if len(values) == 1 and weights is None:
        return values[0]
    if any(share and not value for share, value in zip(shares, values)):
        return 0
    inverses = Sample([share / value if share else 0 for share, value in zip(shares, values)])
    if inverses.unbounded is not None:
        return 1 / inverses.unbounded
    if sum(inverses.numerators) <= 0:
        raise StatisticsError("Weighted sum must be positive")
    whole = Sample(shares)
    return inverses.value(sum(whole.numerators) * inverses.denominator, sum(inverses.numerators) * whole.denominator)


def _ordered(data: Iterable[Any]) -> list[Any]:
    values = sorted(data)
    if not values:
        raise StatisticsError("no median for empty data")
    return values


def median(data: Iterable[Any]) -> Any:
    values = _ordered(data)
    middle, odd = divmod(len(values), 2)
    return values[middle] if odd else (values[middle - 1] + values[middle]) / 2


def median_low(data: Iterable[Any]) -> Any:
    values = _ordered(data)
    return values[(len(values) - 1) // 2]


def median_high(data: Iterable[Any]) -> Any:
    values = _ordered(data)
    return values[len(values) // 2]


def median_grouped(data: Iterable[Any], interval: float = 1.0) -> float:
    values = _ordered(data)
    centre = values[len(values) // 2]
    try:
        width, midpoint = float(interval), float(centre)
    except ValueError:
        raise TypeError("Value cannot be converted to a float") from None
    return midpoint - width / 2.0 + width * (len(values) / 2 - values.index(centre)) / values.count(centre)


def multimode[T](data: Iterable[T]) -> list[T]:
    counts: dict[T, int] = {}
    for value in data:
        counts[value] = counts.get(value, 0) + 1
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def mode[T](data: Iterable[T]) -> T:
    modes = multimode(data)
    if not modes:
        raise StatisticsError("no mode for empty data")
    return modes[0]


def quantiles(data: Iterable[Any], *, n: int = 4, method: str = "exclusive") -> list[Any]:
    if n < 1:
        raise StatisticsError("n must be at least 1")
    values = sorted(data)
    if not values:
        raise StatisticsError("must have at least one data point")
    if len(values) == 1:
        return values * (n - 1)
    if method not in ("exclusive", "inclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for cut in range(1, n):
        # The position counts n-ths of a step from the first value.
        position = cut * (len(values) - 1) if method == "inclusive" else cut * (len(values) + 1) - n
        below = min(max(position // n, 0), len(values) - 2)
        beyond = position - below * n
        cuts.append((values[below] * (n - beyond) + values[below + 1] * beyond) / n)
    return cuts
