import functools
from collections.abc import Mapping, Sequence, Sized


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


@functools.lru_cache(maxsize=2)
def square(n):
    "Squares."
    return n * n


print(
    [square(n) for n in (1, 2, 1, 3, 2)],
    square.cache_info(),
    square.cache_parameters(),
    square.__name__,
    square.__doc__,
)
print(functools.cache(abs)(-1), functools.lru_cache(abs).cache_info())
fails(functools.lru_cache, "big")
for name in ("__lt__", "__le__", "__gt__", "__ge__"):
    Version = functools.total_ordering(
        type(
            "Version",
            (),
            {
                "__init__": lambda self, n: setattr(self, "n", n),
                "__eq__": lambda a, b: a.n == b.n,
                name: lambda a, b: getattr(a.n, name)(b.n),
            },
        )
    )
    print([(a < b, a <= b, a > b, a >= b) for a in [Version(1)] for b in map(Version, range(3))])
fails(functools.total_ordering, type("Bare", (), {}))


@functools.singledispatch
def kind(value):
    return "other"


@kind.register
def _(value: int | float):
    return "number"


kind.register(Sequence, lambda value: "sequence")
kind.register(Sized, lambda value: "sized")
kind.register(Mapping)(lambda value: "mapping")
kind.register(str, lambda value: "text")
print([kind(value) for value in (True, 1.5, [], {}, set(), "a", None)], len(kind.registry))
fails(kind)


class Cell:
    @functools.cached_property
    def heavy(self):
        print("computed")
        return 5

    def add(self, a, b):
        return a + b

    plus_one = functools.partialmethod(add, 1)

    @functools.singledispatchmethod
    def show(self, value):
        return "any"

    @show.register
    def _(self, value: list):
        return "list"


cell = Cell()
print(cell.heavy, cell.heavy, vars(cell), cell.plus_one(2), Cell.plus_one(cell, 5), cell.show([]), cell.show(1))
