"""Container types. Those written in Python are loaded on first use."""

from __future__ import annotations

import sys
from _collections import defaultdict, deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "ChainMap",
    "Counter",
    "OrderedDict",
    "UserDict",
    "UserList",
    "UserString",
    "defaultdict",
    "deque",
    "namedtuple",
]

_HOMES = {
    "ChainMap": "_chain_map",
    "Counter": "_counter",
    "OrderedDict": "_ordered_dict",
    "UserDict": "_wrappers",
    "UserList": "_wrappers",
    "UserString": "_wrappers",
    "namedtuple": "_namedtuple",
}


def __getattr__(name: str) -> Any:
    if name == "abc":
        __import__("collections.abc")
        return sys.modules["collections.abc"]
    if name not in _HOMES:
        raise AttributeError(f"module 'collections' has no attribute {name!r}", name=name, obj=sys.modules[__name__])
    home = "collections." + _HOMES[name]
    __import__(home)
    found = globals()[name] = getattr(sys.modules[home], name)
    found.__module__ = "collections"
    return found


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
