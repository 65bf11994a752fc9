"""Abstract sets, mappings and sequences, with the methods they derive from a few basic ones."""

from __future__ import annotations

import builtins
from _collections import deque
from abc import abstractmethod

from .._ordered_dict import odict_items, odict_keys, odict_values
from ._protocols import Collection, Iterable, Reversible, Sized, required, subscript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT = object()


class Set(Collection):
    __slots__ = ()

    @classmethod
    def _from_iterable(cls, it: Any) -> Any:
        return cls(it)

    def _as_set(self, other: Any) -> Any:
        return other if isinstance(other, Set) else self._from_iterable(other)

    def _hash(self) -> int:
        return hash(frozenset(self))

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def __le__(self, other: object) -> bool:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) <= len(other) and all(item in other for item in self)

    def __ge__(self, other: object) -> bool:
        return Set.__le__(other, self) if isinstance(other, Set) else NotImplemented

    def __lt__(self, other: object) -> bool:
        return len(self) != len(other) and self <= other if isinstance(other, Set) else NotImplemented

    def __gt__(self, other: object) -> bool:
        return len(self) != len(other) and self >= other if isinstance(other, Set) else NotImplemented

    def __eq__(self, other: object) -> bool:
        return len(self) == len(other) and self <= other if isinstance(other, Set) else NotImplemented

    def __and__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(filter(self.__contains__, other))

    def __or__(self, other: Any) -> Any:
        return self._from_iterable(iter([*self, *other])) if isinstance(other, Iterable) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        unwanted = self._as_set(other)
        return self._from_iterable(item for item in self if item not in unwanted)

    def __rsub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in self._as_set(other) if item not in self)

    def __xor__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        other = self._as_set(other)
        return (self - other) | (other - self)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__


class MutableSet(Set):
    __slots__ = ()
    add = required()
    discard = required()

    def remove(self, value: Any) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> Any:
        for item in self:
            self.discard(item)
            return item
        raise KeyError

    def clear(self) -> None:
        for _ in range(len(self)):
            self.pop()

    def __ior__(self, it: Any) -> Any:
        for item in it:
            self.add(item)
        return self

    def __isub__(self, it: Any) -> Any:
        for item in list(it):
            self.discard(item)
        return self

    def __iand__(self, it: Any) -> Any:
        return MutableSet.__isub__(self, self - it)

    def __ixor__(self, it: Any) -> Any:
        for item in list(self._as_set(it)):
            (self.discard if item in self else self.add)(item)
        return self


def _lookup(mapping: Any, key: Any) -> Any:
    try:
        return mapping[key]
    except KeyError:
        return _ABSENT


class Mapping(Collection):
    __slots__ = ()
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: Any) -> Any:
        raise KeyError

    def get(self, key: Any, default: Any = None) -> Any:
        value = _lookup(self, key)
        return default if value is _ABSENT else value

    def __contains__(self, key: object) -> bool:
        return _lookup(self, key) is not _ABSENT

    def keys(self) -> KeysView:
        return KeysView(self)

    def values(self) -> ValuesView:
        return ValuesView(self)

    def items(self) -> ItemsView:
        return ItemsView(self)

    def __eq__(self, other: object) -> bool:
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented


class MutableMapping(Mapping):
    __slots__ = ()
    __setitem__ = required()
    __delitem__ = required()

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        value = self[key] if default is _ABSENT else _lookup(self, key)
        if value is _ABSENT:
            return default
        del self[key]
        return value

    def popitem(self) -> Any:
        key = next(iter(self), _ABSENT)
        if key is _ABSENT:
            raise KeyError
        return key, MutableMapping.pop(self, key)

    def clear(self) -> None:
        for _ in range(len(self)):
            self.popitem()

    def setdefault(self, key: Any, default: Any = None) -> Any:
        value = _lookup(self, key)
        if value is _ABSENT:
            value = self[key] = default
        return value

    def update(self, other: Any = (), /, **kwds: Any) -> None:
        pairs = ((key, other[key]) for key in other.keys()) if hasattr(other, "keys") else other
        for source in (pairs, kwds.items()):
            for key, value in source:
                self[key] = value


class MappingView(Sized):
    __slots__ = ("_mapping",)
    __class_getitem__ = subscript

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"


_plain_set: Any = staticmethod(set)


class KeysView(MappingView, Set):
    __slots__ = ()
    _from_iterable = _plain_set

    def __contains__(self, key: object) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        yield from self._mapping


class ItemsView(MappingView, Set):
    __slots__ = ()
    _from_iterable = _plain_set

    def __contains__(self, item: Any) -> bool:
        key, value = item
        found = _lookup(self._mapping, key)
        return found is not _ABSENT and value in (found,)

    def __iter__(self) -> Any:
        return ((key, self._mapping[key]) for key in self._mapping)


class ValuesView(MappingView, Collection):
    __slots__ = ()

    def __contains__(self, value: object) -> bool:
        return value in iter(self)

    def __iter__(self) -> Any:
        return (self._mapping[key] for key in self._mapping)


def _items_from(sequence: Any, position: int, stop: int | None) -> Any:
    while stop is None or position < stop:
        try:
            item = sequence[position]
        except IndexError:
            return
        yield item
        position += 1


class Sequence(Reversible, Collection):
    __slots__ = ()

    @abstractmethod
    def __getitem__(self, index: Any) -> Any:
        raise IndexError

    def __iter__(self) -> Any:
        return _items_from(self, 0, None)

    def __reversed__(self) -> Any:
        return (self[position] for position in range(len(self) - 1, -1, -1))

    def __contains__(self, value: object) -> bool:
        return value in iter(self)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        start, stop, _ = slice(start, stop).indices(len(self))
        for position, item in enumerate(_items_from(self, start, stop), start):
            if item is value or item == value:
                return position
        raise ValueError

    def count(self, value: Any) -> int:
        return list(self).count(value)


class ByteString(Sequence):
    __slots__ = ()


class MutableSequence(Sequence):
    __slots__ = ()
    __setitem__ = required()
    __delitem__ = required()
    insert = required()

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for value in list(values) if values is self else values:
            self.append(value)

    def pop(self, index: int = -1) -> Any:
        item = self[index]
        del self[index]
        return item

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        for _ in range(len(self)):
            self.pop()

    def reverse(self) -> None:
        for position, item in enumerate(list(self)[::-1]):
            self[position] = item

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self


_BUILTIN_MEMBERS: dict[Any, tuple[type, ...]] = {
    Set: (frozenset,),
    MutableSet: (set,),
    Mapping: (type(type.__dict__),),
    MutableMapping: (dict,),
    KeysView: (type({}.keys()), odict_keys),
    ItemsView: (type({}.items()), odict_items),
    ValuesView: (type({}.values()), odict_values),
    Sequence: (tuple, str, range, getattr(builtins, "memoryview", tuple)),
    ByteString: (bytes, bytearray),
    MutableSequence: (list, bytearray, deque),
}
for _abstract, _members in _BUILTIN_MEMBERS.items():
    for _member in _members:
        _abstract.register(_member)
