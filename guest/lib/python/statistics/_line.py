"""The result of `linear_regression`, apart so that `collections` loads only when it is needed."""

from __future__ import annotations

from collections import namedtuple

LinearRegression = namedtuple("LinearRegression", ["slope", "intercept"], module="statistics")
