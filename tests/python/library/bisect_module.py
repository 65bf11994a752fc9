from bisect import *
from collections import deque


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source, globals())))
        except Exception as error:
            print(source, "raises", type(error).__name__, ascii(str(error)))


show(r"""
[(bisect_left([1, 2, 2, 4], x), bisect([1, 2, 2, 4], x)) for x in range(6)]
bisect_left("abcd", "d", 1, 2), bisect_right(a=(1, 2), x=0, lo=5), bisect_left(range(10**15), 10**12, hi=None)
bisect_left(["a", "bb", "ccc"], 2, key=len), bisect_left(range(100), True, key=lambda n: n * n > 50)
insort(items := [1, 2], 1.0), insort_left(items, 2.0), items
insort(words := deque(["a", "ccc"]), "zz", key=len), words
bisect([1], 1, -1)
bisect([1], 1, 0, 5)
bisect([1], "a")
bisect(1, 1)
""")
