from _random import Random


def show(lines):
    for source in (part for line in lines.strip().splitlines() for part in line.split("; ")):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


show(r"""
[Random(seed).random() for seed in (0, 1, -1, 2**32, 10**30, 7**9000, 1.5, -2.5)]
[Random(5).getrandbits(count) for count in (0, 1, 32, 33, 64, 100)]; Random(1).getrandbits(-1); Random([])
Random().setstate([]); Random().setstate(()); Random().setstate((0,) * 624 + (999,))
Random().setstate((-1,) * 625); Random().random() != Random().random()
""")

first, second = Random(42), Random()
print(sum(first.getrandbits(32) for _ in range(2000)), first.getstate()[-3:])
second.setstate(first.getstate())
print(first.random() == second.random())
