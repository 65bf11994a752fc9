"""The normal distribution."""

from __future__ import annotations

from math import erf, exp, hypot, log, sqrt, tau

from ._averages import mean as exact_mean
from ._exact import StatisticsError
from ._spread import stdev as exact_stdev

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Self

# Numerators and denominators of Wichura's approximations (algorithm AS 241), highest power first.
_CENTRE = (
    (
        2509.0809287301226727,
        33430.575583588128105,
        67265.770927008700853,
        45921.953931549871457,
        13731.693765509461125,
        1971.5909503065514427,
        133.14166789178437745,
        3.387132872796366608,
    ),
    (
        5226.495278852854561,
        28729.085735721942674,
        39307.89580009271061,
        21213.794301586595867,
        5394.1960214247511077,
        687.1870074920579083,
        42.313330701600911252,
        1.0,
    ),
)
_SHOULDER = (
    (
        7.7454501427834140764e-4,
        0.0227238449892691845833,
        0.24178072517745061177,
        1.27045825245236838258,
        3.64784832476320460504,
        5.7694972214606914055,
        4.6303378461565452959,
        1.42343711074968357734,
    ),
    (
        1.05075007164441684324e-9,
        5.475938084995344946e-4,
        0.0151986665636164571966,
        0.14810397642748007459,
        0.68976733498510000455,
        1.6763848301838038494,
        2.05319162663775882187,
        1.0,
    ),
)
_TAIL = (
    (
        2.01033439929228813265e-7,
        2.71155556874348757815e-5,
        0.0012426609473880784386,
        0.026532189526576123093,
        0.29656057182850489123,
        1.7848265399172913358,
        5.4637849111641143699,
        6.6579046435011037772,
    ),
    (
        2.04426310338993978564e-15,
        1.4215117583164458887e-7,
        1.8463183175100546818e-5,
        7.868691311456132591e-4,
        0.0148753612908506148525,
        0.13692988092273580531,
        0.59983220655588793769,
        1.0,
    ),
)


def _rational(polynomials: tuple[tuple[float, ...], ...], x: float, factor: float) -> float:
    above = below = 0.0
    for high, low in zip(*polynomials):
        above = above * x + high
        below = below * x + low
    return above * factor / below


def _standard_quantile(p: float) -> float:
    offset = p - 0.5
    if abs(offset) <= 0.425:
        return _rational(_CENTRE, 0.180625 - offset * offset, offset)
    depth = sqrt(-log(p if offset < 0 else 1.0 - p))
    sign = -1.0 if offset < 0 else 1.0
    return _rational(_SHOULDER, depth - 1.6, sign) if depth <= 5.0 else _rational(_TAIL, depth - 5.0, sign)


class NormalDist:
    __module__ = "statistics"
    __slots__ = ("_mu", "_sigma")

    def __init__(self, mu: float = 0.0, sigma: float = 1.0) -> None:
        if sigma < 0.0:
            raise StatisticsError("sigma must be non-negative")
        self._mu = float(mu)
        self._sigma = float(sigma)

    @classmethod
    def from_samples(cls, data: Iterable[float]) -> Self:
        values = list(data)
        spread = exact_stdev(values)
        return cls(exact_mean(values), spread)

    mean = median = mode = property(lambda self: self._mu)
    stdev = property(lambda self: self._sigma)

    @property
    def variance(self) -> float:
        return self._sigma * self._sigma

    def _require_spread(self, method: str) -> None:
        if not self._sigma:
            raise StatisticsError(f"{method}() not defined when sigma is zero")

    def samples(self, n: int, *, seed: Any = None) -> list[float]:
        import random

        draw = random.random if seed is None else random.Random(seed).random
        return [self.inv_cdf(draw()) for _ in range(n)]

    def pdf(self, x: float) -> float:
        self._require_spread("pdf")
        distance = x - self._mu
        return exp(distance * distance / (-2.0 * self.variance)) / sqrt(tau * self.variance)

    def cdf(self, x: float) -> float:
        self._require_spread("cdf")
        return 0.5 * (1.0 + erf((x - self._mu) / (self._sigma * sqrt(2.0))))

    def inv_cdf(self, p: float) -> float:
        if p <= 0.0 or p >= 1.0:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return self._mu + _standard_quantile(float(p)) * self._sigma

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(cut / n) for cut in range(1, n)]

    def zscore(self, x: float) -> float:
        self._require_spread("zscore")
        return (x - self._mu) / self._sigma

    def overlap(self, other: NormalDist) -> float:
        if not isinstance(other, NormalDist):
            raise TypeError("Expected another NormalDist instance")
        narrow, wide = sorted((self, other), key=lambda each: (each._sigma, each._mu))
        narrow._require_spread("overlap")
        gap, excess = abs(wide._mu - narrow._mu), wide.variance - narrow.variance
        if not excess:
            return 1.0 - erf(gap / (2.0 * narrow._sigma * sqrt(2.0)))
        # The densities cross at two points, and the area between the curves follows from the cdfs there.
        middle = narrow._mu * wide.variance - wide._mu * narrow.variance
        reach = narrow._sigma * wide._sigma * sqrt(gap * gap + excess * log(wide.variance / narrow.variance))
        first, second = [
            abs(wide.cdf(x) - narrow.cdf(x)) for x in ((middle + reach) / excess, (middle - reach) / excess)
        ]
        return 1.0 - (first + second)

    def __add__(self, other: NormalDist | float) -> NormalDist:
        if isinstance(other, NormalDist):
            return NormalDist(self._mu + other._mu, hypot(self._sigma, other._sigma))
        return NormalDist(self._mu + other, self._sigma)

    def __sub__(self, other: NormalDist | float) -> NormalDist:
        return self + -other

    def __rsub__(self, other: float) -> NormalDist:
        return -(self - other)

    def __mul__(self, factor: float) -> NormalDist:
        return NormalDist(self._mu * factor, self._sigma * abs(factor))

    def __truediv__(self, divisor: float) -> NormalDist:
        return NormalDist(self._mu / divisor, self._sigma / abs(divisor))

    __radd__ = __add__
    __rmul__ = __mul__

    def __pos__(self) -> NormalDist:
        return self * 1

    def __neg__(self) -> NormalDist:
        return self * -1

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, NormalDist):
            return NotImplemented
        return self._mu == other._mu and self._sigma == other._sigma

    def __hash__(self) -> int:
        return hash((self._mu, self._sigma))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._mu, self._sigma)
