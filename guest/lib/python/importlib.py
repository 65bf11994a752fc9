"""Importing a module by its name."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


def import_module(name: str, package: str | None = None) -> ModuleType:
    relative = name.lstrip(".")
    if dots := len(name) - len(relative):
        if not package:
            raise TypeError(f"the 'package' argument is required to perform a relative import for {name!r}")
        parents = package.split(".")
        if dots > len(parents):
            raise ImportError("attempted relative import beyond top-level package")
        name = ".".join([*parents[: len(parents) - dots + 1], relative]).rstrip(".")
    __import__(name)
    return sys.modules[name]


def invalidate_caches() -> None:
    """Imports remember nothing about folders."""
