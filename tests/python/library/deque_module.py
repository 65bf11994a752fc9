import copy
from collections import deque


class Queue(deque):
    pass


def after(d, method, *args):
    return getattr(d, method)(*args), d


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source, globals())))
        except Exception as error:
            print(source, "raises", type(error).__name__, ascii(str(error)))


show(r"""
deque(), deque("abc"), deque(range(9), 3), deque(maxlen=0), Queue([1], 2), deque(iterable=[1], maxlen=None).maxlen
deque([], -1)
deque([], "a")
deque(None)
deque().pop()
deque().popleft()
deque([1])[1]
deque([1])[:1]
deque([1])[10**30]
deque("abc")[-1], deque("abc")[True], "b" in deque("abc"), list(reversed(deque("abc"))), bool(deque())
[after(deque("abcde"), "rotate", n)[1] for n in (0, 1, -1, 7, -12)], after(deque(), "rotate")
[after(deque("abc"), "insert", n, 0)[1] for n in (-9, -1, 0, 2, 9)]
deque("ab", 2).insert(0, 1)
after(deque("ab", 3), "extendleft", "xyz"), after(deque("ab", 2), "appendleft", 1), after(deque(maxlen=0), "append", 1)
after(deque("abca"), "remove", "a"), after(deque("abc"), "reverse"), after(deque("abc"), "__delitem__", -2)
deque("a").remove("b")
deque("abca").index("a", 1), deque("abca").index("c", -2, 99), deque("abca").count("a")
deque("abca").index("a", 1, -1)
deque("ab") + deque("c"), deque("ab", 3) * 2, 2 * Queue("a"), deque("ab") * -1, deque("ab", 3) * 10**5
deque() + []
deque() * 1.5
deque("ab") == deque("ab", 5), deque("ab") == ["a", "b"], deque("ab") < deque("b"), deque("a") >= deque("ab")
hash(deque())
Queue("ab", 4).copy(), copy.copy(deque("a", 1)), copy.deepcopy(deque([[1]], 2))
(d := deque("ab")).extend(d), d.append(d), d
[d.append(1) for item in d]
deque[int], deque, type(iter(d)).__name__
deque().append()
""")
