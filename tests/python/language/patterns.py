class Point:
    __match_args__ = ("x", "y")
    ORIGIN = "origin"

    def __init__(self, x, y):
        self.x, self.y = x, y


def classify(subject):
    match subject:
        case None | True:
            return "singleton"
        case 0 | -1 | 2.5 | 1 + 2j | 100_000 | "a" "b" | b"c" as literal:
            return "literal", literal
        case Point.ORIGIN:
            return "value"
        case []:
            return "empty"
        case [x] | [0, x]:
            return "one", x
        case [1, *_, last]:
            return "ends", last
        case [[a, b], *rest] if a < b:
            return "nested", a, b, rest
        case (_, _, _):
            return "three"
        case {"kind": "point", "at": Point(x, y=0), **others}:
            return "mapping", x, others
        case {}:
            return "any mapping"
        case Point(0, y) | Point(y, 0):
            return "axis", y
        case Point(z=_):
            return "wrong"
        case int(n) | float(n) if n > 5:
            return "large", n
        case str():
            return "text"
        case other:
            return type(other).__name__


for subject in (
    *(None, True, False, -1, 2.5, 1 + 2j, 100_000, "ab", b"c", "origin", "xyz", 1, 7, 7.5),
    *([], (5,), [0, 6], range(1, 5), [(1, 2), 3], [(2, 1), 3, 4], [2, 3], {1}),
    *({"kind": "point", "at": Point(3, 0), "z": 1}, {"kind": "point"}, Point(0, 4), Point(5, 0), Point(1, 1)),
):
    print(classify(subject))


def binds_only_on_success(subject):
    a = b = "unset"
    match subject:
        case [a, 1]:
            pass
        case [b, _] if False:
            pass
    return a, b


print(binds_only_on_success([5, 2]))

for subject in [1], [2], [3]:
    match subject:
        case [1]:
            continue
        case [subject]:
            break
print(subject)

try:
    match Point(1, 2):
        case Point(1, 2, 3):
            pass
except TypeError as error:
    print(error)
