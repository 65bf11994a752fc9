"""CPython, every extension and the glue, linked into one WebAssembly module."""

import re

from ..framework import BuildError, Context, step
from ..framework.files import write_if_changed
from ..tools import arity, c, extensions, fortran, xtask
from .library import COMPILED

# Ample for the depth at which CPython's own guard against recursion fires.
STACK_SIZE = 16 << 20
# It tests instruction sets that this build does not use.
LEFT_OUT = {"numpy._core._simd"}
# All of NumPy's modules have one set of floating-point flags.
SHARED = "npy__wasm_fenv_flags"
INPUTS = ["glue/c/*", "toolchain/posix.h"]
# What the linker calls the trap that it puts in place of a call with the wrong signature.
MISMATCH = re.compile(rb"signature_mismatch:\w+")


@step(inputs=xtask.INPUTS)
def bindings(context: Context) -> None:
    xtask.run(context, "runtime-bindings", context.output / "include")


@step(needs=["bindings", *COMPILED], inputs=INPUTS)
def module(context: Context) -> None:
    link(context)


def link(context: Context) -> None:
    """Links the extensions and libraries of all the steps that this one needs."""
    blas = fortran.members(context.output_of("openblas") / "lib/libopenblas.a")
    objects, found, adapters = [], [], fortran.Adapters(fortran.routines(blas))
    for packages in context.provided("site-packages"):
        for path in sorted(packages.rglob("*.so")):
            name = str(path.relative_to(packages)).partition(".")[0].replace("/", ".")
            if name not in LEFT_OUT:
                data, extension = extensions.localise(path.read_bytes(), name, SHARED)
                if mismatches := set(MISMATCH.findall(data)):
                    raise BuildError(f"{name} would trap at {b', '.join(sorted(mismatches)).decode()}")
                objects.append(write_if_changed(context.work / f"extensions/{name}.o", adapters.redirect(data)))
                found.append(extension)
    generated = [
        write_if_changed(context.work / "extensions.c", extensions.table_source(found)),
        write_if_changed(context.work / "arity.c", arity.SOURCE),
        write_if_changed(context.work / "adapters.c", adapters.source()),
        context.output_of("bindings") / "include/runtime.c",
    ]
    objects += c.compile_all(context, generated, ["-O2"], group="generated")

    flags = [
        "-O2",
        "-std=gnu23",
        "-Wall",
        "-Werror",
        "-D_GNU_SOURCE",
        "-include",
        str(context.root / "toolchain/posix.h"),
    ]
    copying, glue = context.root / "glue/c/copying.c", sorted(context.root.glob("glue/c/*.c"))
    objects += c.compile_all(context, [path for path in glue if path != copying], flags)
    objects += c.compile_all(
        context, [copying], [*flags, "-mbulk-memory", "-mbulk-memory-opt", "-fno-builtin"], group="bulk"
    )

    options = ["--no-entry", "--stack-first", f"-zstack-size={STACK_SIZE}", "--strip-debug", "--fatal-warnings"]
    options += ["--wrap=malloc", "--wrap=strerror", "--wrap=wcsftime", "--compress-relocations", "--error-limit=0"]
    linked, libraries = context.work / "linked.wasm", context.provided("lib/lib*.a")
    context.run(["wasm-c++", "-nostartfiles", f"-Wl,{','.join(options)}", "-o", linked, *objects, *libraries])
    (context.output / "module.wasm").write_bytes(arity.fill_in(linked.read_bytes()))
