"""The science flavour: all of the standard runtime, with SciPy, scikit-learn and statsmodels."""

import shutil
import zipfile

from ..framework import Context, step
from . import library, module, runtime

COMPILED = ["scipy", "scikit-learn", "statsmodels"]
WHEELS = "cloudpickle formulaic interface-meta joblib narwhals patsy threadpoolctl wrapt".split()


@step(needs=["bindings", *library.COMPILED, *COMPILED], inputs=module.INPUTS)
def science_module(context: Context) -> None:
    module.link(context)


@step(needs=["library", *COMPILED], sources=WHEELS)
def science_library(context: Context) -> None:
    added = context.work / "library"
    shutil.rmtree(added, ignore_errors=True)
    packages = added / "site-packages"
    for tree in [*map(context.source, WHEELS), *(context.output_of(name) / "site-packages" for name in COMPILED)]:
        shutil.copytree(tree, packages, ignore=library.NEEDLESS, dirs_exist_ok=True)
    for name in COMPILED:
        library.add_metadata(context, name, packages)
    library.compile_bytecode(context, added)
    with zipfile.ZipFile(shutil.copy(context.output_of("library") / "library.zip", context.output), "a") as archive:
        library.add_folder(archive, added, "library")


@step(needs=["science-module", "science-library"], inputs=runtime.INPUTS)
def science_runtime(context: Context) -> None:
    packages = [*runtime.PACKAGES, *COMPILED, *WHEELS]
    runtime.assemble(context, context.output_of("science-module"), context.output_of("science-library"), packages)


@step(needs=["science-runtime"], inputs=[runtime.WORKSPACE])
def science_wheel(context: Context) -> None:
    contents = "NumPy, pandas, matplotlib, SciPy, scikit-learn and statsmodels"
    runtime.make_wheel(context, context.output_of("science-runtime"), contents, "+science")
