"""The import path, and the adapting of modules as they are imported."""

import codecs
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, spec_from_file_location
from types import CodeType, ModuleType
from typing import Any

import _host

from . import sources

LIBRARY = "/runtime/"

Adapter = Callable[[Any], None]


def install(adapters: Mapping[str, Adapter]) -> None:
    sys.meta_path.insert(0, AdaptingFinder(adapters))
    sys.path_hooks.insert(0, MountFinder)
    for name in adapters.keys() & sys.modules.keys():
        adapters[name](sys.modules[name])


def extend_path(file_name: str) -> None:
    """The program's folders come last, so that importing the library touches no mount."""
    folder = os.path.dirname(file_name)
    sys.path += [LIBRARY + path for path in _host.extra_paths()] + ([folder] if folder else []) + [""]


class AdaptingFinder:
    def __init__(self, adapters: Mapping[str, Adapter]) -> None:
        self._adapters = adapters

    def find_spec(self, name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self._adapters else None
        if spec and spec.origin:
            spec.loader = AdaptingLoader(name, spec.origin, self._adapters[name])
        return spec


class AdaptingLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, adapt: Adapter) -> None:
        super().__init__(name, path)
        self._adapt = adapt

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        self._adapt(module)


class MountFinder:
    """Looks for a module by name. Python's own finder lists the folder, which the policy may log, ask about or deny."""

    def __init__(self, folder: str) -> None:
        if folder.startswith(LIBRARY) or not os.path.isdir(folder):
            raise ImportError("it is no folder of a mount")
        self._folder = folder

    def find_spec(self, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
        base = os.path.join(self._folder, name.rpartition(".")[2])
        for path, folders in (f"{base}/__init__.py", [base]), (f"{base}.py", None):
            if os.path.isfile(path):
                return spec_from_file_location(
                    name, path, loader=MountLoader(name, path), submodule_search_locations=folders
                )
        if not os.path.isdir(base):
            return None
        namespace = ModuleSpec(name, None)
        namespace.submodule_search_locations = [base]
        return namespace


class MountLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Ignores any bytecode beside the file, and takes what PowerShell saves."""
        data = self.get_data(self.path)
        wide = "utf-32" if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)) else "utf-16"
        is_wide = wide == "utf-32" or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        code = compile(data.decode(wide) if is_wide else data, self.path, "exec", dont_inherit=True)
        # This decoder refuses a few files that the compiler takes. Their functions then cannot move to another build.
        with suppress(SyntaxError, UnicodeError):
            sources.remember(self.path, data.decode(wide) if is_wide else decode_source(data))
        return code
