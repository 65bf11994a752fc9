"""Where fuel goes."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, Literal

from . import _native
from ._outcome import Outcome, read_outcome


@dataclass(slots=True)
class Phases:
    """Fuel by the phase of a run."""

    startup: int
    compile: int
    run: int
    finish: int

    @property
    def total(self) -> int:
        return self.startup + self.compile + self.run + self.finish


@dataclass(slots=True)
class Cost:
    """What an expression costs. The phases sum to the outcome's fuel."""

    outcome: Outcome
    phases: Phases


@dataclass(slots=True)
class FunctionFuel:
    """One function of a profile."""

    name: str
    line: int
    calls: int
    fuel: int
    """That of its own lines."""
    inclusive: int
    """With all that it called."""


@dataclass(slots=True)
class StackFuel:
    """One chain of calls in a profile."""

    functions: list[int]
    """Indexes into `Profile.functions`, outermost first."""
    fuel: int


@dataclass(slots=True)
class FrameFuel:
    """One node of a profile's tree: beneath each function its lines, and beneath each line what that called."""

    parent: int | None
    kind: Literal["function", "line", "builtin", "module"]
    name: str
    line: int
    fuel: int
    """What it burnt itself."""


@dataclass(slots=True)
class Profile:
    """Where a program's fuel went. `fuel` is the sum of `outside` and any one of the lists."""

    outcome: Outcome
    fuel: int
    outside: Phases
    lines: list[int]
    functions: list[FunctionFuel]
    stacks: list[StackFuel]
    frames: list[FrameFuel]


@dataclass(frozen=True, slots=True)
class FuelVersion:
    """What fuel depends on besides the code and its inputs. Keep it with any figure that you store."""

    guest: str
    wasmtime: str


def fuel_version() -> FuelVersion:
    """That of this installation."""
    return FuelVersion(*_native.fuel_version())


def read_cost(fields: tuple[Any, str]) -> Cost:
    return Cost(read_outcome(fields[0]), Phases(**json.loads(fields[1])))


def read_profile(fields: tuple[Any, str]) -> Profile:
    fuel, outside, lines, functions, stacks, frames = json.loads(fields[1])
    functions, stacks = [FunctionFuel(**each) for each in functions], [StackFuel(**each) for each in stacks]
    frames = [FrameFuel(**each) for each in frames]
    return Profile(read_outcome(fields[0]), fuel, Phases(**outside), lines, functions, stacks, frames)
