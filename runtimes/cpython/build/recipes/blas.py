"""OpenBLAS's BLAS, with kernels for WebAssembly's SIMD."""

import shutil

from ..framework import Context, step
from ..framework.files import make_empty

PARTS = ["interface", "driver/level2", "driver/level3", "kernel"]
SETTINGS = ["CC=wasm-cc", "AR=wasm-ar", "COMMON_OPT=-O2 -w", "USE_THREAD=0", "NO_LAPACK=1", "NOFORTRAN=1"]
# The first says that the processor has been detected already.
SETTINGS += ["GOTOBLAS_MAKEFILE=1", "LIBNAME=libblas.a", "NEED_PIC=0"]
UNUSED = shutil.ignore_patterns("lapack-netlib", "relapack", "benchmark", "docs", "*test", "*.S")


@step(needs=["toolchain"], sources=["openblas"], inputs=["blas/kernel/*", "blas/config.h", "blas/Makefile.conf"])
def blas_routines(context: Context) -> None:
    # Its Makefiles build only in its own tree, and do not follow headers. So every run starts afresh.
    tree, ours = make_empty(context.work / "tree"), context.root / "blas"
    shutil.copytree(context.source("openblas") / "OpenBLAS", tree, ignore=UNUSED, dirs_exist_ok=True)
    shutil.copytree(ours / "kernel", tree / "kernel/wasm")
    for name in ("config.h", "Makefile.conf"):
        shutil.copy(ours / name, tree)
    (tree / "Makefile.wasm").touch()
    for part in PARTS:
        context.run(["make", "-s", "-k", f"-j{context.jobs}", *SETTINGS, "libs"], cwd=tree / part)
    (context.output / "parts").mkdir()
    shutil.copy(tree / "libblas.a", context.output / "parts")
