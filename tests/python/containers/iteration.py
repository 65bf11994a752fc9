def check(lines):
    """Prints what each line gives or raises. Statements come before the last semicolon."""
    for line in lines.strip().splitlines():
        setup, _, expression = line.rpartition("; ")
        try:
            exec(setup, globals())
            print(line, "->", repr(eval(expression, globals())))
        except Exception as error:
            print(line, "raises", type(error).__name__, error)


class Indexed:
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return [10, 20, 30][index]


class Counting(enumerate):
    def __next__(self):
        return super().__next__()[0]


def returning():
    return 5
    yield


check("""
iter(1)
iter(1, 2)
iter()
list(iter([1, 2, 3].pop, 1)), type(iter(int, 1)).__name__, list(iter(iter([1]).__next__, 9))
next([])
next([], 1)
next(iter([]))
next(returning())
next(iter([]), None), next(iter([1]), 2)
all([]), any([]), all([1, 0]), any([0, "a"])
all(1)
min(3, 1, 2), max([1, 3, 2]), min(1, 1.0), max(1.0, 1), max("a", "bb", "cc", key=len), min([], default=None)
min([2, 1], key=None), max([[]], key=len, default=1), max(float("nan"), 1), max(1, float("nan"))
min()
max([])
min(1)
min(1, 2, default=3)
max(1, "a")
min([1, None])
max([1], foo=1)
sorted("bca"), sorted([1, 3, 2], reverse=True), sorted({2: 0, 1: 0}, key=None)
sorted()
sorted([], None)
sorted([], cmp=1)
sorted([1, "a"])
sorted([(1, "a"), (1, 2)])
sorted([None, None])
sorted([1], key=1)
list(enumerate("ab")), list(enumerate(iterable="a", start=-1)), list(enumerate("ab", 2**62 - 1)), list(Counting("ab"))
enumerate(1)
enumerate([], 1.0)
list(zip()), list(zip("ab")), list(zip("ab", range(9))), list(zip("ab", "cd", "ef", strict=True))
zip([], 1)
list(zip("a", "", strict=True))
list(zip("", "a", strict=True))
list(zip("a", "a", "", strict=True))
list(zip("a", "a", "ab", strict=True))
i = iter(range(5)); list(zip(i, i)), list(i)
list(map(abs, [-1])), list(map(pow, [2, 3], [2, 2, 2])), list(map(max, "a", "b", "c")), list(map(next, [iter([])]))
map(abs)
map(abs, 1)
map(abs, [], x=1)
list(filter(None, [0, 1, "", "a"])), list(filter(str.isupper, "aB"))
filter(None)
len(filter(None, []))
list(reversed("ab")), list(reversed((1, 2))), list(reversed(Indexed())), reversed(Indexed()).__length_hint__()
reversed(1)
reversed(iter([]))
[type(i) for i in (zip(), map(int, ""), filter(None, ""), enumerate(""), reversed(""))]
""")
