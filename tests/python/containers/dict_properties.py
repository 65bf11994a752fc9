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


for spread in (4, 12, 200):
    current, results = {}, []
    for step in range(1000):
        key = (int, str, float, lambda n: (n,))[below(4)](below(spread))
        action = below(10)
        if action < 3:
            current[key] = step
        elif action < 5:
            results.append(current.pop(key, None))
        elif action == 5:
            results.append(current.setdefault(key, step))
        elif action == 6 and current:
            results.append(current.popitem() if below(2) else current.pop(next(iter(current))))
        elif action == 7:
            current = {key: step} | current if below(2) else current.copy()
        elif action == 8:
            current.update({below(spread): step for _ in range(3)})
        assert list(reversed(current.items())) == list(current.items())[::-1]
    print(spread, len(current), digest(results), digest(current))
