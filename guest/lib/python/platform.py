"""What the sandbox runs on. It shows nothing of the host."""

from __future__ import annotations

import sys


def python_version_tuple() -> tuple[str, ...]:
    return tuple(map(str, sys.version_info[:3]))


def python_version() -> str:
    return ".".join(python_version_tuple())


def python_implementation() -> str:
    return "fuelbox"


def system() -> str:
    return "wasi"


def machine() -> str:
    return "wasm32"


def platform(aliased: bool = False, terse: bool = False) -> str:
    return f"{system()}-{machine()}"


def node() -> str:
    """Empty, which is how this module says that it does not know."""
    return ""


release = version = processor = node
