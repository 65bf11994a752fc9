import abc
import collections
import contextlib
import dataclasses
import datetime as dt
import enum
import functools
import math
import os
import random
import re
import typing
import uuid
from decimal import Decimal, getcontext
from fractions import Fraction
from os.path import join
from pathlib import Path
from random import randint
from zoneinfo import ZoneInfo

plain = [
    None,
    True,
    -7,
    2**200,
    -0.0,
    math.inf,
    1.5j,
    "é\n" * 33,
    b"\xff",
    bytearray(b"a"),
    (1, [2]),
    {3},
    range(1, 9, 2),
]
keyed = {(1, 2): frozenset("a"), 5: ..., "many": list(range(10_000))}
shared = [plain, plain]
loop = ([],)
loop[0].append(loop)
chain = None
for number in range(3000):
    chain = [number, chain]
library = [
    dt.datetime(2025, 10, 26, 2, 30, tzinfo=ZoneInfo("Europe/Paris"), fold=1),
    dt.time(1, tzinfo=dt.timezone(dt.timedelta(hours=2), "X")),
    dt.date(2025, 1, 2),
    dt.UTC,
    Decimal("1.50"),
    Fraction(1, 3),
    uuid.UUID(int=5),
    Path("/tmp/x"),
    re.compile("a+", re.IGNORECASE),
    collections.deque([1], 3),
    collections.Counter("aab"),
    collections.OrderedDict(b=1, a=2),
    collections.defaultdict(list, a=[1]),
    KeyError("k"),
    FileNotFoundError(2, "gone", "name"),
    [int, len, str.upper, math.sqrt, list[int], int | None, typing.Optional[int], typing.Any, re.MULTILINE],  # noqa: UP045
]
getcontext().prec = 5
random.seed(4)
dice = random.Random(9)
os.makedirs("/tmp/here")
os.chdir("/tmp/here")
with open("note", "w") as file:
    file.write("x")


def counter(start=0, *, step: int = 1):
    """Counts."""
    count = start

    def bump():
        nonlocal count
        count += step
        return count

    return bump, lambda: count


bump, peek = counter(10, step=5)
bump()
first, second = (lambda: "first"), (lambda: "second")
rate = 2


def scaled(number):
    return number * rate


async def later():
    return "later"


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def logged(function):
    @functools.wraps(function)
    def wrapper(*args):
        return "logged", function(*args)

    return wrapper


@logged
def greet(name):
    return f"hello {name}"


@contextlib.contextmanager
def opened():
    yield "open"


T = typing.TypeVar("T")
registered = []


class Shape(abc.ABC, typing.Generic[T]):
    sides = 0

    def __init_subclass__(cls):
        registered.append(cls.__name__)

    @abc.abstractmethod
    def area(self): ...

    def describe(self):
        return f"{self.sides} sides"


@functools.total_ordering
class Square(Shape[int]):
    sides = 4

    def __init__(self, side):
        self.__side = side

    def area(self):
        return self.__side**2

    def describe(self):
        return "square, " + super().describe()

    @property
    def side(self):
        return self.__side

    @functools.cached_property
    def around(self):
        return 4 * self.__side

    @classmethod
    def unit(cls):
        return cls(1)

    @staticmethod
    def name():
        return "square"

    def __eq__(self, other):
        return self.side == other.side

    def __lt__(self, other):
        return self.side < other.side


class Slotted:
    __slots__ = ("given", "missing")


class Colour(enum.Enum):
    RED = 1
    GREEN = 2
    CRIMSON = 1

    def shout(self):
        return self.name + "!"


class Planet(enum.Enum):
    EARTH = (6, 7)

    def __init__(self, mass, radius):
        self.mass, self.radius = mass, radius


class Access(enum.IntFlag):
    READ = 1
    WRITE = 2


@dataclasses.dataclass(frozen=True, order=True, slots=True)
class Money:
    amount: Decimal
    currency: str = "EUR"


@dataclasses.dataclass
class Order:
    made: typing.ClassVar[int] = 0
    price: Money
    discount: dataclasses.InitVar[int] = 0
    tags: list[str] = dataclasses.field(default_factory=list, repr=False)

    def __post_init__(self, discount):
        Order.made += 1


class Point(typing.NamedTuple):
    x: int
    y: int = 0

    def norm(self):
        return abs(self.x) + abs(self.y)


class Row(typing.TypedDict):
    name: str


class Sized(typing.Protocol):
    def area(self): ...


class Refused(ValueError):
    def __init__(self, order, reason):
        super().__init__(reason)
        self.order = order


class Tags(dict):
    note = "a class attribute"


Pair = collections.namedtuple("Pair", "left right")
square, slotted, tags = Square(3), Slotted(), Tags(a=1)
slotted.given = tags.extra = square
area, double = square.area, functools.partial(scaled, 21)
order = Order(Money(Decimal(5)), tags=["new"])
prices = {order.price: Colour.RED}
others = [Point(1, -2), Pair(1, 2), Access.READ | Access.WRITE, Planet.EARTH, Refused(order, "late")]
rate = 3


def observe():
    with opened() as state:
        return [
            (plain, keyed[1, 2], keyed[5], sum(keyed["many"]), library, others, order, prices, tags),
            (shared[0] is shared[1] is plain, loop[0][0] is loop, chain[1][1][0], library[0].fold),
            (Decimal(1) / 3, randint(0, 10**9), dice.random(), os.getcwd(), join("a", "b"), file.closed, file.name),
            (
                bump(),
                peek(),
                first(),
                second(),
                scaled(2),
                double(),
                fibonacci(80),
                greet("you"),
                greet.__name__,
                state,
            ),
            (counter.__doc__, counter.__annotations__, counter()[0](), later.__name__),
            (square.describe(), area(), square.around, Square.unit() <= square, Square.name(), registered),
            (isinstance(square, Shape), Shape.__abstractmethods__, slotted.given is tags.extra is square),
            (hasattr(slotted, "missing"), list(Colour), Colour.CRIMSON.shout(), Planet.EARTH.radius, tags.note),
            (Order.made, Order(Money(1), 5), Money(1) < Money(2), prices[Money(Decimal(5))], order.tags),
            (dataclasses.asdict(order), [field.type for field in dataclasses.fields(Order)], Money(1).currency),
            (others[0].norm(), Point(5), others[1]._asdict(), others[4].order is order, Row(name="x"), Sized.__name__),
        ]
