"""LAPACK, from OpenBLAS's translation into C."""

import re

from ..framework import Context, step
from ..framework.files import write_if_changed
from ..tools import c

PATTERNS = ["SRC/*.c", "SRC/DEPRECATED/*.c", "INSTALL/?lamch.c", "INSTALL/?roundup_lwork.c", "INSTALL/ilaver.c"]
# The first three need a BLAS of extended precision. The files in blas/ take the place of the others.
LEFT_OUT = re.compile(r".la_.*|.*rfsx|.*svxx|xerbla.*|chla_transtype|[sd]lartg")
# Each file starts with its own copy of f2c's library. These make it treat -0.0 and infinities as Fortran does.
CORRECTIONS = {
    "_sign(a,b) u_sign(*(a),*(b))": "_sign(a,b) copysign(*(a),*(b))",
    "(complex *z) {return z->r + z->i*_Complex_I;}": "(complex *z) {return CMPLXF(z->r, z->i);}",
    "(doublecomplex *z) {return z->r + z->i*_Complex_I;}": "(doublecomplex *z) {return CMPLX(z->r, z->i);}",
}


@step(needs=["toolchain"], sources=["openblas"])
def lapack_routines(context: Context) -> None:
    tree, files = context.source("openblas") / "OpenBLAS/lapack-netlib", []
    for path in [path for pattern in PATTERNS for path in sorted(tree.glob(pattern))]:
        if not LEFT_OUT.fullmatch(path.stem):
            text = path.read_text()
            for old, new in CORRECTIONS.items():
                text = text.replace(old, new)
            files.append(write_if_changed(context.work / "sources" / path.name, text))
    # The time goes into the BLAS, so more optimisation would gain little.
    flags = ["-O1", "-w", "-fno-strict-aliasing", "-fwrapv", "-Wno-incompatible-pointer-types"]
    c.archive(context, "lapack", c.compile_all(context, files, flags), folder="parts")
