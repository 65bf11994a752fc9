"""Where fuel goes."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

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
class Profile:
    """Where a program's fuel went. `fuel` is the sum of `outside` and any one of `lines`, `functions` and `stacks`."""

    outcome: Outcome
    fuel: int
    outside: Phases
    lines: list[int]
    functions: list[FunctionFuel]
    stacks: list[StackFuel]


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
    fuel, outside, lines, functions, stacks = json.loads(fields[1])
    functions, stacks = [FunctionFuel(**each) for each in functions], [StackFuel(**each) for each in stacks]
    return Profile(read_outcome(fields[0]), fuel, Phases(**outside), lines, functions, stacks)
