"""The named tuples that hold the parts of a URL."""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Parts:
    __slots__ = ()
    _counterpart: Any
    _joiner: Any

    def geturl(self) -> Any:
        return type(self)._joiner(self)


def _encode(self: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
    return self._counterpart(*[part.encode(encoding, errors) for part in self])


def _decode(self: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
    return self._counterpart(*[part.decode(encoding, errors) for part in self])


class _Located(_Parts):
    __slots__ = ()
    netloc: Any

    def _authority(self) -> tuple[str | None, str | None, str | None, str]:
        netloc = self.netloc if isinstance(self.netloc, str) else self.netloc.decode("latin-1")
        credentials, at, address = netloc.rpartition("@")
        user, colon, password = credentials.partition(":")
        if "[" in address:
            host, _, rest = address.partition("[")[2].partition("]")
            port = rest.partition(":")[2]
        else:
            host, _, port = address.partition(":")
        name, percent, zone = host.partition("%")
        return user if at else None, password if colon else None, name.lower() + percent + zone or None, port

    def _piece(self, position: int) -> Any:
        piece = self._authority()[position]
        return piece if piece is None or isinstance(self.netloc, str) else piece.encode("latin-1")

    username = property(lambda self: self._piece(0))
    password = property(lambda self: self._piece(1))
    hostname = property(lambda self: self._piece(2))

    @property
    def port(self) -> int | None:
        port = self._piece(3)
        if not port:
            return None
        if not (port.isdigit() and port.isascii()):
            raise ValueError(f"Port could not be cast to integer value as {port!r}")
        if int(port) > 65535:
            raise ValueError("Port out of range 0-65535")
        return int(port)


def _text_and_bytes(name: str, fields: str, behaviour: type) -> tuple[Any, Any]:
    bases: Any = (namedtuple(name, fields), behaviour)
    text: Any = type(name, bases, {"__slots__": (), "__module__": "urllib.parse", "encode": _encode})
    binary: Any = type(name + "Bytes", bases, {"__slots__": (), "__module__": "urllib.parse", "decode": _decode})
    text._counterpart, binary._counterpart = binary, text
    return text, binary


DefragResult, DefragResultBytes = _text_and_bytes("DefragResult", "url fragment", _Parts)
SplitResult, SplitResultBytes = _text_and_bytes("SplitResult", "scheme netloc path query fragment", _Located)
ParseResult, ParseResultBytes = _text_and_bytes("ParseResult", "scheme netloc path params query fragment", _Located)
