"""What `_session`, which this interpreter shares with the CPython runtime, needs of its guest."""

from __future__ import annotations

import sys

from _code import compile_all, function, position, source_of, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["compile_all", "function", "position", "source_of", "write"]


def is_own_path(path: str) -> bool:
    return not path.startswith("<")


def reduce(value: Any) -> Any:
    """The library's private attributes change from one release to the next, so its objects are not taken apart."""
    raise TypeError(value)


def _shared_generator() -> Any:
    return getattr(vars(sys.modules.get("random", sys)).get("getstate"), "__self__", None)


def seeded_generators() -> list[tuple[Any, Any]]:
    """For each shared generator whose state code has chosen: a function that sets its state, and that state."""
    generator = _shared_generator()
    return [(generator.setstate, generator.getstate())] if generator and generator._is_seeded else []


def reseed() -> None:
    generator = _shared_generator()
    if generator and not generator._is_seeded:
        generator.seed()
