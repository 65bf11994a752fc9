"""All the Python files that code can import, with their bytecode, as an archive."""

import shutil
import zipfile
from pathlib import Path

from ..framework import Context, step
from ..framework.files import files_in, make_empty

COMPILED = ["numpy", "pandas", "matplotlib", "contourpy", "kiwisolver", "pillow", "lxml"]
# These have optional C parts, which are left out. Each is a source distribution, with the package's folder in it.
PLAIN = {"pyyaml": "lib/yaml", "markupsafe": "src/markupsafe"}
WHEELS = """
    beautifulsoup4 certifi charset-normalizer cycler et-xmlfile fonttools idna jinja2 mpmath openpyxl packaging
    pyparsing pypdf python-dateutil python-docx pytz requests seaborn six soupsieve sympy tabulate typing-extensions
    tzdata urllib3 xlsxwriter
""".split()

NEEDLESS = shutil.ignore_patterns(
    *(f"*.{suffix}" for suffix in "so a c cpp h pyx pxd pxi pyi build in exe".split()),
    *"tests benchmarks __pycache__ *.data _pyinstaller _examples web_backend".split(),
)


@step(needs=["native-python"], sources=[*PLAIN, *WHEELS])
def pure_packages(context: Context) -> None:
    packages = context.output / "library/site-packages"
    for name in WHEELS:
        shutil.copytree(context.source(name), packages, ignore=NEEDLESS, dirs_exist_ok=True)
    for name, folder in PLAIN.items():
        shutil.copytree(context.source(name) / folder, packages / Path(folder).name, ignore=NEEDLESS)
        add_metadata(context, name, packages)
    compile_bytecode(context, context.output / "library")


@step(needs=["cpython"])
def standard_library(context: Context) -> None:
    shutil.copytree(context.output_of("cpython") / "python3.13", context.output / "library/python3.13")
    compile_bytecode(context, context.output / "library")


@step(needs=COMPILED)
def compiled_packages(context: Context) -> None:
    packages = context.output / "library/site-packages"
    for name in COMPILED:
        shutil.copytree(context.output_of(name) / "site-packages", packages, ignore=NEEDLESS, dirs_exist_ok=True)
        add_metadata(context, name, packages)
    compile_bytecode(context, context.output / "library")


@step(needs=["standard-library", "pure-packages", "compiled-packages"])
def library(context: Context) -> None:
    with zipfile.ZipFile(context.output / "library.zip", "w") as archive:
        for folder in context.provided("library"):
            add_folder(archive, folder, "library")


def add_metadata(context: Context, name: str, packages: Path) -> None:
    """What `importlib.metadata` reads."""
    folder = make_empty(packages / f"{name.replace('-', '_')}-{context.pins[name].version}.dist-info")
    shutil.copy(context.source(name) / "PKG-INFO", folder / "METADATA")


def compile_bytecode(context: Context, folder: Path) -> None:
    """The library never changes, so an import need not compare bytecode with its source."""
    options = ["-qq", f"-j{context.jobs}", "--invalidation-mode=unchecked-hash", "-s", str(folder), "-p", "/runtime"]
    context.run(["python3", "-Wignore", "-m", "compileall", *options, folder], env={"PYTHONPYCACHEPREFIX": ""})


def add_folder(archive: zipfile.ZipFile, folder: Path, name: str) -> None:
    for path in files_in(folder):
        add_file(archive, f"{name}/{path.relative_to(folder)}", path.read_bytes())


def add_file(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    """With a fixed time, so that equal inputs give an equal archive."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o100644 << 16
    archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
