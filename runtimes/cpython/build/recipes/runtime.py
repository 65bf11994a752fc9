"""The runtime's one file, and the wheel that holds it. docs/formats.md describes the first."""

import base64
import hashlib
import json
import shutil
import tomllib
import zipfile

from ..framework import BuildError, Context, step
from ..framework.files import make_empty
from ..tools import xtask
from .library import COMPILED, PLAIN, WHEELS, add_file, add_folder, compile_bytecode

FILE_NAME = "fuelbox-cpython.runtime"
FORMAT = 1
WORKSPACE = "../../Cargo.toml"
OWN_LICENSES = ["../../LICENSE-APACHE", "../../LICENSE-MIT"]
# Shared with the built-in interpreter and the Python package, so that tools and values act the same in all three.
SHARED = [f"../../guest/lib/python/{name}.py" for name in ("_tools", "_http_response", "_crossing")]
SHARED += ["../../bindings/python/python/fuelbox/_frames.py"]
SESSION = "../../guest/lib/python/_session"


@step(
    needs=["module", "library"],
    inputs=["glue/python/**/*.py", f"{SESSION}/*.py", *SHARED, *OWN_LICENSES, *xtask.INPUTS],
)
def runtime(context: Context) -> None:
    glue = make_empty(context.work / "library")
    shutil.copytree(context.root / "glue/python", glue / "python3.13", ignore=shutil.ignore_patterns("__pycache__"))
    for path in SHARED:
        shutil.copy(context.root / path, glue / "python3.13")
    shutil.copytree(context.root / SESSION, glue / "python3.13/_session", ignore=shutil.ignore_patterns("__pycache__"))
    compile_bytecode(context, glue)
    result, guest = context.output / FILE_NAME, context.work / "guest.wasm"
    shutil.copy(context.output_of("library") / "library.zip", result)
    with zipfile.ZipFile(result, "a") as archive:
        add_folder(archive, glue, "library")

    xtask.run(context, "runtime-snapshot", context.output_of("module") / "module.wasm", result, guest)
    manifest = {
        "format": FORMAT,
        "name": "cpython",
        "python": context.pins["cpython"].version,
        "guest_sha256": hashlib.sha256(guest.read_bytes()).hexdigest(),
        "initial_memory": int(guest.with_suffix(".memory").read_text()),
        "packages": {name: context.pins[name].version for name in sorted([*COMPILED, *PLAIN, *WHEELS])},
    }
    with zipfile.ZipFile(result, "a") as archive:
        add_file(archive, "guest.wasm", guest.read_bytes())
        add_file(archive, "manifest.json", json.dumps(manifest, indent=2).encode())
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
    version = tomllib.loads((context.root / WORKSPACE).read_text())["workspace"]["package"]["version"]
    source, info = context.output_of("runtime") / FILE_NAME, f"fuelbox_cpython-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: fuelbox-cpython\nVersion: {version}\n"
    metadata += "Summary: The CPython runtime of fuelbox, with NumPy, pandas and matplotlib\n"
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
