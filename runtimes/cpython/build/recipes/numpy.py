"""NumPy."""

from ..framework import Context, step
from ..tools import meson

OPTIONS = ["-Dallow-noblas=false", "-Dtest-simd="]
# These choose among the instruction sets of real processors. The compiler vectorises the plain loops instead.
OPTIONS += [f"-Ddisable-{name}=true" for name in ("optimization", "threading", "highway", "svml", "intel-sort")]


@step(needs=["cpython", "openblas"], sources=["numpy"])
def numpy(context: Context) -> None:
    source = context.source("numpy")
    # NumPy builds only with its own fork of Meson.
    meson.build(context, source, OPTIONS, program=["python3", source / "vendored-meson/meson/meson.py"])
