import functools
import inspect
from dataclasses import dataclass, field
from typing import Optional


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def full(a, /, b: int = 1, *rest, c: Optional[str], d=None, **more) -> "list":
    pass


def small(a, b=2, *, c):
    pass


class Base:
    """Summary.

        Indented.
    Back."""

    def __init__(self, size):
        pass

    def __call__(self, n=1):
        "Calls."

    async def fetch(self):
        pass


class Child(Base):
    def __call__(self, n=1):
        yield


@dataclass
class Row:
    id: int
    tags: list[str] = field(default_factory=list)


for target in (
    full,
    small,
    Base,
    Base(1),
    Base(1).fetch,
    Row,
    type("Bare", (), {}),
    functools.partial(small, 1, b=5),
    functools.partial(full, 1, 2, 3),
    functools.wraps(small)(lambda *args: 0),
):
    print(inspect.signature(target))
signature = inspect.signature(full)
print([(repr(one), one.kind, str(one.kind), one.default) for one in signature.parameters.values()], Row.__doc__)
bound = signature.bind(1, c=3, z=4)
print(bound, bound.args, bound.kwargs)
bound.apply_defaults()
print(bound.arguments, bound.args, bound.kwargs, signature.bind_partial(1))
bind = inspect.signature(small).bind
fails(bind)
fails(bind, 1)
fails(bind, 1, 2)
fails(bind, 1, 2, 3)
fails(bind, 1, a=1)
fails(bind, 1, c=1, z=1)
fails(inspect.signature, 3)
for test in (
    inspect.isfunction,
    inspect.ismethod,
    inspect.isclass,
    inspect.isroutine,
    inspect.isbuiltin,
    inspect.iscoroutinefunction,
    inspect.isgeneratorfunction,
    inspect.isgenerator,
    inspect.ismodule,
):
    print([int(test(value)) for value in (full, Base, len, Base(1).fetch, Child.__call__, Child(1)(), inspect, 1)])
print(
    repr(inspect.getdoc(Child)),
    inspect.getdoc(Child.__call__),
    inspect.getdoc(full),
    [name for name, _ in inspect.getmembers(Child, inspect.isfunction)],
    inspect.currentframe().f_code.co_name,
)
