"""The shared random generators. Every sandbox starts from one snapshot, and so with the same state in each."""

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

# The modules whose generator has a state that code chose. A fork of the session leaves those as they are.
_chosen: set[str] = set()


def watch(module: Any, *names: str) -> None:
    """Notes each call of these functions, which set the state of the module's generator."""
    for name in names:
        setattr(module, name, _watched(module.__name__, getattr(module, name)))


def _watched(module: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def set_state(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        is_chosen = next(iter([*args, *kwargs.values()]), None) is not None
        (_chosen.add if is_chosen else _chosen.discard)(module)
        return result

    return set_state


def reseed() -> None:
    numpy = sys.modules["numpy"]
    if "random" not in _chosen:
        sys.modules["random"].seed()
    if "numpy.random" not in _chosen:
        # Unlike an integer, an array takes the same fuel whatever it holds.
        numpy.random.seed(numpy.frombuffer(os.urandom(32), numpy.uint32))
        _chosen.discard("numpy.random")
    vars(sys.modules["tempfile"])["_name_sequence"] = None


def seeded() -> list[tuple[Any, Any]]:
    """For each generator whose state code has chosen: a function that sets its state, and that state."""
    random, numpy_random = sys.modules["random"], sys.modules["numpy.random"]
    functions = {
        "random": (random.setstate, random.getstate),
        "numpy.random": (numpy_random.set_state, numpy_random.get_state),
    }
    return [(set_state, get_state()) for name, (set_state, get_state) in functions.items() if name in _chosen]
