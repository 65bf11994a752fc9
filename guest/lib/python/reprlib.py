"""`repr` with limits on size and depth."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = ["Repr", "recursive_repr", "repr"]


def recursive_repr(fillvalue: str = "...") -> Callable[[Any], Any]:
    def decorate(show: Any) -> Any:
        active: set[int] = set()

        def guarded(self: object) -> Any:
            if id(self) in active:
                return fillvalue
            active.add(id(self))
            try:
                return show(self)
            finally:
                active.discard(id(self))

        for name in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(guarded, name, getattr(show, name))
        vars(guarded)["__wrapped__"] = show
        return guarded

    return decorate


def _in_order(items: Iterable[Any]) -> list[Any]:
    try:
        return sorted(items)
    except Exception:
        return list(items)


class Repr:
    def __init__(
        self,
        *,
        maxlevel: int = 6,
        maxtuple: int = 6,
        maxlist: int = 6,
        maxarray: int = 5,
        maxdict: int = 4,
        maxset: int = 6,
        maxfrozenset: int = 6,
        maxdeque: int = 6,
        maxstring: int = 30,
        maxlong: int = 40,
        maxother: int = 30,
        fillvalue: str = "...",
        indent: int | str | None = None,
    ) -> None:
        self.maxlevel, self.maxtuple, self.maxlist, self.maxarray = maxlevel, maxtuple, maxlist, maxarray
        self.maxdict, self.maxset, self.maxfrozenset, self.maxdeque = maxdict, maxset, maxfrozenset, maxdeque
        self.maxstring, self.maxlong, self.maxother = maxstring, maxlong, maxother
        self.fillvalue, self.indent = fillvalue, indent

    def repr(self, x: object) -> str:
        return self.repr1(x, self.maxlevel)

    def repr1(self, x: object, level: int) -> str:
        return getattr(self, "repr_" + type(x).__name__.replace(" ", "_"), self.repr_instance)(x, level)

    def _listing(self, items: Any, level: int, limit: int, show: Callable[[Any, int], str] | None = None) -> str:
        if not items:
            return ""
        if level <= 0:
            return self.fillvalue
        parts = [(show or self.repr1)(item, level - 1) for _, item in zip(range(limit), items)]
        if len(items) > limit:
            parts.append(self.fillvalue)
        if self.indent is None:
            return ", ".join(parts)
        step = " " * self.indent if isinstance(self.indent, int) else self.indent
        margin = "\n" + step * (self.maxlevel - level)
        return "".join([f"{margin}{step}{part}," for part in parts]) + margin

    def _clip(self, text: str, limit: int) -> str:
        if len(text) <= limit:
            return text
        room = max(limit - 3, 0)
        return text[: room // 2] + self.fillvalue + text[len(text) - (room + 1) // 2 :]

    def repr_tuple(self, x: tuple[Any, ...], level: int) -> str:
        comma = "," if len(x) == 1 and level > 0 and self.indent is None else ""
        return f"({self._listing(x, level, self.maxtuple)}{comma})"

    def repr_list(self, x: list[Any], level: int) -> str:
        return f"[{self._listing(x, level, self.maxlist)}]"

    def repr_array(self, x: Any, level: int) -> str:
        return f"array('{x.typecode}', [{self._listing(x, level, self.maxarray)}])" if x else f"{x!r}"

    def repr_deque(self, x: Any, level: int) -> str:
        return f"deque([{self._listing(x, level, self.maxdeque)}])"

    def repr_set(self, x: set[Any], level: int) -> str:
        return f"{{{self._listing(_in_order(x), level, self.maxset)}}}" if x else "set()"

    def repr_frozenset(self, x: frozenset[Any], level: int) -> str:
        return f"frozenset({{{self._listing(_in_order(x), level, self.maxfrozenset)}}})" if x else "frozenset()"

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        def entry(key: Any, depth: int) -> str:
            return f"{self.repr1(key, depth)}: {self.repr1(x[key], depth)}"

        return f"{{{self._listing(_in_order(x), level, self.maxdict, entry)}}}"

    def repr_str(self, x: str, level: int) -> str:
        limit = self.maxstring
        return self._clip(f"{x if len(x) <= 2 * limit else x[:limit] + x[-limit:]!r}", limit)

    def repr_int(self, x: int, level: int) -> str:
        return self._clip(f"{x!r}", self.maxlong)

    def repr_instance(self, x: object, level: int) -> str:
        try:
            return self._clip(f"{x!r}", self.maxother)
        except Exception:
            return f"<{type(x).__name__} instance at {id(x):#x}>"


aRepr = Repr()
repr = aRepr.repr
