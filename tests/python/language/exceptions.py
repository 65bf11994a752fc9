import sys


def describe(function):
    try:
        function()
    except BaseException as error:
        print(repr(error), repr(error.__context__), repr(error.__cause__), error.__suppress_context__)


def implicit():
    try:
        1 / 0
    except ZeroDivisionError:
        raise KeyError("k")


def explicit(cause):
    try:
        raise KeyError
    except KeyError:
        raise ValueError from cause


def in_finally():
    try:
        raise KeyError(1)
    finally:
        raise ValueError(2)


def bare():
    raise


def again():
    try:
        raise KeyError(1)
    except KeyError:
        try:
            raise ValueError(2)
        except ValueError:
            pass
        bare()


def bad_clause():
    try:
        raise KeyError
    except 1:
        pass


def in_else():
    try:
        pass
    except KeyError:
        print("wrong")
    else:
        raise KeyError("else")


def asserts():
    assert True, print("not evaluated")
    assert 1 > 2, ("a", "tuple")


for case in implicit, in_finally, bare, again, bad_clause, in_else, asserts:
    describe(case)
describe(lambda: explicit(None))
describe(lambda: explicit(TypeError))

try:
    raise KeyError(1)
except (ValueError, LookupError) as error:
    try:
        pass
    finally:
        print(repr(sys.exception()))
print(sys.exception(), "error" in globals())


def untouched():
    x = "old"
    try:
        x = [1 / n for n in (1, 0)]
    except ZeroDivisionError:
        print(x)
    try:
        x = 0 or 1 / 0
    except ZeroDivisionError:
        print(x)


untouched()


class Manager:
    def __init__(self, name, swallow=False):
        self.name, self.swallow = name, swallow

    def __enter__(self):
        print("enter", self.name)
        return self.name

    def __exit__(self, kind, error, traceback):
        print("exit", self.name, kind, repr(error), traceback is None, repr(sys.exception()))
        return self.swallow


def managed():
    with Manager("a", True) as a, Manager("b") as b:
        raise KeyError(a + b)
    with Manager("xy") as (x, y):
        print(x, y)
    with Manager("too long", True) as (x, y):
        print("wrong")
    for n in range(3):
        with Manager(n):
            if n == 0:
                continue
            break
    with Manager("r") as result:
        return result


print(managed())


def groups(error):
    try:
        raise error
    except* KeyError as keys:
        print("keys", repr(keys))
    except* (ValueError, OSError) as others:
        print("others", repr(others))
        raise
    except* IndexError:
        raise RuntimeError("new")
    finally:
        print("finally")


describe(lambda: groups(KeyError(1)))
describe(lambda: groups(TypeError(1)))
describe(lambda: groups(ExceptionGroup("g", [KeyError(1), ValueError(2), TypeError(3)])))
describe(lambda: groups(ExceptionGroup("g", [IndexError(1), TypeError(2)])))
