log = []


def at(name, value=None):
    log.append(name)
    return value


def show(*_, **__):
    print(*log)
    log.clear()


class Anything:
    def __getattr__(self, name):
        return at("." + name, show)

    def __getitem__(self, key):
        return at("get", 1)

    def __setitem__(self, key, value):
        at("set")


thing = Anything()
at("object", thing).method(at(1), k=at(2), *at(3, []), **at(4, {}))
at("object", thing).method(at(1), k=at(2))
show({at(1): at(2), at(3): at(4)}, {at(5): at(6) for _ in at(0, "x")})
at(2, thing)[at(3)] = at(4, thing)[at(5) : at(6)] = at(1)
show()
at(1, thing)[at(2)] += at(3, 1)
show()
at(3, thing)[at(4)], at(5, thing)[at(6)] = at(1), at(2)
show()
show(at(1, 1) < at(2, 2) < at(3, 0) < at("skipped"), at(5) if at(4, 1) else at("skipped"))
show(at(1, 2) ** at(2, 2) ** at(3, 2), f"{at(4, 1):{at(5, 2)}}{at(6)}")


def rebinding():
    x = 1
    print(x + (x := 10), [x, (x := 20), x], x < (x := 30))
    x += (x := 5)
    print(x)
    items = [1, 2]
    print(items[(items := 0)])
    y = 3
    y = y > 5 or y
    y = [y for _ in range(y)]
    y = {"old": y, **{"size": len(y)}}
    print(y)
    z = 2
    z = 1 < z < z + 1
    print(z)


rebinding()
print(-(2**63), 2**63, -7 // 2, -7 % 3, 1 << 62, 1 << 63, 2**-1, ~5, -0.0, (0.0, 0, False), 9223372036854775807 + 1)
