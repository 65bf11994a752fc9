state = 1


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return (state >> 8) % limit


def digest(value):
    total = 0
    for character in repr(value):
        total = (total * 31 + ord(character)) % 1000003
    return total


class Boxed:
    def __init__(self, number):
        self.number = number

    def __lt__(self, other):
        return self.number < other.number


KEYS = {
    "int": lambda n: n - 20,
    "bool": lambda n: n % 2 == 0,
    "big": lambda n: (n - 20) * 2**58,
    "float": lambda n: (n - 20) * (1e300, 0.5, -0.0)[n % 3],
    "mixed": lambda n: 2**53 + n if n % 2 else float(2**53 + n),
    "str": lambda n: ("", "é", "long common prefix", "a\0")[n % 4] + "\0b"[n % 2] * (n % 5),
    "tuple": lambda n: (n % 3, str(n))[: 1 + n % 2],
    "nested": lambda n: ((n % 2, n % 5), -n),
    "list": lambda n: [n % 4] * (n % 3),
    "object": Boxed,
}


def shapes(size):
    scattered = [below(40) for _ in range(size)]
    rising = [n * 40 // size for n in range(size)]
    return [scattered, rising, rising[::-1], rising + scattered[:3], rising[::-2] + rising]


for name, key in KEYS.items():
    total = 0
    for size in (0, 1, 2, 7, 64, 150):
        for numbers in shapes(size):
            keys = [key(n) for n in numbers]
            for reverse in (False, True):
                order = sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)
                assert sorted(keys, reverse=reverse) == [keys[index] for index in order]
                total = hash((total, *order))
    print(name, total)

# Without a total order, the result shows which comparisons were made.
nan = float("nan")
print(digest([sorted(nan if below(4) == 0 else below(9) for _ in range(size)) for size in range(64)]))
print(digest([sorted({below(4) for _ in range(below(4))} for _ in range(size)) for size in range(30)]))

items = [3, 1, 2]
try:
    items.sort(key=lambda n: items.append(len(items)) or n)
except ValueError as error:
    print(error, items)
try:
    items.sort(key=lambda n: 1 / (n - 3))
except ZeroDivisionError:
    print(items)
