import copy
from collections import defaultdict, namedtuple
from dataclasses import (
    KW_ONLY,
    InitVar,
    asdict,
    astuple,
    dataclass,
    field,
    fields,
    is_dataclass,
    make_dataclass,
    replace,
)
from typing import ClassVar, Optional


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


@dataclass(order=True)
class Item:
    name: str
    price: float = 0.0
    tags: list = field(default_factory=list, compare=False, metadata={"unit": 1})
    total: float = field(init=False, repr=False)
    count: ClassVar[int] = 0
    other: "ClassVar[int]" = 0
    scale: InitVar[int] = 1
    _: KW_ONLY
    note: Optional[str] = None

    def __post_init__(self, scale):
        self.total = self.price * scale


item = Item("a", 2.0, scale=3, note="n")
print(
    item,
    item.total,
    item == Item("a", 2.0, ["x"], 3, note="n"),
    item < Item("b"),
    item >= item,
    item == 1,
    Item.__match_args__,
    Item.price,
    hasattr(Item, "tags"),
)
print(
    [(one.name, one.type, one.kw_only, dict(one.metadata)) for one in fields(item)],
    is_dataclass(Item),
    is_dataclass(1),
    Item.__dataclass_params__,
)
print(asdict(item), astuple(item), replace(item, price=5), copy.replace(item, name="z"))
fails(Item)
fails(Item, 1, 2, 3, 4, 5)
fails(hash, item)
fails(lambda: item < 1)
fails(replace, item, total=1)
fails(replace, item, bogus=1)
fails(asdict, Item)
fails(fields, 1)
item.tags.append(item)
print(item)


@dataclass(frozen=True, slots=True)
class Point:
    x: int
    y: int = 0


@dataclass(frozen=True, slots=True)
class Point3(Point):
    z: int = field(default=4, init=False)


print(
    Point3(1),
    Point3.__slots__,
    hash(Point(1, 2)) == hash((1, 2)),
    len({Point(1), Point(1)}),
    copy.deepcopy(Point3(1)),
    Point(1) == Point3(1),
)
fails(setattr, Point(1), "x", 2)
fails(delattr, Point(1), "x")
Row = namedtuple("Row", "point")
Nest = make_dataclass("Nest", ["parts", ("extra", dict, field(default_factory=dict))])
print(asdict(Nest([Point(1), (Point(2),), Row(Point(3))], defaultdict(list, a=[Point(4)]))), Nest)
fails(make_dataclass, "A", [("a", list, [])])
fails(make_dataclass, "A", [("a", int, 1), "b"])
fails(make_dataclass, "A", ["a"], bases=(Point,))
fails(make_dataclass, "A", ["a"], order=True, eq=False)
fails(field, default=1, default_factory=int)
match Point(1, 2):
    case Point(x, y):
        print(x, y)
