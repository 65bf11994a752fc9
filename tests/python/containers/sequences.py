def check(lines):
    """Prints what each line gives or raises. Statements come before the last semicolon."""
    for line in lines.strip().splitlines():
        setup, _, expression = line.rpartition("; ")
        try:
            exec(setup, globals())
            print(line, "->", repr(eval(expression, globals())))
        except Exception as error:
            print(line, "raises", type(error).__name__, error)


class Sub(list):
    pass


class Pair(tuple):
    def __init__(self, items=(), label=None):
        self.label = label


class Two:
    def __index__(self):
        return 2

    def __radd__(self, other):
        return "reflected"


class Clearing:
    def __eq__(self, other):
        a.clear()
        return True

    def __index__(self):
        a.clear()
        return 1


nan = float("nan")
check("""
list(), list("ab"), list(range(5, 0, -2)), list({1: 2}), tuple(), tuple([1]), tuple("ab")
list(1)
list(1, 2)
list(x=1)
tuple(1, 2)
tuple(x=1)
[1, 2, 3][Two()], (1, 2, 3)[Two()], [1, 2][True], [1, 2, 3][: Two()]
[1][1]
(1,)[-2]
[1][10**30]
[1]["a"]
(1,)[1.0]
[1]["a":]
[1][::0]
[1, 2, 3][-(10**30) : 10**30 : 10**30], [1, 2, 3][:: -(10**30)]
a = [1]; a[1] = 0; a
a = [1]; del a[-2]; a
a = [1]; a["x"] = 0; a
a = [1]; a[:] = 5; a
a = [1]; a[::2] = 5; a
a = [1, 2, 3]; a[::2] = [1]; a
a = [1, 2, 3]; a[1:2] = a; a
a = [1, 2, 3]; a[::-1] = a; a
a = [1, 2, 3]; a[2:1] = "xy"; a
a = (1,); a[0] = 1; a
a = (1,); del a[0]; a
[1] + [2], (1,) + (2, 3), () + (), [1, 2] * 2, 2 * (1,), [1] * -1, [] * 10**18, [0] * Two(), (1,) * True
[1] + (2,)
(1,) + [2]
[1] * 1.5
[1] * 10**30
a = b = [1]; a += (2,); a += a; a *= 2; (a, a is b)
a = [1]; a += 1; a
a = [1]; a += Two(); a
a = [1]; a *= "x"; a
a = [1, 2]; a.insert(-9, 0); a.insert(9, 3); a.insert(-1, 5); a
[].insert("a", 1)
[].insert(10**30, 1)
[].pop()
[1].pop(1)
a = [1, 2, 3, 4]; a.pop(), a.pop(0), a.pop(-2), a
[1].remove(2)
[1].index("x")
(1,).index(2)
[1].index(1, None)
[1, 2, 1].index(1, 1), [1, 2, 1].index(1, -1), (1, 2).index(2, -(10**30), 10**30)
[1, 2, 1].index(1, 1, -1)
[1, 1.0, True, "1"].count(1), (nan, nan).count(nan), float("nan") in [nan], [1] in [[1]]
[].append()
[].append(1, 2)
[].clear(1)
[].sort(1)
list.append((), 1)
[1, 2] < [1, 3], [1] < [1, 0], [nan] == [nan], (2,) >= (1, 9), [] == (), [1] != [1, 2]
[1] < ["a"]
[1] < (1,)
hash([])
hash(([],))
hash(()), hash((1, 2)), hash((1.5, (2, -1)))
a = [1]; a.append(a); a.append((a,)); a, a[2]
a = Sub([1, 2]); type(a[:]), type(a + a), type(a * 1), type(a.copy()), a, a == [1, 2]
a = Pair([1, 2], label="x"); a, a.label, type(a[:]), type(a + ()), type(a * 1), hash(a) == hash((1, 2))
a = (1, 2); a[:] is a, tuple(a) is a, a * 1 is a, a.__getnewargs__()
a = [1, 2]; a.__init__([3]); a
a = [1, 2, 3]; a.remove(Clearing()); a
a = [1, 2, 3]; a.count(Clearing())
a = [1, 2, 3]; a[Clearing() :]
a = [1, 2, 3]; a[Clearing()]
a = [1, 2, 3]; a.pop(Clearing())
a = [1]; i = iter(a); list(i); a.append(2); list(i)
a = [1, 2, 3]; i = iter(a); next(i); a.append(4); i.__length_hint__(), list(i)
a = [1, 2, 3]; i = reversed(a); next(i); del a[1:]; i.__length_hint__(), list(i)
[type(i).__name__ for i in (iter([]), iter(()), reversed([]), reversed(()))]
slice(1), slice(1, 2), slice("a", [], 3).stop, slice(1, 2) == slice(1, 2, None), slice(1, 2) < slice(1, 3)
slice()
slice(None, None, -1).indices(10**20), slice(-3, 99).indices(5), {slice(1, 2): 1}[slice(1, 2)]
slice(1).indices(-1)
slice("a").indices(1)
""")
