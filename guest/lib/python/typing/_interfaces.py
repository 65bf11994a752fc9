"""The ready-made protocols, and the types of open files."""

from __future__ import annotations

from abc import abstractmethod

from ._generic import Generic, Protocol, _ProtocolMeta, runtime_checkable
from ._variables import AnyStr, TypeVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_generic: Any = Generic


def _supports(name: str, *variables: TypeVar) -> Any:
    namespace = {
        "__module__": "typing",
        "__slots__": (),
        "__orig_bases__": variables,
        f"__{name.lower()}__": abstractmethod(lambda self, *args: None),
    }
    return runtime_checkable(_ProtocolMeta("Supports" + name, (Protocol,), namespace))


SupportsAbs = _supports("Abs", TypeVar("T", covariant=True))
SupportsRound = _supports("Round", TypeVar("T", covariant=True))
SupportsBytes = _supports("Bytes")
SupportsComplex = _supports("Complex")
SupportsFloat = _supports("Float")
SupportsIndex = _supports("Index")
SupportsInt = _supports("Int")

IO = type("IO", (Generic,), {"__module__": "typing", "__slots__": (), "__orig_bases__": (_generic[AnyStr],)})
BinaryIO = type("BinaryIO", (IO,), {"__module__": "typing", "__slots__": ()})
TextIO = type("TextIO", (IO,), {"__module__": "typing", "__slots__": ()})
