def echo():
    received = yield "first"
    while received is not None:
        try:
            received = yield received * 2
        except KeyError as error:
            received = yield f"caught {error}"
    return "result"


def outer():
    try:
        print((yield from echo()))
        yield from [1, 2]
    finally:
        print("closed")


generator = outer()
print(next(generator), generator.send(2), generator.throw(KeyError("k")), generator.send(None))
generator.close()


def operands():
    x = 1
    x = x + (yield) + x
    yield [x, (yield), {(yield): (yield)}, f"{(yield)}!"]


generator = operands()
print([generator.send(value) for value in (None, 10, "a", "k", "v", "f")])


def yields_in_finally():
    try:
        return "returned"
    finally:
        yield "cleanup"


generator = yields_in_finally()
print(next(generator))
try:
    next(generator)
except StopIteration as stop:
    print(stop.value)


def resumes_handler():
    try:
        raise KeyError("inside")
    except KeyError:
        yield
        raise


generator = resumes_handler()
next(generator)
try:
    next(generator)
except KeyError as error:
    print(repr(error))


def never():
    if False:
        yield


print(list(never()), list((lambda: (yield 1))()))


def source(name):
    print("evaluated", name)
    return range(2)


lazy = ((a, b) for a in source("outer") for b in source("inner") if a != b)
print("created")
print(list(lazy), list(lazy))
try:
    (x for x in 1)
except TypeError as error:
    print(error)
