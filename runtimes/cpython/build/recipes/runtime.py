"""The runtime's one file, and the wheel that holds it. docs/formats.md describes the first."""

import base64
import hashlib
import json
import shutil
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path

from ..framework import BuildError, Context, step
from ..framework.files import make_empty
from ..tools import xtask
from ..tools.names import strip_names
from .library import COMPILED, PLAIN, WHEELS, add_file, add_folder, compile_bytecode

FILE_NAME = "fuelbox-cpython.runtime"
FORMAT = 1
WORKSPACE = "../../Cargo.toml"
OWN_LICENSES = ["../../LICENSE-APACHE", "../../LICENSE-MIT"]
# Shared with the built-in interpreter and the Python package, so that tools and values act the same in all three.
SHARED = [f"../../guest/lib/python/{name}.py" for name in ("_tools", "_http_response", "_crossing")]
SHARED += ["../../bindings/python/python/fuelbox/_frames.py"]
SESSION = "../../guest/lib/python/_session"
INPUTS = ["glue/python/**/*.py", f"{SESSION}/*.py", *SHARED, *OWN_LICENSES, *xtask.INPUTS]
PACKAGES = [*COMPILED, *PLAIN, *WHEELS]


@step(needs=["module", "library"], inputs=INPUTS)
def runtime(context: Context) -> None:
    assemble(context, context.output_of("module"), context.output_of("library"), PACKAGES)


def assemble(context: Context, module: Path, library: Path, packages: Iterable[str]) -> None:
    """Makes the file from the outputs of two steps. The host tells models that it has `packages`."""
    glue = make_empty(context.work / "library")
    shutil.copytree(context.root / "glue/python", glue / "python3.13", ignore=shutil.ignore_patterns("__pycache__"))
    for path in SHARED:
        shutil.copy(context.root / path, glue / "python3.13")
    shutil.copytree(context.root / SESSION, glue / "python3.13/_session", ignore=shutil.ignore_patterns("__pycache__"))
    compile_bytecode(context, glue)
    whole_library, named = context.work / "library.zip", context.work / "guest.wasm"
    shutil.copy(library / "library.zip", whole_library)
    with zipfile.ZipFile(whole_library, "a") as archive:
        add_folder(archive, glue, "library")

    xtask.run(context, "runtime-snapshot", module / "module.wasm", whole_library, named)
    # The host shows no backtrace of the runtime, and would read every name at every start.
    guest = strip_names(named.read_bytes())
    manifest = {
        "format": FORMAT,
        "name": "cpython",
        "python": context.pins["cpython"].version,
        "guest_sha256": hashlib.sha256(guest).hexdigest(),
        "initial_memory": int(named.with_suffix(".memory").read_text()),
        "packages": {name: context.pins[name].version for name in sorted(packages)},
    }
    with zipfile.ZipFile(context.output / FILE_NAME, "w") as archive, zipfile.ZipFile(whole_library) as files:
        add_file(archive, "manifest.json", json.dumps(manifest, indent=2).encode())
        add_file(archive, "guest.wasm", guest)
        for name in files.namelist():
            add_file(archive, name, files.read(name))
        add_licenses(context, archive)


def add_licenses(context: Context, archive: zipfile.ZipFile) -> None:
    for path in OWN_LICENSES:
        add_file(archive, f"licenses/fuelbox/{path.rpartition('/')[2]}", (context.root / path).read_bytes())
    for name, pin in sorted(context.pins.items()):
        for pattern in ["*.dist-info/**/[LC][IO][CP][EY]*"] if name in WHEELS else pin.licenses:
            tree = context.source(name)
            paths = [path for path in sorted(tree.glob(pattern)) if path.is_file()]
            if not paths:
                raise BuildError(f"{name} has no licence at {pattern}")
            for found in paths:
                add_file(archive, f"licenses/{name}/{found.relative_to(tree)}", found.read_bytes())


@step(needs=["runtime"], inputs=[WORKSPACE])
def wheel(context: Context) -> None:
    make_wheel(context, context.output_of("runtime"), "NumPy, pandas and matplotlib")


def make_wheel(context: Context, built: Path, contents: str, version_suffix: str = "") -> None:
    version = tomllib.loads((context.root / WORKSPACE).read_text())["workspace"]["package"]["version"] + version_suffix
    source, info = built / FILE_NAME, f"fuelbox_cpython-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: fuelbox-cpython\nVersion: {version}\n"
    metadata += f"Summary: The CPython runtime of fuelbox, with {contents}\n"
    files = {
        "fuelbox_cpython/__init__.py": b'"""Holds the CPython runtime, where the package `fuelbox` finds it."""\n',
        f"fuelbox_cpython/{FILE_NAME}": source.read_bytes(),
        f"{info}/METADATA": metadata.encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nGenerator: fuelbox\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    with zipfile.ZipFile(source) as archive:
        files |= {f"{info}/{name}": archive.read(name) for name in archive.namelist() if name.startswith("licenses/")}
    record = [f"{name},sha256={_record_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    with zipfile.ZipFile(context.output / f"fuelbox_cpython-{version}-py3-none-any.whl", "w") as archive:
        for name, data in files.items():
            add_file(archive, name, data)


def _record_digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
