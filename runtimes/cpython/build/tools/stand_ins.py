"""What builds ask of NumPy and SciPy, whose real packages cannot be imported on the build machine."""

from collections.abc import Iterable
from pathlib import Path

from ..framework import Context
from ..framework.files import write_if_changed

DECLARATIONS = "**/*.pxd"
# f2py is plain Python, and needs no more of NumPy than this.
F2PY = ("f2py/*.py", "f2py/_backends/*.py", "version.py", "exceptions.py")
NUMPY = """\
from .version import __version__
def get_include(): return {headers!r}
class intp: itemsize = 8
"""


def environment(context: Context) -> dict[str, str]:
    """Variables with which a build finds NumPy's headers, f2py, and Cython's declarations of what the step needs."""
    folder = context.work / "path"
    headers = context.output_of("numpy") / "site-packages/numpy/_core/include"
    write_if_changed(folder / "numpy/__init__.py", NUMPY.format(headers=str(headers)))
    _copy(context, "numpy", [DECLARATIONS, *F2PY], folder)
    if "scipy" in context.needs:
        _copy(context, "scipy", [DECLARATIONS], folder)
    return {"PYTHONPATH": str(folder)}


def _copy(context: Context, package: str, patterns: Iterable[str], folder: Path) -> None:
    built = context.output_of(package) / "site-packages"
    for path in [path for pattern in patterns for path in (built / package).glob(pattern)]:
        write_if_changed(folder / path.relative_to(built), path.read_bytes())
