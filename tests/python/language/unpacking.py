def attempt(source, value):
    try:
        exec(source + " = value", {"value": value})
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)


for targets, value in ("a, b", [1]), ("a, b", "abc"), ("a, b", 1), ("a, b, c", ()), ("a, *b, c", [1]), ("[]", [1]):
    attempt(targets, value)


def forms():
    a, (b, [c, *d]), *e, f = 1, (2, "345"), 6, 7, 8
    print(a, b, c, d, e, f)
    a, b = b, a
    a, b, c = c, a, b
    print(a, b, c)
    a, a = pair = 1, 2
    print(a)
    a, a = 3, 4
    print(a)
    pair, b = pair
    print(pair, b)
    items, i = [0, 0, 0], 0
    items[i], i = pair = 5, 1
    i, items[i] = 2, 6
    items[0], items[1] = items[1], items[0]
    print(items)
    x = x[0] = [0]
    print(x[0] is x)
    for items[0], *items[1:] in ["abcd"]:
        del items[0], (items[:1], [a])
    print(items)


forms()
print([*"ab", 1, *range(2)], (*"ab",), sorted({*[1, 2], 3}), {"a": 1, **{"a": 2, "b": 3}, "b": 4})
print({30, 2, 100, 17}, [x for x in {8, 0, 16}], 2 in [1, 2], 3 not in {1, 2})


class Keys:
    def __getitem__(self, key):
        return key


keys = Keys()
print(keys[1:], keys[:2:3], keys[1:2, ...], keys[*"ab"], keys[()], keys[-1], keys[70_000], keys["k"])
print(eval("(lambda *a, **k: (len(a), len(k)))(" + "0," * 300 + "k=1)"), len(eval("(" + "keys," * 100 + ")")))
