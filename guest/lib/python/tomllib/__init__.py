"""Reading TOML 1.0."""

from __future__ import annotations

from ._document import Document
from ._scanner import TOMLDecodeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any

__all__ = ["TOMLDecodeError", "load", "loads"]


def loads(s: str, /, *, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    if not isinstance(s, str):
        raise TypeError(f"Expected str object, not '{type(s).__qualname__}'")
    return Document(s.replace("\r\n", "\n"), parse_float).read()


def load(fp: IO[bytes], /, *, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    data = fp.read()
    if isinstance(data, str):
        raise TypeError("File must be opened in binary mode, e.g. use `open('foo.toml', 'rb')`")
    return loads(data.decode(), parse_float=parse_float)
