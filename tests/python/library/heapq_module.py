from heapq import *


class Clearing:
    def __lt__(self, other):
        victim.clear()
        return False


def numbers(count):
    return [n * 7919 % 23 for n in range(count)]


def layouts(items):
    heap, seen = items[:9], []
    heapify(heap)
    for index, item in enumerate(items[9:]):
        operation = (heappush, heapreplace, heappush, heappushpop, lambda heap, _: heappop(heap))[index % 5]
        seen.append((operation(heap, item), heap[:]))
    return seen


victim = [Clearing(), Clearing()]


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source, globals())))
        except Exception as error:
            print(source, "raises", type(error).__name__, ascii(str(error)))


show(r"""
layouts(numbers(24))
layouts([n % 3 if n % 2 else float(n % 3) for n in numbers(20)])
layouts([(n % 3, str(n)) for n in numbers(15)])
heappop([])
heapreplace([], 1)
heappushpop([], 1)
heappush((), 1)
heapify(None)
heappush([(1, {})], (1, {1: 2}))
heappush(victim, Clearing())
[pick(n, numbers(12), key=lambda x: x % 4) for pick in (nsmallest, nlargest) for n in (-1, 0, 1, 5, 12, 20)]
nsmallest(3, iter(numbers(30))), nlargest(2, {"a": 1, "c": 2, "b": 3}), nlargest(1, [])
list(merge([1, 3], [], [1.0, 2, 5], iter([0]))), list(merge())
list(merge(["ccc", "a"], ["ddd", "bb", "e"], key=len, reverse=True))
list(merge([1], 2))
""")
