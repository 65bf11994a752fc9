"""What `_session`, which this runtime shares with the built-in interpreter, needs of its guest."""

import ast
import copyreg
import os
from collections.abc import Iterator
from functools import cache
from types import CellType, CodeType, FunctionType
from typing import Any

from _fuelbox import generators, importing, returning, sources

reseed = generators.reseed
seeded_generators = generators.seeded


def write(data: bytes) -> None:
    view = memoryview(data)
    while view:
        view = view[os.write(1, view) :]


def is_own_path(path: str) -> bool:
    # Cython gives a module that is linked in the file name "built-in".
    return path != "built-in" and not path.startswith((importing.LIBRARY, "<"))


def reduce(value: Any) -> Any:
    """As `pickle` takes it apart."""
    reducer: Any = vars(copyreg)["dispatch_table"].get(type(value))
    return reducer(value) if reducer else value.__reduce_ex__(4)


def source_of(code: CodeType) -> tuple[str, str] | None:
    """A file's name may have had several texts."""
    texts = reversed(sources.texts.get(code.co_filename, {}))
    return next(((code.co_filename, text) for text in texts if code in _compiled(code.co_filename, text)), None)


def compile_all(file_name: str, text: str) -> list[CodeType]:
    """The code of every function and class in the text."""
    sources.remember(file_name, text)
    return _compiled(file_name, text)


@cache
def _compiled(file_name: str, text: str) -> list[CodeType]:
    try:
        tree = ast.parse(text, file_name)
        if returning.has_return(tree):
            [(tree, _), _] = returning.lower(tree, file_name)
        return list(_nested(compile(tree, file_name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)))
    except SyntaxError:
        return []


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def position(code: CodeType) -> tuple[int, int]:
    """It orders the functions that begin on one line."""
    places = [(line, column) for line, _, column, _ in code.co_positions() if line and column]
    return min(places, default=(0, 0))


def function(code: CodeType, namespace: dict[str, Any], cells: tuple[CellType, ...]) -> Any:
    return FunctionType(code, namespace, closure=cells)
