import asyncio
import contextlib
import gc
import io
import sys
import types


def show(*sources):
    for source in sources:
        try:
            try:
                code = compile(source, "case", "eval")
            except SyntaxError:
                code = compile(source, "case", "exec")
            print(repr(eval(code, globals())))
        except Exception as error:
            print(type(error).__name__, error, *getattr(error, "__notes__", ()))


class Plain:
    pass


class Reduced:
    def __reduce__(self):
        return "custom"


plain = Plain()
plain.x = 1
make, arguments, *rest = plain.__reduce_ex__(4)
print(type(make(*arguments)), arguments, rest, Reduced().__reduce_ex__(4))
show("list(vars(Reduced))", "plain.__weakref__", "del plain.__dict__", "vars(plain)", "del plain[0]")
show("type(len) is type([].append)", "isinstance(''.join, types.BuiltinFunctionType)")
show("type('A', (list[int],), {})", "type(1, x=1)", "del type('A', (), {'__setitem__': print})()[0]")


class Unprepared(type):
    def __prepare__(name, bases):
        return 1


class Nameless:
    def __set_name__(self, owner, name):
        raise ValueError(name)


show("class A(metaclass=Unprepared): pass", "class A: field = Nameless()")


class Right:
    def __radd__(self, other):
        return "added"

    def __rmul__(self, other):
        return "multiplied"

    def __index__(self):
        return 2


items = [1]
items += Right()
print(items, [1] * Right(), "a" * Right())


def function(a=1):
    "Text."


show("function.__defaults__ = 1", "function.__kwdefaults__ = 1", "function.__annotations__ = 1")
show("del function.__doc__, function.__defaults__", "function.__doc__, function.__defaults__", "del function.__name__")
show("function.__globals__ = {}", "range(1).start = 1", "slice(1).stop = 1")

show("int(1, 2, 3)", "str(1, 2, 3, 4)", "enumerate()", "'a'.split(maxsplt=1)", "sorted([], revers=True)")
show("list.__len__(1)", "[].__len__(1)", "(1).__add__()", "object.__repr__()", "int.__new__()", "int.__new__(1)")
show("round(digits=1)", "sum(zz=1)", "''.splitlines(1, zz=1)", "[].sort(1, 2, 3)", "super(1, 1)")

stop = StopIteration(1)
stop.args = (2,)
missing = ImportError("a", name="b")
missing.msg = "changed"
del missing.name
missing.__setstate__({"extra": 1})
print(stop.value, missing, missing.name, missing.extra)
show("str(UnicodeTranslateError('ab', 0, 1, 'why'))", "UnicodeTranslateError('ab', 0, 2, 'why').end")
show("ExceptionGroup('a', [ValueError()]).message = 'b'", "sys.flags.optimize, sys.int_info.bits_per_digit")
show("aiter(type('A', (), {'__aiter__': lambda self: 1})())")


async def numbers():
    try:
        yield 1
    finally:
        await asyncio.sleep(0)
        print("cleaned up")


async def abandon():
    async for _ in numbers():
        break


asyncio.run(abandon())


async def idle():
    pass


def delegate(coroutine):
    try:
        yield from coroutine
    finally:
        coroutine.close()


class Unawaitable:
    def __aiter__(self):
        return self

    def __anext__(self):
        return 1


async def consume():
    async for _ in Unawaitable():
        pass


show("next(delegate(idle()))", "consume().send(None)", "object.__delattr__(Plain, 'x')")


class Faulty:
    def __del__(self):
        raise ValueError("in a finaliser")


with contextlib.redirect_stderr(io.StringIO()) as report:
    Faulty()
    gc.collect()
lines = report.getvalue().splitlines()
print(lines[0].split(" at ")[0], lines[1], lines[-1], sep="\n")
