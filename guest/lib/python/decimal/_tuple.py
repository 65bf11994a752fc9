"""The result of `Decimal.as_tuple`, apart so that `collections` loads only when it is needed."""

from __future__ import annotations

from collections import namedtuple

DecimalTuple = namedtuple("DecimalTuple", ["sign", "digits", "exponent"], module="decimal")
