def check(lines):
    """Prints what each line gives or raises. Statements come before the last semicolon."""
    for line in lines.strip().splitlines():
        setup, _, expression = line.rpartition("; ")
        try:
            exec(setup, globals())
            print(line, "->", repr(eval(expression, globals())))
        except Exception as error:
            print(line, "raises", type(error).__name__, error)


big = 10**20
check("""
range(3), range(1, 9, 2), range(True), range(5).stop, len(range(9, 0, -4)), bool(range(0)), bool(range(big))
range()
range(1, 2, 3, 4)
range(1.0)
range(1, 2, 0)
range(stop=1)
len(range(big))
range(3)[3]
range(3)[big]
range(3)["a"]
range(big)[-1], range(big)[::-7], range(-big, big, big // 2)[1:], range(9)[big:], range(9)[::big]
list(range(big, big + 3)), list(reversed(range(big, big - 5, -2)))
list(range(2**62 - 2, 2**62 + 1)), list(range(-(2**62), 2**62 - 1, 2**62 - 1))
list(range(2**63 - 3, 2**63 - 1)), list(reversed(range(-(2**63), 2**63 - 1, 2**63 - 1)))
len(range(-(2**62), 2**62 - 1)), range(-(2**62), 2**62 - 1)[-1], 5 in range(-(2**62), 2**62 - 1)
big - 1 in range(big), big in range(big), 2.0 in range(3), "a" in range(3), True in range(2), big in range(3)
range(0, big, 5).index(big - 5), range(3).index(2.0), range(3).count(1), range(3).count(1.0), range(3).count(7)
range(3).index(3)
range(3).index("a")
range(0) == range(4, 2), range(1, 2, 5) == range(1, 2), range(0, 5, 2) == range(0, 6, 2), range(2) != range(3)
range(2) == [0, 1], hash(range(0, 5, 2)) == hash(range(0, 6, 2)), hash(range(3))
range(1) < range(2)
range(1) + range(2)
[type(i).__name__ for i in (iter(range(1)), reversed(range(1)), iter(range(big)))]
i = iter(range(5)); next(i); i.__length_hint__(), iter(range(big)).__length_hint__()
""")

for offset in (0, big):
    agreed = 0
    for start in range(-3, 4):
        for stop in range(-4, 5):
            for step in (-3, -1, 1, 2):
                numbers = range(start + offset, stop + offset, step)
                items = list(numbers)
                assert len(numbers) == len(items) and list(reversed(numbers)) == items[::-1]
                assert all((n + offset in numbers) == (n + offset in items) for n in range(-5, 6))
                assert list(numbers[1::2]) == items[1::2] and list(numbers[-2::-1]) == items[-2::-1]
                agreed += len(items)
    print(agreed)
