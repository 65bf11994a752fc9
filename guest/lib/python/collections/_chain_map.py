"""`ChainMap`: several mappings searched in turn."""

from __future__ import annotations

from reprlib import recursive_repr

from .abc import Mapping, MutableMapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def _not_in_first(key: object) -> KeyError:
    return KeyError(f"Key not found in the first mapping: {key!r}")


class ChainMap(MutableMapping):
    def __init__(self, *maps: Any) -> None:
        self.maps = [*maps] if maps else [{}]

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None, /) -> ChainMap:
        return cls({key: value for key in iterable})

    @property
    def parents(self) -> ChainMap:
        return type(self)(*self.maps[1:])

    def new_child(self, m: Any = None, **kwargs: Any) -> ChainMap:
        front = {} if m is None else m
        if kwargs:
            front.update(kwargs)
        return type(self)(front, *self.maps)

    def copy(self) -> ChainMap:
        front, *rest = self.maps
        return type(self)(front.copy(), *rest)

    __copy__ = copy

    def __getitem__(self, key: Any) -> Any:
        for layer in self.maps:
            if type(layer) is dict and key not in layer:
                continue
            try:
                return layer[key]
            except KeyError:
                continue
        return self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def __contains__(self, key: object) -> bool:
        for layer in self.maps:
            if key in layer:
                return True
        return False

    def __iter__(self) -> Iterator[Any]:
        return iter({key: None for layer in self.maps[::-1] for key in layer})

    def __len__(self) -> int:
        return len({key for layer in self.maps for key in layer})

    def __bool__(self) -> bool:
        return any(self.maps)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        if key not in self.maps[0]:
            raise _not_in_first(key)
        del self.maps[0][key]

    def pop(self, key: Any, *default: Any) -> Any:
        if not default and key not in self.maps[0]:
            raise _not_in_first(key)
        return self.maps[0].pop(key, *default)

    def popitem(self) -> Any:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def __ior__(self, other: Any) -> Any:
        self.maps[0].update(other)
        return self

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)({**dict(other), **self}) if isinstance(other, Mapping) else NotImplemented

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({repr(self.maps)[1:-1]})"
