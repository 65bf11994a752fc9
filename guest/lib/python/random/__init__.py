"""Pseudo-random numbers. A seed gives the sequence that it gives in CPython."""

from __future__ import annotations

from ._generator import Random, SystemRandom

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHARED_METHODS = (
    "betavariate binomialvariate choice choices expovariate gammavariate gauss getrandbits getstate lognormvariate "
    "normalvariate paretovariate randbytes randint random randrange sample seed setstate shuffle triangular uniform "
    "vonmisesvariate weibullvariate"
).split()

__all__ = ["Random", "SystemRandom"]
__all__ += _SHARED_METHODS


def __getattr__(name: str) -> Any:
    # The shared generator is made on first use: this module may be imported into a snapshot that every run starts
    # from, and each run needs its own seed.
    if name not in _SHARED_METHODS:
        raise AttributeError(f"module 'random' has no attribute {name!r}")
    generator = Random()
    namespace = globals()
    for method in _SHARED_METHODS:
        namespace.setdefault(method, getattr(generator, method))
    return namespace[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
