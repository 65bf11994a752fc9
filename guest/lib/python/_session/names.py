"""Telling the session's own code from the library's, and finding the name under which the library has an object."""

from __future__ import annotations

import sys
from types import FunctionType, ModuleType

import _host_session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_own_module(module: Any) -> bool:
    """Whether it is `__main__`, or came from a file of the session's."""
    attributes = vars(module)
    if sys.modules.get(attributes.get("__name__", "")) is not module:
        return all(known is not module for known in sys.modules.values())
    places = [attributes["__file__"]] if attributes.get("__file__") else attributes.get("__path__", ())
    return module is sys.modules["__main__"] or any(_host_session.is_own_path(place) for place in places)


def is_own_class(cls: type) -> bool:
    module = sys.modules.get(cls.__module__)
    if module is not None and is_own_module(module):
        return True
    # A class that a call has made may be labelled with the module of the function that made it.
    is_made_by_call = cls.__module__ in ("abc", "types", "dataclasses", "enum") and "__weakref__" in dir(cls)
    is_of_library = cls.__module__.partition(".")[0] in sys.modules and not is_made_by_call
    return not is_of_library and find(cls) is None


def module_of(function: Any) -> Any:
    """The module whose namespace the function's globals are, if they are one's."""
    module = sys.modules.get(function.__globals__.get("__name__"))
    return module if type(module) is ModuleType and vars(module) is function.__globals__ else None


def is_written_out(attribute: Any) -> bool:
    """Whether the attribute of a class is, or wraps, a function that the session's code spells out."""
    for link in ("fget", "func", "__func__", "__wrapped__"):
        if type(attribute) is not FunctionType or _host_session.source_of(attribute.__code__) is None:
            attribute = getattr(attribute, link, attribute)
    is_function = type(attribute) is FunctionType and module_of(attribute) is not None
    return is_function and _host_session.source_of(attribute.__code__) is not None


def find(target: Any, path: str | None = None) -> tuple[str, str] | None:
    """The most public module of the library that has `target`, and the dotted path to it there."""
    paths = [path] if path else [getattr(target, name, None) for name in ("__qualname__", "__name__", "_name")]
    owner = getattr(target, "__self__", target)
    home = getattr(target, "__module__", None) or type(owner).__module__
    parts = home.split(".") if type(home) is str else []
    candidates = [".".join(parts[: end + 1]) for end in range(len(parts))]
    candidates = [home.lstrip("_"), *candidates] if parts and home[0] == "_" else candidates
    for names in (
        [*candidates, "builtins", "types"],
        sorted(sys.modules, key=lambda name: (name[0] == "_", len(name))),
    ):
        for name in names:
            module = sys.modules.get(name)
            for dotted in paths:
                if module is not None and type(dotted) is str and _has(module, dotted, target, name in candidates):
                    return name, dotted
    return None


def _has(module: Any, dotted: str, target: Any, is_likely: bool) -> bool:
    first, *rest = dotted.split(".")
    # Asking every module for the name would wake those that load their contents on demand.
    found = getattr(module, first, None) if is_likely or module.__name__ == "types" else vars(module).get(first)
    for name in rest:
        found = getattr(found, name, None)
    is_same = found is target or (type(found) is type(target) and hasattr(target, "__self__") and found == target)
    return is_same and not is_own_module(module)
