def check(lines):
    """Prints what each line gives or raises. Statements come before the last semicolon."""
    for line in lines.strip().splitlines():
        setup, _, expression = line.rpartition("; ")
        try:
            exec(setup, globals())
            print(line, "->", repr(eval(expression, globals())))
        except Exception as error:
            print(line, "raises", type(error).__name__, error)


class Missing(dict):
    def __missing__(self, key):
        return [key]


class Logged(dict):
    def __setitem__(self, key, value):
        super().__setitem__(key, ("set", value))


class Hiding(dict):
    def __iter__(self):
        return iter("k")

    def keys(self):
        return "k"

    def __getitem__(self, key):
        return "shown"


class Keyed:
    def keys(self):
        return [1, 2]

    def __getitem__(self, key):
        return -key


Proxy = type(type.__dict__)
check("""
dict(), dict(a=1), dict({1: 2}, b=3), dict([(1, 2), "ab", [3, 4]]), dict(Keyed()), dict(Hiding(a=1)), dict(self=1)
dict(1)
dict({}, {})
dict([1])
dict([(1, 2), (1, 2, 3)])
{}.update(1, 2)
{}[(1, 2)]
{}[[]]
{}.get()
{}.get(1, default=2)
{1: "a", 1.0: "b", True: "c"}
d = {1: 2}; d.get(1), d.get(2), d.get(2, 3), d.setdefault(1, 5), d.setdefault(4), d.pop(1), d.pop(1, None), d
{1: 2}.pop(3)
{}.popitem()
d = {1: 2, 3: 4}; d.popitem(), d
d = {}; del d["x"]; d
d = {1: 2}; d.update(d); d.update([(3, 4)], x=5); d.__init__(y=6); d
dict.fromkeys("ab"), dict.fromkeys([1], 0), Logged.fromkeys("a", 1), type(Missing.fromkeys(""))
d = Missing(a=1); d["a"], d["b"], d.get("b"), "b" in d, d, type(d.copy()), type(d | d)
d = Logged(a=1); d.update(b=2); d.setdefault("c"); d["d"] = 4; d
{1: 2, 3: 4} | {1: 5, 0: 0}
{} | [(1, 2)]
d = {}; d |= [(1, 2)]; d
{1: 2, 3: 4} == {3: 4, 1: 2}, {1: 2} != {1: 3}, {1: 2} == {2: 2}, {} == []
{} < {}
hash({})
d = {}; d[1] = d; d[2] = d.values(); d
d = {1: 2, 3: 4}; d.keys(), d.values(), d.items(), len(d.items()), d.keys().mapping
list(reversed(d)), list(reversed(d.values())), list(reversed(d.items()))
1 in d.keys(), 2 in d.values(), (1, 2) in d.items(), [1, 2] in d.items(), (1, 2, 3) in d.items()
d.keys() & [1, 9], d.keys() | [9], d.keys() - [1], d.keys() ^ [1, 9], [1, 9] - d.keys(), {1, 9} & d.keys()
d.items() & {(1, 2)}, d.items() - {(1, 2)}, {1: [], 2: 3}.items() ^ {1: [], 2: 4}.items()
d.keys() == {1, 3}, {1, 3} == d.keys(), d.keys() < {1, 3, 5}, d.items() >= {(1, 2)}, d.keys() != [1, 3]
d.values() == d.values(), d.keys().isdisjoint([2]), d.keys().isdisjoint({1, 2, 5}), bool({}.keys())
d.keys() & 1
d.values() | d.values()
hash(d.keys())
d.keys()[0]
type(d.keys())()
[type(f(v)).__name__ for f in (iter, reversed) for v in (d, d.values(), d.items())]
i = iter(d); next(i); i.__length_hint__()
d[5] = 6; next(i)
del d[5]; next(i)
d = {1: 1}; i = iter(d); list(i); d[2] = 2; list(i)
d = {1: 1, 2: 2}; i = iter(d); next(i); del d[1]; d[3] = 3; list(i)
d = {1: 1}; [d.__setitem__(k + 9, d.pop(k)) for k in d]
d = dict.fromkeys(range(8)); [d.__setitem__(k + 9, d.pop(k)) for k in d]
d = {1: 1, 2: 2}; [d.update({9: d.pop(k)}) for k in d if k == 2]
d = {1: 1, 2: 2}; [(d.setdefault(9, k), d.pop(9), d.update({k: 0})) for k in d]
d = {1: 2}; p = Proxy(d); d[3] = 4; p, str(p), len(p), p[1], p.get(9), list(p), list(reversed(p)), p.items(), p.copy()
p == d, d == p, p == p, p | {5: 6}, {5: 6} | p, 1 in p, dict(p)
p[1] = 2; p
p |= {}; p
Proxy([])
Proxy(1)
hash(p)
""")
