import copy
import operator
from itertools import *


class Counter(count):
    pass


def take(n, items):
    return list(islice(items, n))


def left_after(*bounds):
    source = iter(range(10))
    return list(islice(source, *bounds)), next(source, None)


def rows(tuples):
    return " ".join("".join(row) or "()" for row in tuples)


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source, globals())))
        except Exception as error:
            print(source, "raises", type(error).__name__, ascii(str(error)))


show(r"""
count(), count(2, 3), count(1.5), count(1, 1.0), count(True), Counter(4), take(2, Counter(step=-1)), take(3, count(2**62 - 1))
count("a")
take(5, cycle("ab")), list(cycle("")), list(repeat(1, 2)), list(repeat(1, -1)), repeat("a"), repeat(1, times=3)
list(accumulate([1, 2, 3])), list(accumulate([2, 3], operator.mul, initial=5)), list(accumulate([], initial=0))
list(accumulate([None, 1], lambda a, b: (a, b)))
list(batched("abcde", 2)), list(batched("", 1))
batched("a", 0)
list(batched("abc", 2, strict=True))
list(chain("ab", [], [1])), take(3, chain.from_iterable(repeat("ab"))), chain[int]
list(chain("a", 1))
list(compress("abc", [1, 0, 1, 1])), list(filterfalse(None, [0, 1, ""])), list(filterfalse(str.isupper, "aB"))
list(dropwhile(bool, [1, 0, 1])), list(takewhile(bool, [1, 0, 1])), list(starmap(pow, [(2, 3), [3, 2]]))
[(key, list(group)) for key, group in groupby("aAbccA", str.lower)], [key for key, _ in groupby("aabba")]
[list(group) for _, group in list(groupby("aabb"))], list(groupby([]))
[left_after(*bounds) for bounds in [(0,), (3,), (None,), (2, 5), (5, 2), (1, 8, 3), (0, 5, 9), (None, None, 4), (20, None)]]
islice("a", -1)
islice("a", -2)
islice("a", "x")
islice("a", -1, 1)
islice("a", 0, 1, 0)
islice("a")
list(pairwise("abc")), list(pairwise("a")), list(zip_longest("ab", "c", fillvalue=0)), list(zip_longest())
[sum(reader) for reader in tee(range(200), 3)], tee("a", 0)
next((pair := tee("abc"))[0]), list(copy.copy(pair[0])), [list(reader) for reader in (*tee(pair[0]), *pair)]
tee("a", -1)
rows(product("ab", "xyz")), rows(product("ab", repeat=2)), rows(product()), rows(product("a", "")), rows(product("a", repeat=0))
product("a", repeat=-1)
[rows(permutations("abcd", r)) for r in (None, 0, 1, 2, 3, 5)], rows(permutations(""))
[rows(combinations("abcd", r)) for r in range(6)]
[rows(combinations_with_replacement(pool, r)) for pool in ("abc", "") for r in range(4)]
combinations("a", -1)
permutations("a", 1.0)
combinations("a")
product(1)
""")
