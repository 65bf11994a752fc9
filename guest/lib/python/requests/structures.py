from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class CaseInsensitiveDict(MutableMapping[str, "Any"]):
    """A key is found in any case, and keeps the one that it was last set in."""

    def __init__(self, data: Any = None, **kwargs: Any) -> None:
        self._entries: dict[str, tuple[str, Any]] = {}
        self.update(data or {}, **kwargs)

    def __getitem__(self, key: str) -> Any:
        return self._entries[key.lower()][1]

    def __setitem__(self, key: str, value: Any) -> None:
        self._entries[key.lower()] = key, value

    def __delitem__(self, key: str) -> None:
        del self._entries[key.lower()]

    def __iter__(self) -> Iterator[str]:
        return (key for key, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return {key.lower(): it for key, it in self.items()} == {key.lower(): it for key, it in other.items()}

    def __repr__(self) -> str:
        return repr(dict(self))

    def copy(self) -> CaseInsensitiveDict:
        return CaseInsensitiveDict(self)
