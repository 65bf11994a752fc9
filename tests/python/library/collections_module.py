from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, UserString, namedtuple


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(Counter, OrderedDict, ChainMap, UserDict)
c, d = Counter("abracadabra"), Counter(a=2, z=3, r=-1)
print(c, Counter(), c["q"], c.most_common(2), c.total(), "".join(c.elements()))
print(c + d, c - d, c | d, c & d, -d, +d, c | {"k": 1})
print(c == Counter(c, q=0), c != d, c <= c, c < c, c > Counter("ab"), Counter(a=-1) <= Counter(), c == dict(c))
c.update(d)
c.subtract("aab")
c.subtract(z=5)
del c["nothing"]
print(c)
c += d
print(c)
c -= Counter("aa")
c |= Counter(y=2)
c &= Counter(a=2, y=9)
print(c, Counter(a="x", b=1))
fails(Counter.fromkeys, "a")
fails(Counter, 3)
fails(Counter, [[1]])
o = OrderedDict(a=1, b=2, c=3)
o.move_to_end("a")
o.move_to_end("c", last=False)
print(
    o,
    o.keys(),
    o.values(),
    o.items(),
    list(reversed(o.items())),
    o.keys() & {"a"},
    {"a"} <= o.keys(),
    {"a": 1}.keys() - o.keys(),
)
print(
    o == OrderedDict(sorted(o.items())),
    o == dict(a=1, b=2, c=3),
    o | {"d": 1},
    {"d": 1} | o,
    o.copy(),
    OrderedDict.fromkeys("ab"),
)
print(o.popitem(last=False), o.popitem(), o.pop("x", default=4), o.setdefault("k", 1))
o["self"] = o
print(o, OrderedDict())
fails(OrderedDict().popitem)
fails(o.move_to_end, "zz")


class Bounded(OrderedDict):
    def __setitem__(self, key, value):
        super().__setitem__(key, value)
        self.move_to_end(key)
        if len(self) > 2:
            self.popitem(last=False)


print(Bounded(a=1, b=2, c=3))
P = namedtuple("P", "x, y z", defaults=[0])
p = P(1, y=2)
print(
    p,
    p.x,
    p._asdict(),
    p._replace(z=5),
    P._make("abc"),
    P._fields,
    P._field_defaults,
    P.__doc__,
    P,
    namedtuple("E", "")(),
    namedtuple("O", "a")(1),
)
print(namedtuple("R", "a def a _b 1", rename=True)._fields)
fails(P)
fails(P, 1, 2, 3, 4)
fails(P._make, [1])
fails(p._replace, w=1)
fails(setattr, p, "x", 1)
for fields in ("a a", "_a", "class", "a-b"):
    fails(namedtuple, "T", fields)
match p:
    case P(x, y):
        print(x, y)
m = ChainMap({"a": 1}, {"a": 0, "b": 2})
print(m, list(m.items()), len(m), m.get("q"), m.new_child(c=1), m.parents, m | {"z": 1}, {"z": 1} | m, m.keys())
fails(m.pop, "b")
fails(m.__delitem__, "b")
fails(m.__getitem__, "q")


class Lower(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.lower(), value)

    def __missing__(self, key):
        return "?"


u = Lower({"A": 1}, B=2)
print(u, u["q"], u.get("q"), u.copy(), u | {"C": 3}, u == {"a": 1, "b": 2}, u.pop("a"), Lower.fromkeys("X"))
items = UserList([3, 1])
items.append(2)
items.sort(reverse=True)
items += [9]
print(items, type(items[:1]), items + (1,), [0] + items, items * 2, items < [4], items == UserList(items), 9 in items)
s = UserString("Hello")
print(
    s.upper(),
    type(s.lower()),
    s[1:],
    s + "!",
    "<" + s,
    s.find(UserString("l")),
    s == "Hello",
    {s: 1}["Hello"],
    s.split("l"),
    int(UserString(3)),
)
