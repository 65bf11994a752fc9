import copy
from collections import defaultdict


class Tree(defaultdict):
    def __setitem__(self, key, value):
        print("set", key)
        super().__setitem__(key, value)


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source, globals())))
        except Exception as error:
            print(source, "raises", type(error).__name__, ascii(str(error)))


show(r"""
defaultdict(), defaultdict(list, {1: [2]}, a=[]), defaultdict(None, [(1, 2)])
defaultdict(1)
defaultdict()[1, 2]
(d := defaultdict(list))[1].append(2), d.get(5), 5 in d, d, d.default_factory
d.copy(), copy.copy(d), copy.deepcopy(d), dict(d), d == {1: [2]}
d | {3: 4}, {3: 4} | d
d | [(3, 4)]
setattr(d, "default_factory", int), d[7], d
(t := Tree(int))["a"], t, t.copy()
hasattr(d, "__dict__"), hasattr(t, "__dict__"), defaultdict.fromkeys("ab"), defaultdict[str, int], isinstance(d, dict)
"{a}{b}".format_map(defaultdict(str, a=1))
""")
