def attempt(function):
    try:
        print(function())
    except NameError as error:
        print(type(error).__name__, error)


def counter():
    count = 0

    def middle():
        def inner():
            nonlocal count
            count += 1
            return count

        return inner

    return middle(), lambda: count


step, peek = counter()
print(step(), step(), peek())


def maybe(flag):
    if flag:
        value = 1
    return value


def deleted_in_loop():
    value = 1
    for _ in range(2):
        print(value)
        del value


def empty_cell():
    def inner():
        return value

    attempt(inner)
    value = 1
    attempt(inner)
    del value
    attempt(inner)
    del value


def handler_name():
    error = 1
    try:
        raise ValueError
    except ValueError as error:
        pass
    return error


def annotated_only():
    shadowed: undefined_name
    return shadowed


def later_clause():
    str([1, 2, 3]), [4, 5, [6, 7, [8]]]
    return [b for a in [1] if b for b in [2]]


shadowed = "global"
attempt(lambda: maybe(True))
attempt(lambda: maybe(False))
for case in deleted_in_loop, empty_cell, handler_name, annotated_only, later_clause:
    attempt(case)


def declares_global():
    shadowed = "local"

    def middle():
        global shadowed

        def inner():
            return shadowed

        return inner()

    return middle(), shadowed


print(declares_global())


def class_scopes():
    outer = shadowed = "function"

    class Box:
        first = outer
        before = shadowed
        shadowed = "class"
        seen = [shadowed for _ in range(1)]
        iterated = [letter for letter in shadowed]

        def method(self):
            return shadowed

    return Box.first, Box.before, Box.seen, Box.iterated, Box().method()


print(class_scopes())


def comprehensions():
    x = "kept"
    late = [lambda: x for x in range(3)]
    fresh = [[lambda: y for y in [n]][0] for n in range(3)]
    nested = [[x for x in range(x)] for x in range(3)]
    return x, [f() for f in late], [f() for f in fresh], nested


print(comprehensions())
print([index for index in range(2)], "index" in globals())
print([f() for f in [lambda: n for n in range(2)]])


def walrus():
    total = 0
    sums = [total := total + n for n in range(4)]
    lazy = ((last := n) for n in range(3))
    return sums, total, list(lazy), last


print(walrus())
print([found := n for n in range(3)], found)


def shows_locals(a, b=2):
    c = a + b
    captured = lambda: c
    return sorted(locals()), [sorted(locals()) for d in [1]]


print(shows_locals(1))


def names():
    global promoted

    def promoted():
        pass

    class Inner:
        def method(self):
            return lambda: 0

    return promoted.__qualname__, Inner().method().__qualname__, (x for x in []).__qualname__


print(names())

outer_names, inner_names = {"a": 1}, {"b": 2}
exec("c = a + b\nglobal d\nd = [b for _ in range(2)]\ndel b", outer_names, inner_names)
print(inner_names, outer_names["d"], eval("  c + a", outer_names, inner_names))
attempt(lambda: eval("(lambda: c)()", outer_names, inner_names))
