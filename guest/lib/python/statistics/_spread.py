"""Spread, and relations between two variables."""

from __future__ import annotations

from math import fsum, inf, sqrt, sumprod

from ._exact import Sample, StatisticsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any


def _variance(data: Iterable[Any], centre: Any, lost: int, caller: str, root: bool) -> Any:
    sample = Sample(data if centre is None else [(value - centre) * (value - centre) for value in data])
    count = sample.count
    if count <= lost:
        raise StatisticsError(f"{caller} requires at least {'two data points' if lost else 'one data point'}")
    if sample.unbounded is not None:
        if root:
            raise ValueError("inf or nan encountered in data")
        return sample.unbounded
    above, below = sum(sample.numerators), sample.denominator
    if centre is None:
        above, below = (
            count * sum([value * value for value in sample.numerators]) - above * above,
            count * below * below,
        )
    return (sample.root if root else sample.value)(above, below * (count - lost))


def variance(data: Iterable[Any], xbar: Any = None) -> Any:
    return _variance(data, xbar, 1, "variance", root=False)


def pvariance(data: Iterable[Any], mu: Any = None) -> Any:
    return _variance(data, mu, 0, "pvariance", root=False)


def stdev(data: Iterable[Any], xbar: Any = None) -> Any:
    return _variance(data, xbar, 1, "stdev", root=True)


def pstdev(data: Iterable[Any], mu: Any = None) -> Any:
    return _variance(data, mu, 0, "pstdev", root=True)


def _check_pairs(x: Sequence[float], y: Sequence[float], caller: str) -> None:
    if len(x) != len(y):
        raise StatisticsError(f"{caller} requires that both inputs have same number of data points")
    if len(x) < 2:
        raise StatisticsError(f"{caller} requires at least two data points")


def _centred(values: Sequence[float]) -> list[float]:
    centre = fsum(values) / len(values)
    return [value - centre for value in values]


def _ranks(values: Sequence[float]) -> list[float]:
    """Equal values share the mean of their ranks."""
    first: dict[float, int] = {}
    last: dict[float, int] = {}
    for rank, value in enumerate(sorted(values), 1):
        first.setdefault(value, rank)
        last[value] = rank
    return [(first[value] + last[value]) / 2 for value in values]


def covariance(x: Sequence[float], y: Sequence[float], /) -> float:
    _check_pairs(x, y, "covariance")
    return sumprod(_centred(x), _centred(y)) / (len(x) - 1)


def correlation(x: Sequence[float], y: Sequence[float], /, *, method: str = "linear") -> float:
    _check_pairs(x, y, "correlation")
    if method == "ranked":
        x, y = _ranks(x), _ranks(y)
    elif method != "linear":
        raise ValueError(f"Unknown method: {method!r}")
    x, y = _centred(x), _centred(y)
    across, up = sumprod(x, x), sumprod(y, y)
    if not across or not up:
        raise StatisticsError("at least one of the inputs is constant")
    scale = sqrt(across * up)
    if 0 < scale < inf:
        # One Newton step removes the rounding of the product, so that a perfect line gives exactly 1.
        scale += sumprod((across, scale), (up, -scale)) / (2.0 * scale)
    else:
        scale = sqrt(across) * sqrt(up)
    return sumprod(x, y) / scale


def linear_regression(x: Sequence[float], y: Sequence[float], /, *, proportional: bool = False) -> tuple[float, float]:
    from ._line import LinearRegression

    _check_pairs(x, y, "linear regression")
    across, up = (x, y) if proportional else (_centred(x), _centred(y))
    spread = sumprod(across, across)
    if not spread:
        raise StatisticsError("x is constant")
    slope = (sumprod(across, up) + 0.0) / spread
    return LinearRegression(slope, 0.0 if proportional else fsum(y) / len(y) - slope * (fsum(x) / len(x)))
