import copy
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from types import SimpleNamespace


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


Pair = namedtuple("Pair", "a b")


class Tagged(list):
    pass


class Number(int):
    pass


class Slotted:
    __slots__ = ("a", "__b", "unset")

    def __init__(self):
        self.a, self.__b = [1], 2

    def __repr__(self):
        return f"Slotted({self.a}, {self.__b})"


class Stateful:
    def __getstate__(self):
        return {"kept": 1}

    def __setstate__(self, state):
        self.state = state

    def __repr__(self):
        return f"Stateful({vars(self)})"


for value in (
    [[1]],
    {1: [2]},
    {1},
    (1, [2]),
    (1, 2),
    "a",
    bytearray(b"a"),
    Pair([1], 2),
    Tagged([1]),
    Number(3),
    Slotted(),
    Stateful(),
    Counter("aab"),
    OrderedDict(a=[1]),
    defaultdict(list, a=[1]),
    deque([[1]], 3),
    SimpleNamespace(a=[1]),
    ValueError("x"),
    frozenset([1]),
    slice(1, 2),
):
    shallow, deep = copy.copy(value), copy.deepcopy(value)
    print(type(deep).__name__, repr(shallow), repr(deep), shallow is value, deep is value)


class Node:
    def method(self):
        return self


node = Node()
shared = [1]
node.me, node.pair, node.call = node, (shared, shared), node.method
twin = copy.deepcopy(node)
print(
    twin.me is twin,
    twin.pair[0] is twin.pair[1],
    twin.pair[0] is shared,
    twin.call() is twin,
    copy.copy(node).me is node,
)
print(copy.replace(Pair(1, 2), b=3))
fails(copy.replace, 1)
fails(copy.deepcopy, (x for x in ""))
fails(copy.copy, copy)
