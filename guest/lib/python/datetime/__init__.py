"""Dates, times and durations. The local zone is UTC."""

from __future__ import annotations

from ._date import date
from ._datetime import datetime
from ._time import time
from ._timedelta import timedelta
from ._timezone import UTC, timezone, tzinfo

__all__ = ["MAXYEAR", "MINYEAR", "UTC", "date", "datetime", "time", "timedelta", "timezone", "tzinfo"]

MINYEAR = 1
MAXYEAR = 9999
