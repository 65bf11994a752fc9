"""The executable that the wheel bundles."""

import sys
from pathlib import Path

from ._errors import InternalError

BUNDLED = Path(__file__).absolute().with_name("bin") / ("fuelbox.exe" if sys.platform == "win32" else "fuelbox")


def executable() -> Path:
    """The native `fuelbox` executable of this installation, which is also the worker of `isolate=True`."""
    if not BUNDLED.is_file():
        raise InternalError(f"{BUNDLED} is missing; build the package with pip, since maturin alone leaves it out")
    return BUNDLED
