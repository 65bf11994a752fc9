"""Real-valued distributions. The order of draws and of float operations is part of the seeded sequence."""

from __future__ import annotations

from math import acos, cos, e, exp, floor, lgamma, log, log2, pi, sin, sqrt, tau

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Distributions:
    gauss_next: float | None

    if TYPE_CHECKING:

        def random(self) -> float: ...

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
        drawn = self.random()
        if mode is None:
            peak = 0.5
        elif high == low:
            return low
        else:
            peak = (mode - low) / (high - low)
        if drawn > peak:
            return high + (low - high) * sqrt((1.0 - drawn) * (1.0 - peak))
        return low + (high - low) * sqrt(drawn * peak)

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # Kinderman and Monahan's ratio of uniforms; the factor is 4 * exp(-1/2) / sqrt(2).
        while True:
            across = self.random() - 0.5
            height = 1.0 - self.random()
            score = 1.7155277699214135 * across / height
            if score * score / 4.0 <= -log(height):
                return mu + score * sigma

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # Box and Muller's method yields two values at a time.
        spare = self.gauss_next
        if spare is not None:
            self.gauss_next = None
            return mu + spare * sigma
        angle = self.random() * tau
        radius = sqrt(-2.0 * log(1.0 - self.random()))
        self.gauss_next = sin(angle) * radius
        return mu + cos(angle) * radius * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -log(1.0 - self.random()) / lambd

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        # Best and Fisher's rejection from a wrapped Cauchy distribution.
        if kappa <= 1e-6:
            return tau * self.random()
        half_inverse = 0.5 / kappa
        envelope = half_inverse + sqrt(1.0 + half_inverse * half_inverse)
        while True:
            cosine = cos(pi * self.random())
            ratio = cosine / (envelope + cosine)
            trial = self.random()
            if trial < 1.0 - ratio * ratio or trial <= (1.0 - ratio) * exp(ratio):
                break
        inverse = 1.0 / envelope
        angle = acos((inverse + cosine) / (1.0 + inverse * cosine))
        return (mu + angle if self.random() > 0.5 else mu - angle) % tau

    def gammavariate(self, alpha: float, beta: float) -> float:
        if alpha <= 0.0 or beta <= 0.0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1.0:
            return -log(1.0 - self.random()) * beta
        return (_gamma_above_one if alpha > 1.0 else _gamma_below_one)(self.random, alpha) * beta

    def betavariate(self, alpha: float, beta: float) -> float:
        part = self.gammavariate(alpha, 1.0)
        return part / (part + self.gammavariate(beta, 1.0)) if part else 0.0

    def paretovariate(self, alpha: float) -> float:
        return float((1.0 - self.random()) ** (-1.0 / alpha))

    def weibullvariate(self, alpha: float, beta: float) -> float:
        return float(alpha * (-log(1.0 - self.random())) ** (1.0 / beta))

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        if n < 0:
            raise ValueError("n must be non-negative")
        if p == 0.0:
            return 0
        if p == 1.0:
            return n
        if p < 0.0 or p > 1.0:
            raise ValueError("p must be in the range 0.0 <= p <= 1.0")
        if n == 1:
            return int(self.random() < p)
        if p > 0.5:
            return n - self.binomialvariate(n, 1.0 - p)
        return (_binomial_by_gaps if n * p < 10.0 else _binomial_by_rejection)(self.random, n, p)


def _gamma_above_one(draw: Callable[[], float], shape: float) -> float:
    """Cheng's algorithm GB."""
    spread = sqrt(2.0 * shape - 1.0)
    while True:
        first = draw()
        if not 1e-7 < first < 0.9999999:
            continue
        second = 1.0 - draw()
        logit = log(first / (1.0 - first)) / spread
        candidate = shape * exp(logit)
        product = first * first * second
        bound = shape - log(4.0) + (shape + spread) * logit - candidate
        if bound + (1.0 + log(4.5)) - 4.5 * product >= 0.0 or bound >= log(product):
            return candidate


def _gamma_below_one(draw: Callable[[], float], shape: float) -> float:
    """Ahrens and Dieter's algorithm GS."""
    area = (e + shape) / e
    while True:
        point = area * draw()
        if point <= 1.0:
            candidate: float = point ** (1.0 / shape)
            chance = exp(-candidate)
        else:
            candidate = -log((area - point) / shape)
            chance = candidate ** (shape - 1.0)
        if draw() <= chance:
            return candidate


def _binomial_by_gaps(draw: Callable[[], float], trials: int, chance: float) -> int:
    """Devroye's method: skip from one success to the next."""
    rate = log2(1.0 - chance)
    successes = used = 0
    while rate:
        used += floor(log2(draw()) / rate) + 1
        if used > trials:
            break
        successes += 1
    return successes


def _binomial_by_rejection(draw: Callable[[], float], trials: int, chance: float) -> int:
    """Hörmann's transformed rejection with a squeeze (BTRS)."""
    deviation = sqrt(trials * chance * (1.0 - chance))
    slope = 1.15 + 2.53 * deviation
    curve = -0.0873 + 0.0248 * slope + 0.01 * chance
    centre = trials * chance + 0.5
    while True:
        offset = draw() - 0.5
        margin = 0.5 - abs(offset)
        candidate = floor((2.0 * curve / margin + slope) * offset + centre)
        if not 0 <= candidate <= trials:
            continue
        height = draw()
        if margin >= 0.07 and height <= 0.92 - 4.2 / slope:
            return candidate
        mode = floor((trials + 1) * chance)
        height *= (2.83 + 5.1 / slope) * deviation / (curve / (margin * margin) + slope)
        ways = lgamma(mode + 1) + lgamma(trials - mode + 1) - lgamma(candidate + 1) - lgamma(trials - candidate + 1)
        if log(height) <= ways + (candidate - mode) * log(chance / (1.0 - chance)):
            return candidate
