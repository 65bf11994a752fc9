import statistics as s
from decimal import Decimal as D
from fractions import Fraction as F


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for data in (
    [1, 2, 2, 7],
    [2, 4, 6],
    [0.1, 0.2, 0.35, 5],
    [D("1.10"), D("2.25"), 4],
    [F(1, 3), F(5, 2), 1],
    [5],
    [],
    ["a", "b"],
    [1.0, float("inf")],
):
    for name in "mean median median_low median_high mode multimode variance pvariance stdev pstdev quantiles".split():
        attempt(lambda: getattr(s, name)(data))
x, y = [1, 2, 3, 4, 5.5], [2, 4.5, 4.5, 9, 11]
print(
    s.fmean(x),
    s.fmean(x, y),
    s.harmonic_mean(x),
    s.harmonic_mean([40, 60], [5, 30]),
    round(s.geometric_mean(x), 12),
    s.median_grouped(y),
)
print(
    s.covariance(x, y),
    s.correlation(x, y),
    s.correlation(x, y, method="ranked"),
    s.linear_regression(x, y),
    s.variance(x, 3),
)
print(s.quantiles(y, n=10, method="inclusive"), s.linear_regression(x, y, proportional=True))
iq = s.NormalDist(100, 15)
print(iq, iq + iq, 2 * iq - 5, iq.zscore(130), iq.variance, s.NormalDist.from_samples(x))
values = [
    iq.pdf(90),
    iq.cdf(130),
    iq.inv_cdf(0.975),
    iq.inv_cdf(1e-20),
    iq.overlap(s.NormalDist(110, 9)),
    *iq.quantiles(),
    *iq.samples(2, seed=1),
]
for kernel in "normal logistic sigmoid uniform triangular parabolic quartic triweight cosine".split():
    values += [s.kde(x, 1.5, kernel)(2.2), s.kde(x, 1.5, kernel, cumulative=True)(2.2)]
print([round(value, 10) for value in values])
attempt(
    lambda: s.mean([D(1), 1.5]),
    lambda: s.correlation([1, 1], [1, 2]),
    lambda: iq.inv_cdf(1),
    lambda: s.harmonic_mean([-1, 2]),
    lambda: s.geometric_mean([0, 2]),
    lambda: s.geometric_mean([-1]),
)
