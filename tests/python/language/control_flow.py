def search(items, wanted):
    for index, item in enumerate(items):
        if item is None:
            continue
        if item == wanted:
            break
    else:
        return "missing"
    return index


print(search([None, 1, 2], 2), search([1], 2), search([], 2))


def countdown(n, stop):
    seen = []
    while (n := n - 1) > 0:
        if n % 2:
            continue
        if n == stop:
            break
        seen.append(n)
    else:
        seen.append("done")
    return seen


print(countdown(9, 4), countdown(9, 5), countdown(0, 0))

for outer in range(3):
    for inner in range(3):
        if inner > outer:
            break
    else:
        print("no break", outer)
        break
    print(outer, inner)


def conditions(a, b, c):
    taken = ""
    if a and b or c:
        taken += "1"
    if not (a or b) and not c:
        taken += "2"
    if (a or b) and c:
        taken += "3"
    if b if a else c:
        taken += "4"
    if a < b <= c:
        taken += "5"
    if not a <= b < c:
        taken += "6"
    return taken, a and b or c, (a or b) and c, a or b and c, a and (b and c), a < b < c


for bits in range(8):
    print(conditions(bits & 1, bits & 2, bits & 4))


def unordered(x):
    return [1 if x < 1 else 0, 1 if not x < 1 else 0, 1 if x >= 1 else 0, 1 if x != x else 0, 1 if x == 0 else 0]


print(unordered(float("nan")))


def exits(kind):
    log = []
    for n in range(3):
        try:
            try:
                if kind == "break":
                    break
                if kind == "continue":
                    continue
                if kind == "return":
                    return log
                if kind == "raise":
                    raise KeyError
            finally:
                log.append(f"inner{n}")
        except KeyError:
            log.append("caught")
        else:
            log.append("else")
        finally:
            log.append("outer")
    return log


for kind in "break", "continue", "return", "raise", "none":
    print(kind, exits(kind))


def keeps_value():
    x = 1
    try:
        return x
    finally:
        x = 2


def overrides():
    try:
        raise ValueError
    finally:
        return "finally"


def cancels_return():
    for n in range(3):
        try:
            return n
        finally:
            if n < 2:
                continue


def fails_while_returning():
    try:
        try:
            return "first"
        except ValueError:
            return "wrong handler"
        finally:
            raise ValueError
    except ValueError:
        return "outer handler"


print(keeps_value(), overrides(), cancels_return(), fails_while_returning())

long_loop = "t = 0\nfor i in range(4):\n if i < 1: continue\n if i != 2:\n" + "  t += i\n" * 12_000
namespace = {}
exec(long_loop, namespace)
print(namespace["t"])
