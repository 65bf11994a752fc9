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


def bound():
    return None if below(4) == 0 else below(21) - 10


for batch in range(10):
    results = []
    for _ in range(60):
        items = list(range(below(9)))
        part = slice(bound(), bound(), (None, 1, -1, 2, -2, 3, -7)[below(7)])
        results += [items[part], tuple(items)[part], range(len(items))[part], part.indices(len(items))]
        shortened = items.copy()
        del shortened[part]
        try:
            items[part] = "abcdefgh"[: len(items[part]) if below(2) else below(4)]
        except ValueError as error:
            results.append(str(error))
        results += [shortened, items]
    print(batch, digest(results))
