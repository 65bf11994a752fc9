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


KINDS = {
    "small": lambda: below(60),
    "spread": lambda: below(90) * 64 - 2000,
    "huge": lambda: (below(70) - 30) * 3**38,
    "float": lambda: below(80) / 8,
    "pair": lambda: (below(9), below(9)),
    "frozen": lambda: frozenset([below(9), below(9)]),
}
METHODS = """union intersection difference symmetric_difference issubset issuperset isdisjoint
update update intersection_update difference_update symmetric_difference_update""".split()
OPERATORS = [lambda a, b: a | b, lambda a, b: a & b, lambda a, b: a - b, lambda a, b: a ^ b]

for name, make in KINDS.items():
    current = set()
    for batch in range(4):
        total = 0
        for _ in range(60):
            items = [make() for _ in range(below((4, 12, 70)[below(3)]))]
            other = (list, set, frozenset, dict.fromkeys)[below(4)](items)
            seen = [getattr(current, METHODS[below(len(METHODS))])(other)]
            operator, keys = OPERATORS[below(4)], dict.fromkeys(items).keys()
            seen += [operator(current, set(items)), operator(keys, current), operator(current, keys)]
            for _ in range(below(6)):
                current.discard(make())
                current.add(make())
            seen += [current.pop() if current else None, current, current.copy()]
            total = hash((total, *(tuple(part) if isinstance(part, set) else part or 0 for part in seen)))
        print(name, batch, total)

print(hash(tuple({n * 7919 for n in range(90000)})))
