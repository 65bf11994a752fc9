"""The BLAS and LAPACK as one library, for NumPy and SciPy."""

from ..framework import Context, step
from ..framework.files import write_if_changed
from ..tools import c, fortran


@step(needs=["blas-routines", "lapack-routines"], inputs=["blas/*.c", "blas/config.h"])
def openblas(context: Context) -> None:
    ours = c.compile_all(context, sorted(context.root.glob("blas/*.c")), ["-O2", "-std=gnu23", "-Wall", "-Werror"])
    objects = [path.read_bytes() for path in ours]
    objects += [data for archive in context.provided("parts/*.a") for data in fortran.members(archive)]
    adapters = fortran.Adapters(fortran.routines(objects))
    paths = [
        write_if_changed(context.work / f"adapted/{index}.o", adapters.redirect(data))
        for index, data in enumerate(objects)
    ]
    source = write_if_changed(context.work / "adapters.c", adapters.source())
    c.archive(context, "openblas", [*paths, *c.compile_all(context, [source], ["-O2"], group="adapters")])
    # Under this name, NumPy and SciPy take it for both libraries without testing it.
    c.declare_package(context, "scipy-openblas", context.pins["openblas"].version)
