"""Lets C call BLAS and LAPACK as loosely as it may on a native platform.

Callers disagree on whether a subroutine returns an `int`, and on whether the lengths of strings follow the arguments.
WebAssembly traps on such a call, and the linker does not notice if it goes through a pointer. So each is sent to an
adapter, and any other disagreement is an error.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..framework import BuildError
from . import wasm
from .extensions import DATA, FUNCTION, LINKING, LOCAL, NAMED, SECTION, SYMBOLS, UNDEFINED
from .wasm import Reader

TYPES, IMPORTS, FUNCTIONS = 1, 2, 3
TABLE, MEMORY = 1, 2
HAS_MAXIMUM = 1
I32 = b"\x7f"
C_TYPES = {b"": "void", I32: "int", b"\x7d": "float", b"\x7c": "double"}


@dataclass(frozen=True)
class Signature:
    parameters: bytes
    result: bytes

    def declare(self, name: str) -> str:
        parameters = ", ".join(f"int p{index}" for index in range(len(self.parameters)))
        return f"{C_TYPES[self.result]} {name}({parameters or 'void'})"


@dataclass
class Adapters:
    routines: Mapping[str, Signature]
    sources: dict[str, str] = field(default_factory=dict)

    def redirect(self, data: bytes) -> bytes:
        """An object file, whose mismatched calls go to adapters."""
        sections = list(Reader(data, wasm.HEADER_LENGTH).sections())
        types = _types(dict(sections))
        for position, (kind, contents) in enumerate(sections):
            if kind == IMPORTS:
                entries = []
                for module, name, description in _imports(contents):
                    if description[0] == FUNCTION and name in self.routines:
                        name = self._adapt(name, types[Reader(description, 1).number()])
                    entries.append(wasm.blob(module) + wasm.blob(name.encode()) + description)
                sections[position] = kind, wasm.number(len(entries)) + b"".join(entries)
        return data[: wasm.HEADER_LENGTH] + wasm.join_sections(sections)

    def source(self) -> str:
        return "".join(source for _, source in sorted(self.sources.items()))

    def _adapt(self, name: str, called: Signature) -> str:
        defined = self.routines[name]
        if called == defined:
            return name
        results_agree = called.result == defined.result or {called.result, defined.result} == {b"", I32}
        if not results_agree or not called.parameters.startswith(defined.parameters) or called.parameters.strip(I32):
            raise BuildError(f"{defined.declare(name)} is called as {called.declare(name)}")
        adapter = f"{name}as_{C_TYPES[called.result]}_of_{len(called.parameters)}"
        call = f"{name}({', '.join(f'p{index}' for index in range(len(defined.parameters)))})"
        body = f"{call};" if not called.result else f"return {call};" if defined.result else f"{call}; return 0;"
        self.sources[adapter] = (
            f"{defined.declare(name)};\n__attribute__((weak)) {called.declare(adapter)} {{ {body} }}\n"
        )
        return adapter


def routines(objects: Iterable[bytes]) -> dict[str, Signature]:
    """The functions with Fortran's names that some object files define."""
    found: dict[str, Signature] = {}
    for data in objects:
        every = list(Reader(data, wasm.HEADER_LENGTH).sections())
        sections, linking = dict(every), next(contents for _, contents in every if contents.startswith(LINKING))
        imported = sum(description[0] == FUNCTION for _, _, description in _imports(sections.get(IMPORTS, b"\0")))
        types, reader = _types(sections), Reader(sections.get(FUNCTIONS, b"\0"))
        signatures = [types[reader.number()] for _ in reader.repeat()]
        symbols = dict(Reader(linking, len(LINKING)).sections()).get(SYMBOLS, b"\0")
        found |= {name: signatures[index - imported] for name, index in _functions(symbols) if name.endswith("_")}
    return found


def members(archive: Path) -> list[bytes]:
    """The object files in an archive."""
    reader, found = Reader(archive.read_bytes(), len(b"!<arch>\n")), []
    while header := reader.take(60):
        size = int(header[48:58])
        found.append(reader.take(size + size % 2)[:size])
    return [data for data in found if data.startswith(b"\0asm")]


def _types(sections: Mapping[int, bytes]) -> list[Signature]:
    reader = Reader(sections.get(TYPES, b"\0"))
    return [Signature(*(reader.take(1), reader.blob(), reader.blob())[1:]) for _ in reader.repeat()]


def _imports(contents: bytes) -> list[tuple[bytes, str, bytes]]:
    reader, found = Reader(contents), []
    for _ in reader.repeat():
        module, name, start = reader.blob(), reader.blob().decode(), reader.position
        kind, first = reader.number(), reader.number()
        if kind in (TABLE, MEMORY):
            flags = reader.number() if kind == TABLE else first
            reader.number()
            if flags & HAS_MAXIMUM:
                reader.number()
        elif kind != FUNCTION:
            reader.number()
        found.append((module, name, contents[start : reader.position]))
    return found


def _functions(symbols: bytes) -> list[tuple[str, int]]:
    """The names and indices of the functions that other object files can call."""
    reader, found = Reader(symbols), []
    for _ in reader.repeat():
        kind, flags = reader.number(), reader.number()
        is_defined = not flags & UNDEFINED
        index = 0 if kind == DATA else reader.number()
        name = reader.blob() if kind == DATA or (kind != SECTION and (is_defined or flags & NAMED)) else b""
        for _ in range(3 if kind == DATA and is_defined else 0):
            reader.number()
        if kind == FUNCTION and is_defined and not flags & LOCAL:
            found.append((name.decode(), index))
    return found
