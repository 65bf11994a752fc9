"""Kernel density estimation."""

from __future__ import annotations

from math import atan, cos, cosh, erf, exp, inf, pi, sin, sqrt, tau

from ._exact import StatisticsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# Each kernel's density, its integral, and how far from zero it reaches.
_KERNELS: dict[str, tuple[Callable[[float], float], Callable[[float], float], float]] = {
    "normal": (lambda t: exp(-t * t / 2) / sqrt(tau), lambda t: (1.0 + erf(t / sqrt(2))) / 2, inf),
    "logistic": (lambda t: 0.5 / (1.0 + cosh(t)), lambda t: 1.0 - 1.0 / (exp(t) + 1.0), inf),
    "sigmoid": (lambda t: 1 / pi / cosh(t), lambda t: 2 / pi * atan(exp(t)), inf),
    "rectangular": (lambda t: 0.5, lambda t: t / 2 + 0.5, 1),
    "triangular": (lambda t: 1.0 - abs(t), lambda t: t - t * abs(t) / 2 + 0.5, 1),
    "parabolic": (lambda t: 0.75 * (1.0 - t * t), lambda t: 0.75 * t - t**3 / 4 + 0.5, 1),
    "quartic": (lambda t: 15 / 16 * (1.0 - t * t) ** 2, lambda t: (3 * t**5 - 10 * t**3 + 15 * t + 8) / 16, 1),
    "triweight": (
        lambda t: 35 / 32 * (1.0 - t * t) ** 3,
        lambda t: (35 * (t - t**3) + 21 * t**5 - 5 * t**7 + 16) / 32,
        1,
    ),
    "cosine": (lambda t: pi / 4 * cos(pi / 2 * t), lambda t: sin(pi / 2 * t) / 2 + 0.5, 1),
}
_ALIASES = {"gauss": "normal", "uniform": "rectangular", "epanechnikov": "parabolic", "biweight": "quartic"}


def kde(
    data: Sequence[float], h: float, kernel: str = "normal", *, cumulative: bool = False
) -> Callable[[float], float]:
    if not len(data):
        raise StatisticsError("Empty data sequence")
    if not isinstance(data[0], (int, float)):
        raise TypeError("Data sequence must contain ints or floats")
    if h <= 0.0:
        raise StatisticsError(f"Bandwidth h must be positive, not h={h!r}")
    if kernel not in _KERNELS and kernel not in _ALIASES:
        raise StatisticsError(f"Unknown kernel name: {kernel!r}")
    density, integral, reach = _KERNELS[_ALIASES.get(kernel, kernel)]

    def pdf(x: float) -> float:
        distances = [(x - point) / h for point in data]
        return sum([density(t) for t in distances if abs(t) <= reach]) / (len(data) * h)

    def cdf(x: float) -> float:
        distances = [(x - point) / h for point in data]
        return sum([integral(t) if abs(t) <= reach else float(t > 0) for t in distances]) / len(data)

    return cdf if cumulative else pdf
