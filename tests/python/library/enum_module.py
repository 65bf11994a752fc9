import copy
import enum
from dataclasses import dataclass
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def describe(*values):
    for value in values:
        print(repr(value), str(value), f"{value:>4}", value.name, value.value)


class Color(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1
    value = 7
    helper = enum.nonmember(9)

    @property
    def lower(self):
        return self.name.lower()


class Level(IntEnum):
    LOW = 1
    HIGH = 5


class Mode(StrEnum):
    FAST = auto()

    @classmethod
    def _missing_(cls, value):
        return cls.FAST if value == "FAST" else None


class Mixed(str, Enum):
    A = "a"


class Planet(Enum):
    EARTH = (5.9, 6.3)

    def __init__(self, mass, radius):
        self.mass = mass


class Coin(int, Enum):
    def __new__(cls, cents, label):
        coin = int.__new__(cls, cents)
        coin._value_ = cents
        coin.label = label
        return coin

    DIME = 10, "dime"


@dataclass
class Size:
    width: int


class Paper(Size, Enum):
    A4 = 210


class Lists(Enum):
    ONE = [1]
    SAME = [1]


describe(*Color, Level.HIGH, Mode("FAST"), Mixed.A, Planet(5.9, 6.3), Coin(10), Paper.A4, Lists([1]), Lists.SAME)
print(
    Color,
    type(Color),
    len(Color),
    Color.__members__,
    list(reversed(Color)),
    Color["CRIMSON"],
    Color(Color.RED),
    1 in Color,
    "RED" in Color,
    Color.RED.lower,
    Color.helper,
    Color.RED == 1,
    Level.LOW + 1,
    Level.LOW < Level.HIGH,
    Mixed.A == "a",
    {"a": 1}[Mixed.A],
    {1: 2}[Level.LOW],
    Planet.EARTH.mass,
    Coin.DIME.label,
    copy.deepcopy(Color.RED) is Color.RED,
    "%s %d" % (Level.LOW, Level.HIGH),
    type(Mode.FAST.value),
)
fails(Color, 9)
fails(Mode, "x")
fails(lambda: Color["X"])
fails(lambda: Color.X)
fails(setattr, Color, "RED", 2)
fails(setattr, Level.LOW, "value", 2)
fails(delattr, Color, "RED")
fails(lambda: Color.RED < Color.GREEN)
fails(enum.unique, Color)
fails(enum.verify(enum.CONTINUOUS), Level)
fails(Enum, 1)
fails(lambda: Level.name)


def extend():
    class More(Color):
        BLUE = 3


def repeat():
    class Twice(Enum):
        A = 1
        A = 2


fails(extend)
fails(repeat)
fails(StrEnum, "S", {"A": 1})
print(
    list(Enum("Pet", "cat, dog", start=5)),
    list(IntEnum("N", {"A": 3})),
    list(Flag("F", ["A", "B", "C"])),
    list(Enum("E", [("a", "x")])),
    Enum("M", "a").__module__,
)


class Access(Flag):
    NONE = 0
    READ = auto()
    WRITE = auto()
    RUN = auto()
    BOTH = READ | WRITE


class Bits(IntFlag):
    R = 4
    W = 2
    X = 1


class Gappy(IntFlag):
    A = 1
    D = 8


describe(
    Access.READ | Access.RUN,
    Access(3),
    ~Access.READ,
    Access(0),
    Access(-1),
    Access(7),
    Bits(0),
    Bits(7),
    Bits.R | 8,
    2 | Bits.X,
    Bits(16),
    ~Bits.R,
    ~Bits(12),
    Bits.R & 6,
    Bits(-1),
    ~Gappy.A,
    Gappy(-1),
    Gappy(-9),
)
print(
    Access,
    list(Access),
    list(Bits(7)),
    len(Access.BOTH),
    Access.READ in Access.BOTH,
    bool(Access.NONE),
    5 in Access,
    8 in Access,
)
fails(Access, 8)
fails(lambda: Access.READ | 1)
fails(lambda: 1 in Access.READ)
match Color.GREEN:
    case Color.RED:
        print("red")
    case Color.GREEN:
        print("green")

enum.global_enum(Bits)
enum.global_enum(Color)
print(repr(R), R, repr(R | W | 8), repr(Bits(0)), repr(RED), RED)


class Planet(__import__("enum").Enum):
    EARTH = 1

    def orbit(self):
        pass


print(dir(Planet.EARTH))
