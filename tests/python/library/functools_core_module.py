import copy
from functools import cache, cmp_to_key, lru_cache, partial, reduce


def echo(*args, **keywords):
    return args, keywords


@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


class Shape:
    @lru_cache
    def area(self, side):
        return side * side


def misses(size, keys, typed=False):
    seen = []
    cached = lru_cache(size, typed)(seen.append)
    for key in keys:
        cached(key)
    return seen, cached.cache_info(), cached.cache_clear(), cached.cache_info()


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source, globals())))
        except Exception as error:
            print(source, "raises", type(error).__name__, ascii(str(error)))


show(r"""
reduce(max, [1, 3, 2]), reduce(echo, "ab", None), reduce(None, [1]), reduce(None, [], 5)
reduce(max, [])
reduce(max, 1)
partial(echo)(1), partial(echo, 1)(2, a=3), partial(echo, 1, 2)(3, a=4), partial(echo, 1, a=1, b=2)(2, a=3)
(p := partial(partial(max, 1, key=abs), 2, default=0)), p.func, p.args, p.keywords
copy.copy(p), copy.deepcopy(p), setattr(p, "note", 1), vars(p), copy.copy(p).note
partial()
partial(1)
sorted([3, 1, 2], key=cmp_to_key(lambda a, b: b - a)), cmp_to_key(max)(4).obj
cmp_to_key(max)(1) < 1
fibonacci(100), fibonacci.cache_info(), fibonacci.__name__, Shape().area(3), Shape.area.cache_info()
[misses(size, "abcabdaecbbafa") for size in (0, 1, 2, 3, None)]
misses(4, [(1,), (1.0,), 2.0, 2.0, True, 1.0]), misses(4, [2.0, 2, 2.0], True)
(c := cache(echo))(1, a=2), c(1, 2), c(1, b=2), c(1, a=2), c.cache_info()
c([])
""")
