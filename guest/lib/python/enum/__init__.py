"""Enumerations."""

from __future__ import annotations

from ._checks import CONTINUOUS, NAMED_FLAGS, UNIQUE, EnumCheck, unique, verify
from ._enum import Enum, IntEnum, ReprEnum, StrEnum, global_enum
from ._flag import CONFORM, EJECT, KEEP, STRICT, Flag, FlagBoundary, IntFlag
from ._meta import EnumDict, EnumType, auto, member, nonmember
from ._meta import member_property as property

EnumMeta = EnumType

__all__ = [
    "CONFORM",
    "CONTINUOUS",
    "EJECT",
    "KEEP",
    "NAMED_FLAGS",
    "STRICT",
    "UNIQUE",
    "Enum",
    "EnumCheck",
    "EnumDict",
    "EnumMeta",
    "EnumType",
    "Flag",
    "FlagBoundary",
    "IntEnum",
    "IntFlag",
    "ReprEnum",
    "StrEnum",
    "auto",
    "global_enum",
    "member",
    "nonmember",
    "property",
    "unique",
    "verify",
]
