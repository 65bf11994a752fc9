"""Cross-compiles a Python package that builds with Meson."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..framework import Context
from ..framework.files import make_empty

CROSS_FILE = """\
[binaries]
c = 'wasm-cc'
cpp = 'wasm-c++'
ar = 'wasm-ar'
strip = 'false'
pkg-config = 'pkg-config'
python = 'python3.13'
cython = 'cython'

[built-in options]
c_args = ['-I{headers}']
cpp_args = ['-I{headers}']

[properties]
needs_exe_wrapper = true
longdouble_format = 'IEEE_QUAD_LE'

[host_machine]
system = 'wasi'
cpu_family = 'wasm32'
cpu = 'wasm32'
endian = 'little'
"""

COMMON_OPTIONS = [
    "--wrap-mode=nodownload",
    "-Dbuildtype=plain",
    "-Doptimization=2",
    "-Db_ndebug=true",
    "-Db_lto=false",
    "-Dwerror=false",
    "-Dpython.bytecompile=-1",
    "-Dpython.platlibdir=/site-packages",
    "-Dpython.purelibdir=/site-packages",
]


def build(
    context: Context,
    source: Path,
    options: Sequence[str] = (),
    *,
    program: Sequence[str | Path] = ("meson",),
    env: Mapping[str, str] | None = None,
    tags: str | None = None,
) -> None:
    """Installs the package in the output's site-packages/. `tags` chooses among its files, as for `meson install`."""
    folder, cross_file, stamp = context.work / "meson", context.work / "cross.ini", context.work / "configured"
    packages = os.pathsep.join(map(str, context.provided("lib/pkgconfig")))
    variables = {"PKG_CONFIG_LIBDIR": packages or str(context.work), **(env or {})}
    cross = CROSS_FILE.format(headers=context.output_of("cpython") / "include/python3.13")
    overridden = {option.partition("=")[0] for option in options}
    common = [option for option in COMMON_OPTIONS if option.partition("=")[0] not in overridden]
    setup = [*program, "setup", folder, source, "--cross-file", cross_file, *common, *options]

    # Meson remembers options that are no longer given, so a change of options starts afresh.
    configuration = repr([setup, cross, env])
    if not stamp.exists() or stamp.read_text() != configuration:
        stamp.unlink(missing_ok=True)
        make_empty(folder)
        cross_file.write_text(cross)
        context.run(setup, env=variables)
        stamp.write_text(configuration)

    context.run(["ninja", f"-j{context.jobs}", "-k0", *_goals(folder, tags)], cwd=folder, env=variables)
    installed = make_empty(context.work / "installed")
    install = [*program, "install", "-C", folder, "--no-rebuild", "--quiet", "--destdir", installed]
    context.run([*install, *(["--tags", tags] if tags else [])], env=variables)
    shutil.copytree(installed / "site-packages", context.output / "site-packages", dirs_exist_ok=True)


def _goals(folder: Path, tags: str | None) -> list[str]:
    """Leaves out what would not be installed, such as the modules that only tests import."""
    if not tags:
        return []
    targets = json.loads((folder / "meson-info/intro-install_plan.json").read_text())["targets"]
    return [os.path.relpath(path, folder) for path, plan in targets.items() if plan["tag"] in tags.split(",")]
