"""Rows as the native module takes them: names, and for each row its values in their order."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from ._errors import InputError
from ._policy import listed


def table(
    rows: Iterable[Any], columns: Iterable[str] | None, used: list[str] | None, inputs: Mapping[str, Any]
) -> tuple[list[str], list[tuple[Any, ...]]]:
    """Where it is known which names are `used`, no other key of a mapping is read."""
    rows = iter(rows)
    first = list(islice(rows, 1))
    if columns is None and first and not isinstance(first[0], Mapping):
        raise InputError("rows must be mappings, unless columns=[...] names their items")
    if columns is None and used is not None and first:
        columns = [name for name in used if name in first[0] or name not in inputs]
    names = listed(columns) if columns is not None else list(first[0]) if first else []
    return names, list(map(tuple, _cells(chain(first, rows), names, exactly=columns is None)))


def _cells(rows: Iterable[Any], names: list[str], exactly: bool) -> Iterator[Iterable[Any]]:
    for index, row in enumerate(rows):
        if type(row) is tuple or type(row) is list:
            yield row
        elif type(row) is dict or isinstance(row, Mapping):
            # A key that the first row lacks would be ignored, and might be meant to hide an input.
            if exactly and len(row) > len(names):
                raise InputError(f"row {index} has keys that the first row lacks; choose some with columns=[...]")
            try:
                yield [row[name] for name in names]
            except KeyError as error:
                raise InputError(f"row {index} has no {error}") from None
        elif isinstance(row, Iterable) and not isinstance(row, str | bytes | set | frozenset):
            yield row
        else:
            raise InputError(f"row {index} must be a mapping or a sequence, not {type(row).__name__}")
