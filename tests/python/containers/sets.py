def check(lines):
    """Prints what each line gives or raises. Statements come before the last semicolon."""
    for line in lines.strip().splitlines():
        setup, _, expression = line.rpartition("; ")
        try:
            exec(setup, globals())
            print(line, "->", repr(eval(expression, globals())))
        except Exception as error:
            print(line, "raises", type(error).__name__, error)


class Sub(set):
    pass


class Frozen(frozenset):
    pass


class Clashing:
    def __init__(self, effect=lambda: None):
        self.effect = effect

    def __hash__(self):
        return 7

    def __eq__(self, other):
        self.effect()
        return False


check("""
set(), frozenset(), set([2, 1]), frozenset([1]), Sub(), Sub([1]), Frozen([1]), {1, 1.0, True}
{100, 20, 3000, 4, 55}, {8, 0, 16}, {0.5, -1, 2**70, (1, 2)}
set(1)
set([], [])
frozenset([], [])
set(x=1)
frozenset(x=1)
set([[]])
{{1}}
[] in {1}
hash(set())
hash(frozenset()), hash(frozenset([1, 2, (3, 4)]))
set().pop()
{1}.remove((2,))
s = {frozenset([1]), 2}; {1} in s, s.remove({1}), s.discard({5}), s
set.add(frozenset(), 1)
frozenset().add
{1} | [2]
s = {1}; s |= [2]; s
s = t = {1, 2}; s |= {3}; s &= {2, 3}; s -= {2}; s ^= {4}; s, s is t
s = t = frozenset([1]); s |= {2}; s, t
{1} | frozenset([2]), frozenset([1]) & {1}, type(Sub() | Sub()), type(Frozen().copy()), type(Sub().union())
s = frozenset([1]); frozenset(s) is s, s.copy() is s
s = {1, 2, 3}; s.union([4], (5,)), s.intersection([1, 2], [2]), s.difference([1], {2: 0}), s.intersection()
s.issubset(range(9)), s.issuperset([1, 1]), s.isdisjoint([4]), s.isdisjoint(s), s.symmetric_difference([1, 1, 4, 4])
{1} < {1, 2}, {1} < {1}, {1} <= {1}, {1} > {2}, {1} == frozenset([1]), {1} != {2}, {1} == [1]
{1} < [1]
s = {1, 2}; s -= s; t = {1}; t ^= t; s, t
s = {1}; s[0]
reversed({1})
s = {1, 2}; i = iter(s); next(i); type(i).__name__, i.__length_hint__()
s.add(3); next(i)
s.remove(3); next(i)
s = {1}; i = iter(s); list(i); s.add(2); list(i)
s = set(); s.add(Clashing(s.clear)); s.add(Clashing()); len(s)
s = set(); s.add(Clashing(lambda: s.update(range(8, 50)))); s.add(Clashing()); len(s)
""")
