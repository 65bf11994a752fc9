"""`Counter`: a dict of tallies that doubles as a multiset."""

from __future__ import annotations

from _collections import _count_elements
from operator import itemgetter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

_tally = itemgetter(1)
_NEVER_MAPPINGS = (list, str, tuple, type(_ for _ in ""), map, set, range)


def _is_mapping(source: object) -> bool:
    if type(source) in _NEVER_MAPPINGS:
        return False
    if isinstance(source, dict):
        return True
    if not hasattr(source, "items"):
        return False
    from collections.abc import Mapping

    return isinstance(source, Mapping)


def _positive(pairs: Iterable[tuple[Any, Any]]) -> Counter:
    result = Counter()
    for key, count in pairs:
        if count > 0:
            result[key] = count
    return result


def _drop_nonpositive(counter: Counter) -> Counter:
    for key in [key for key, count in counter.items() if not count > 0]:
        del counter[key]
    return counter


def _covers(large: Counter, small: Counter) -> bool:
    for key, count in small.items():
        if not count <= large[key]:
            return False
    return all(count >= 0 for key, count in large.items() if key not in small)


class Counter(dict):
    def __init__(self, iterable: Any = None, /, **kwds: Any) -> None:
        if kwds:
            self.update(iterable, **kwds)
        elif iterable is not None:
            self.update(iterable)

    def __missing__(self, key: object) -> int:
        return 0

    def __delitem__(self, elem: object) -> None:
        dict.pop(self, elem, None)

    def update(self, iterable: Any = None, /, **kwds: Any) -> None:
        if iterable is None:
            pass
        elif not _is_mapping(iterable):
            _count_elements(self, iterable)
        elif not self:
            dict.update(self, iterable)
        else:
            for key, count in iterable.items():
                self[key] = count + self.get(key, 0)
        if kwds:
            self.update(kwds)

    def subtract(self, iterable: Any = None, /, **kwds: Any) -> None:
        if iterable is not None:
            for key, count in iterable.items() if _is_mapping(iterable) else ((key, 1) for key in iterable):
                self[key] = self.get(key, 0) - count
        if kwds:
            self.subtract(kwds)

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple[Any, Any]]:
        if n is None:
            return sorted(self.items(), key=_tally, reverse=True)
        from heapq import nlargest

        return nlargest(n, self.items(), key=_tally)

    def elements(self) -> Iterator[Any]:
        from itertools import chain, repeat

        return chain.from_iterable(map(repeat, self.keys(), self.values()))

    @classmethod
    def fromkeys(cls, iterable: Any, v: Any = None) -> Any:
        raise NotImplementedError("Counter.fromkeys() is undefined.  Use Counter(iterable) instead.")

    def copy(self) -> Counter:
        return type(self)(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def __repr__(self) -> str:
        try:
            shown = dict(self.most_common())
        except TypeError:
            shown = dict(self)
        return f"{type(self).__name__}({shown or ''})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Counter):
            return NotImplemented
        if dict.__eq__(self, other):
            return True
        for key, count in self.items():
            if count != other[key]:
                return False
        return all(count == 0 for key, count in other.items() if key not in self)

    def __ne__(self, other: object) -> bool:
        return not self == other if isinstance(other, Counter) else NotImplemented

    def __le__(self, other: object) -> bool:
        return _covers(other, self) if isinstance(other, Counter) else NotImplemented

    def __ge__(self, other: object) -> bool:
        return _covers(self, other) if isinstance(other, Counter) else NotImplemented

    def __lt__(self, other: object) -> bool:
        return _covers(other, self) and self != other if isinstance(other, Counter) else NotImplemented

    def __gt__(self, other: object) -> bool:
        return _covers(self, other) and self != other if isinstance(other, Counter) else NotImplemented

    def _combine(self, other: object, merge: Callable[[Any, Any], Any]) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        pairs = [(key, merge(count, other[key])) for key, count in self.items()]
        pairs += [(key, merge(0, count)) for key, count in other.items() if key not in self]
        return _positive(pairs)

    def __add__(self, other: Any) -> Any:
        return self._combine(other, lambda mine, theirs: mine + theirs)

    def __sub__(self, other: Any) -> Any:
        return self._combine(other, lambda mine, theirs: mine - theirs)

    def __or__(self, other: Any) -> Any:
        return self._combine(other, max)

    def __and__(self, other: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        return _positive([(key, min(other[key], count)) for key, count in self.items()])

    def __pos__(self) -> Counter:
        return _positive(self.items())

    def __neg__(self) -> Counter:
        return _positive([(key, 0 - count) for key, count in self.items()])

    def __iadd__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] += count
        return _drop_nonpositive(self)

    def __isub__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] -= count
        return _drop_nonpositive(self)

    def __ior__(self, other: Any) -> Any:
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return _drop_nonpositive(self)

    def __iand__(self, other: Any) -> Any:
        for key in self:
            self[key] = min(self[key], other[key])
        return _drop_nonpositive(self)
