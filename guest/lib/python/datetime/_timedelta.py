"""Durations, held as one count of microseconds."""

from __future__ import annotations

from ._civil import DAY, HOUR, MINUTE, SECOND, c_int, clock_text, type_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self

_new = object.__new__
_LOWEST = -999_999_999 * DAY
_PAST_HIGHEST = 1_000_000_000 * DAY


def _nearest(numerator: int, denominator: int) -> int:
    """The quotient, with ties going to the even neighbour."""
    quotient, remainder = divmod(numerator, denominator)
    excess = abs(2 * remainder) - abs(denominator)
    return quotient + 1 if excess > 0 or (excess == 0 and quotient & 1) else quotient


def _sum_components(*components: tuple[str, float, int]) -> int:
    total = 0
    dust = 0.0
    for name, amount, unit in components:
        if isinstance(amount, int):
            total += amount * unit
        elif isinstance(amount, float):
            whole = int(amount)
            rest = (amount - whole) * unit
            total += whole * unit + int(rest)
            dust += rest - int(rest)
        else:
            raise TypeError(f"unsupported type for timedelta {name} component: {type_name(amount)}")
    numerator, denominator = dust.as_integer_ratio()
    return _nearest(total * denominator + numerator, denominator)


def _too_long(micros: int) -> OverflowError:
    if abs(micros // DAY) >= 1 << 31:
        return OverflowError("Python int too large to convert to C int")
    return OverflowError(f"days={c_int(micros // DAY)}; must have magnitude <= 999999999")


def duration(micros: int) -> timedelta:
    if not _LOWEST <= micros < _PAST_HIGHEST:
        raise _too_long(micros)
    made = _new(timedelta)
    made._micros = micros
    return made


class timedelta:
    __module__ = "datetime"
    __slots__ = ("_micros",)
    _micros: int
    min: ClassVar[timedelta]
    max: ClassVar[timedelta]
    resolution: ClassVar[timedelta]

    def __new__(
        cls,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> Self:
        if (
            type(days)
            is type(seconds)
            is type(microseconds)
            is type(milliseconds)
            is type(minutes)
            is type(hours)
            is type(weeks)
            is int
        ):
            micros = ((weeks * 7 + days) * 86400 + hours * 3600 + minutes * 60 + seconds) * SECOND
            micros += milliseconds * 1000 + microseconds
        else:
            micros = _sum_components(
                ("microseconds", microseconds, 1),
                ("milliseconds", milliseconds, 1000),
                ("seconds", seconds, SECOND),
                ("minutes", minutes, MINUTE),
                ("hours", hours, HOUR),
                ("days", days, DAY),
                ("weeks", weeks, 7 * DAY),
            )
        if not _LOWEST <= micros < _PAST_HIGHEST:
            raise _too_long(micros)
        self = _new(cls)
        self._micros = micros
        return self

    @property
    def days(self) -> int:
        return self._micros // DAY

    @property
    def seconds(self) -> int:
        return self._micros % DAY // SECOND

    @property
    def microseconds(self) -> int:
        return self._micros % SECOND

    def total_seconds(self) -> float:
        return self._micros / SECOND

    def __repr__(self) -> str:
        fields = (("days", self.days), ("seconds", self.seconds), ("microseconds", self.microseconds))
        shown = ", ".join([f"{name}={value}" for name, value in fields if value])
        return f"{type_name(self)}({shown or 0})"

    def __str__(self) -> str:
        days, clock = divmod(self._micros, DAY)
        text = clock_text(clock, "auto").removeprefix("0")
        return f"{days} day{'' if abs(days) == 1 else 's'}, {text}" if days else text

    def __add__(self, other: timedelta) -> timedelta:
        return duration(self._micros + other._micros) if isinstance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: timedelta) -> timedelta:
        return duration(self._micros - other._micros) if isinstance(other, timedelta) else NotImplemented

    def __neg__(self) -> timedelta:
        return duration(-self._micros)

    def __pos__(self) -> timedelta:
        return duration(self._micros)

    def __abs__(self) -> timedelta:
        return duration(abs(self._micros))

    def __mul__(self, other: float) -> timedelta:
        if isinstance(other, int):
            return duration(self._micros * other)
        if isinstance(other, float):
            numerator, denominator = other.as_integer_ratio()
            return duration(_nearest(self._micros * numerator, denominator))
        return NotImplemented

    __rmul__ = __mul__

    def __truediv__(self, other: object) -> Any:
        if isinstance(other, timedelta):
            return self._micros / other._micros
        if isinstance(other, (int, float)):
            numerator, denominator = other.as_integer_ratio()
            return duration(_nearest(self._micros * denominator, numerator))
        return NotImplemented

    def __floordiv__(self, other: object) -> Any:
        if isinstance(other, timedelta):
            return self._micros // other._micros
        return duration(self._micros // other) if isinstance(other, int) else NotImplemented

    def __mod__(self, other: timedelta) -> timedelta:
        return duration(self._micros % other._micros) if isinstance(other, timedelta) else NotImplemented

    def __divmod__(self, other: timedelta) -> tuple[int, timedelta]:
        if not isinstance(other, timedelta):
            return NotImplemented
        quotient, remainder = divmod(self._micros, other._micros)
        return quotient, duration(remainder)

    def __eq__(self, other: object) -> bool:
        return self._micros == other._micros if isinstance(other, timedelta) else NotImplemented

    def __lt__(self, other: timedelta) -> bool:
        return self._micros < other._micros if isinstance(other, timedelta) else NotImplemented

    def __le__(self, other: timedelta) -> bool:
        return self._micros <= other._micros if isinstance(other, timedelta) else NotImplemented

    def __gt__(self, other: timedelta) -> bool:
        return self._micros > other._micros if isinstance(other, timedelta) else NotImplemented

    def __ge__(self, other: timedelta) -> bool:
        return self._micros >= other._micros if isinstance(other, timedelta) else NotImplemented

    def __hash__(self) -> int:
        # This hash decides the order of a set of durations, and CPython does not randomise it.
        return hash((self.days, self.seconds, self.microseconds))

    def __bool__(self) -> bool:
        return self._micros != 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.days, self.seconds, self.microseconds)


timedelta.min = duration(_LOWEST)
timedelta.max = duration(_PAST_HIGHEST - 1)
timedelta.resolution = duration(1)
