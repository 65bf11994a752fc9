import collections.abc as abc
from collections import OrderedDict, deque


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


samples = [
    1,
    "a",
    b"a",
    bytearray(),
    [],
    (),
    {},
    set(),
    frozenset(),
    range(1),
    deque(),
    iter([]),
    (x for x in ""),
    len,
    {}.keys(),
    {}.values(),
    OrderedDict().items(),
]
for name in sorted(abc.__all__):
    kind = getattr(abc, name)
    if name != "ByteString":
        print(kind, "".join("01"[isinstance(sample, kind)] for sample in samples), sorted(kind.__abstractmethods__))


class Bag(abc.MutableSet):
    def __init__(self, items=()):
        self.items = dict.fromkeys(items)

    def __contains__(self, item):
        return item in self.items

    def __iter__(self):
        return iter(self.items)

    def __len__(self):
        return len(self.items)

    def add(self, item):
        self.items[item] = None

    def discard(self, item):
        self.items.pop(item, None)

    def __repr__(self):
        return f"Bag({list(self)})"


bag = Bag([3, 1, 2])
print(bag & [2, 3], bag | [7], bag - [1], [1, 9] - bag, bag ^ [1, 8], bag > {1}, bag == {1, 2, 3}, bag.isdisjoint([5]))
bag ^= [1, 5]
bag &= [5, 3]
bag |= [6]
bag -= [3]
print(bag.pop(), bag)
fails(bag.remove, 0)


class Row(abc.MutableSequence):
    def __init__(self, items):
        self.items = list(items)

    def __getitem__(self, at):
        return self.items[at]

    def __setitem__(self, at, item):
        self.items[at] = item

    def __delitem__(self, at):
        del self.items[at]

    def __len__(self):
        return len(self.items)

    def insert(self, at, item):
        self.items.insert(at, item)


row = Row("abca")
row += "de"
row.reverse()
row.remove("c")
print(row.pop(), list(row), list(reversed(row)), row.index("a", -3), row.count("a"), "z" in row)
fails(row.index, "z")
fails(type("Partial", (abc.Mapping,), {}))
print(abc.Mapping[str, int], abc.Iterator[int])
