"""SciPy, and the compiled packages that build on it."""

from ..framework import Context, step
from ..tools import c, meson, stand_ins
from ..tools.scripts import add_command

# Where Pythran would compile a module, SciPy falls back on its Python source or on Cython.
OPTIONS = ["-D_without-fortran=true", "-Duse-pythran=false", "-Doptimization=s"]
FILE_STREAMS = "toolchain/fstream"
ODR = 'raise ImportError("scipy.odr is written in Fortran, and this runtime is built without it", name=__name__)\n'


@step(needs=["numpy"])
def numpy_tools(context: Context) -> None:
    """Lets Meson find NumPy and f2py."""
    add_command(context, "f2py", ["python3", "-P", "-m", "numpy.f2py"])
    c.declare_package(context, "numpy", context.pins["numpy"].version)


@step(needs=["numpy-tools", "pybind11"], sources=["scipy"], inputs=[f"{FILE_STREAMS}/*"])
def scipy(context: Context) -> None:
    env = stand_ins.environment(context) | {"CPATH": str(context.root / FILE_STREAMS)}
    # Meson would put a long command's arguments in a file, where `wasm-cc` cannot see them.
    env["MESON_RSP_THRESHOLD"] = "120000"
    # HiGHS asks Git for its version, and would get the commit of this project.
    env["GIT_CEILING_DIRECTORIES"] = str(context.target)
    meson.build(context, context.source("scipy"), OPTIONS, env=env, tags="runtime,python-runtime,devel")
    (context.output / "site-packages/scipy/odr.py").write_text(ODR)


@step(needs=["scipy"], sources=["scikit-learn"])
def scikit_learn(context: Context) -> None:
    meson.build(context, context.source("scikit-learn"), ["-Doptimization=s"], env=stand_ins.environment(context))


@step(needs=["scipy"], sources=["statsmodels"])
def statsmodels(context: Context) -> None:
    meson.build(context, context.source("statsmodels"), ["-Doptimization=s"], env=stand_ins.environment(context))
