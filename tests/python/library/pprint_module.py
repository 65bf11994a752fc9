import pprint
from collections import ChainMap, Counter, OrderedDict, UserList, defaultdict, deque
from dataclasses import dataclass
from types import MappingProxyType, SimpleNamespace


@dataclass
class Box:
    label: object
    contents: object


state = 7


def pick(options):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return options[(state >> 12) % len(options)]


def sample(depth):
    if depth == 0:
        return pick(
            [
                1,
                1234567,
                2.5,
                None,
                "",
                "word",
                "several short words in a row",
                "two\nlines of text here",
                b"0123456789abcdef",
                bytearray(b"0123456789"),
                {3, 1, 200000},
                frozenset(range(9)),
                Counter("abbccc"),
            ]
        )
    items = [sample(pick(range(depth))) for _ in range(pick(range(5)))]
    named = dict(zip(["zeta", "alpha", 3, "k"], items))
    return pick(
        [
            items,
            items,
            tuple(items),
            named,
            named,
            OrderedDict(named),
            defaultdict(list, named),
            deque(items),
            deque(items, 9),
            Box(1, items),
            SimpleNamespace(b=items, a=1),
            ChainMap(named, {1: 2}),
            UserList(items),
            MappingProxyType(named),
        ]
    )


for _ in range(60):
    pprint.pprint(
        sample(pick(range(4))),
        width=pick([20, 33, 50, 80]),
        indent=pick([1, 1, 4]),
        depth=pick([None, None, 2]),
        compact=pick([False, True]),
        sort_dicts=pick([False, True]),
        underscore_numbers=pick([False, True]),
    )
loop = [1]
loop.append(loop)
print(
    pprint.isrecursive(loop),
    pprint.isreadable(loop),
    pprint.isreadable({1: [len]}),
    pprint.isreadable([1]),
    pprint.pformat(loop).startswith("[1, <Recursion on list"),
    pprint.saferepr({2: 1, 1: ()}),
)
pprint.pp({2: 1, 1: 2})
