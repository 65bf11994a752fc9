"""Decorators that check an enumeration's values."""

from __future__ import annotations

from ._enum import StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class EnumCheck(StrEnum):
    __module__ = "enum"
    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS, NAMED_FLAGS, UNIQUE = EnumCheck.CONTINUOUS, EnumCheck.NAMED_FLAGS, EnumCheck.UNIQUE


def _aliases(cls: Any) -> str:
    return ", ".join([f"{name} -> {one._name_}" for name, one in cls._member_map_.items() if name != one._name_])


def unique(enumeration: Any) -> Any:
    if aliases := _aliases(enumeration):
        raise ValueError(f"duplicate values found in {enumeration!r}: {aliases}")
    return enumeration


def _check_continuous(cls: Any) -> None:
    values = {one._value_ for one in cls}
    if len(values) < 2:
        return
    is_flag = hasattr(cls, "_boundary_")
    low, high = min(values), max(values)
    expected = [1 << bit for bit in range(low.bit_length(), high.bit_length())] if is_flag else range(low, high)
    if missing := ", ".join([str(value) for value in expected if value not in values]):
        raise ValueError(f"invalid {'flag' if is_flag else 'enum'} {cls.__name__!r}: missing values {missing}"[:256])


def _check_named_flags(cls: Any) -> None:
    names = [name for name, one in cls._member_map_.items() if one._value_ > 0 and one._value_ & ~cls._singles_mask_]
    if names:
        bits = cls._flag_mask_ & ~cls._singles_mask_
        who = f"aliases {', '.join(names[:-1])} and {names[-1]} are" if names[1:] else f"alias {names[0]} is"
        what = f"value {bits:#x}" if bits.bit_count() == 1 else f"combined values of {bits:#x}"
        raise ValueError(f"invalid Flag {cls.__name__!r}: {who} missing {what}")


class verify:
    def __init__(self, *checks: Any) -> None:
        self.checks = checks

    def __call__(self, enumeration: Any) -> Any:
        if UNIQUE in self.checks and (aliases := _aliases(enumeration)):
            raise ValueError(f"aliases found in {enumeration!r}: {aliases}")
        if CONTINUOUS in self.checks:
            _check_continuous(enumeration)
        if NAMED_FLAGS in self.checks:
            _check_named_flags(enumeration)
        return enumeration
