"""Ordering the nodes of a dependency graph."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["TopologicalSorter", "CycleError"]


class CycleError(ValueError):
    pass


class TopologicalSorter:
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, graph: Any = None) -> None:
        self._dependants: dict[Any, list[Any]] = {}
        self._blockers: dict[Any, int] = {}
        self._ready: list[Any] | None = None
        self._is_done: dict[Any, bool] = {}
        self._in_progress = 0
        for node, predecessors in (graph or {}).items():
            self.add(node, *predecessors)

    def add(self, node: Any, *predecessors: Any) -> None:
        if self._ready is not None:
            raise ValueError("Nodes cannot be added after a call to prepare()")
        self._dependants.setdefault(node, [])
        self._blockers[node] = self._blockers.get(node, 0) + len(predecessors)
        for earlier in predecessors:
            self._dependants.setdefault(earlier, []).append(node)

    def prepare(self) -> None:
        if self._ready is not None:
            raise ValueError("cannot prepare() more than once")
        self._ready = [node for node in self._dependants if not self._blockers.get(node)]
        cleared = set()
        # The path of a depth-first search. Its first entry stands above all the nodes.
        path: dict[Any, Iterator[Any]] = {object(): iter(self._dependants)}
        while path:
            for node in next(reversed(path.values())):
                if node in path:
                    nodes = list(path)
                    raise CycleError("nodes are in a cycle", [*nodes[nodes.index(node) :], node])
                if node not in cleared:
                    path[node] = iter(self._dependants[node])
                    break
            else:
                cleared.add(path.popitem()[0])

    def _queue(self) -> list[Any]:
        if self._ready is None:
            raise ValueError("prepare() must be called first")
        return self._ready

    def get_ready(self) -> tuple[Any, ...]:
        nodes, self._ready = tuple(self._queue()), []
        self._is_done.update(dict.fromkeys(nodes, False))
        self._in_progress += len(nodes)
        return nodes

    def is_active(self) -> bool:
        return bool(self._queue() or self._in_progress)

    __bool__ = is_active

    def done(self, *nodes: Any) -> None:
        ready = self._queue()
        for node in nodes:
            if node not in self._dependants:
                raise ValueError(f"node {node!r} was not added using add()")
            if node not in self._is_done:
                raise ValueError(f"node {node!r} was not passed out (still not ready)")
            if self._is_done[node]:
                raise ValueError(f"node {node!r} was already marked done")
            self._is_done[node] = True
            self._in_progress -= 1
            for later in self._dependants[node]:
                self._blockers[later] -= 1
                if not self._blockers[later]:
                    ready.append(later)

    def static_order(self) -> Iterator[Any]:
        self.prepare()
        while batch := self.get_ready():
            yield from batch
            self.done(*batch)
