"""IANA time zones, from the bundled database."""

from __future__ import annotations

from datetime import datetime, timedelta, tzinfo
from datetime._civil import EPOCH, SECOND
from datetime._datetime import moment_at
from datetime._timedelta import duration
from datetime._timezone import check_fromutc

import _zones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, ClassVar, Self

__all__ = ["TZPATH", "ZoneInfo", "ZoneInfoNotFoundError", "available_timezones"]

TZPATH = ()


class ZoneInfoNotFoundError(KeyError):
    """The database has no zone of that name."""


def available_timezones() -> set[str]:
    return set(_zones.names())


def _check_key(key: str) -> None:
    if not isinstance(key, str):
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(key).__name__}")
    if key.startswith("/"):
        raise ValueError(f"ZoneInfo keys may not be absolute paths, got: {key}")
    if key.startswith("../"):
        raise ValueError(f"ZoneInfo keys must refer to subdirectories of TZPATH, got: {key}")
    if {"", ".", ".."}.intersection(key.split("/")):
        raise ValueError(f"ZoneInfo keys must be normalized relative paths, got: {key}")
    if not _zones.exists(key):
        raise ZoneInfoNotFoundError(f"No time zone found with key {key}")


class ZoneInfo(tzinfo):
    __slots__ = ("_key",)
    _key: str
    _cache: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        cls._cache = {}

    def __new__(cls, key: str) -> Self:
        zone: Self = cls._cache.get(key) or cls._cache.setdefault(key, cls.no_cache(key))
        return zone

    @classmethod
    def no_cache(cls, key: str) -> Self:
        _check_key(key)
        zone = object.__new__(cls)
        zone._key = key
        return zone

    @classmethod
    def from_file(cls, file: object, /, key: str | None = None) -> Self:
        raise NotImplementedError("ZoneInfo.from_file() is not supported; only the bundled zones are available")

    @classmethod
    def clear_cache(cls, *, only_keys: Iterable[str] | None = None) -> None:
        for key in list(cls._cache) if only_keys is None else only_keys:
            cls._cache.pop(key, None)

    @property
    def key(self) -> str:
        return self._key

    def _rule(self, moment: Any) -> tuple[int, int, str, int] | None:
        if moment is not None:
            return _zones.at_local(self._key, (moment._stamp - EPOCH) // SECOND, moment._fold)
        # Without a date only a zone that never changed has an answer; the others began on local mean time.
        earliest = _zones.at_utc(self._key, -10_000_000_000)
        return earliest if earliest == _zones.at_utc(self._key, 2_000_000_000) else None

    def utcoffset(self, dt: datetime | None, /) -> timedelta | None:
        rule = self._rule(dt)
        return None if rule is None else duration(rule[0] * SECOND)

    def dst(self, dt: datetime | None, /) -> timedelta | None:
        rule = self._rule(dt)
        return None if rule is None else duration(rule[1] * SECOND)

    def tzname(self, dt: datetime | None, /) -> str | None:
        rule = self._rule(dt)
        return None if rule is None else rule[2]

    def fromutc(self, dt: Any, /) -> datetime:
        check_fromutc(self, dt)
        offset, _, _, fold = _zones.at_utc(self._key, (dt._stamp - EPOCH) // SECOND)
        return moment_at(type(dt), dt._stamp + offset * SECOND, self, int(fold))

    def __repr__(self) -> str:
        name = "zoneinfo.ZoneInfo" if type(self) is ZoneInfo else type(self).__name__
        return f"{name}(key={self._key!r})"

    def __str__(self) -> str:
        return self._key

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._key,)
