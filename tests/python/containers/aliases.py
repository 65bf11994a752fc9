import sys
from typing import TypeVar


def check(lines):
    """Prints what each line gives or raises. Statements come before the last semicolon."""
    for line in lines.strip().splitlines():
        setup, _, expression = line.rpartition("; ")
        try:
            exec(setup, globals())
            print(line, "->", repr(eval(expression, globals())))
        except Exception as error:
            print(line, "raises", type(error).__name__, error)


class Stack(list[int]):
    pass


class Box:
    __class_getitem__ = classmethod(type(list[int]))


T = TypeVar("T")
Namespace = type(sys.implementation)
check("""
list[int], dict[str, list[int]], tuple[int, ...], tuple[()], set["a"], type[Box], Box[[int, str], None], enumerate[int]
int[str]
a = dict[str, int]; a.__origin__, a.__args__, a.__parameters__, a.__name__, a(x=1), a.fromkeys("a"), type(a)
list[int] == list[int], list[int] != list[str], list[int] == list, hash(list[int]) == hash(list[int])
Stack.__bases__, Stack.__orig_bases__, Box[int]().__orig_class__, isinstance(list[int], type)
isinstance([], list[int])
issubclass(list, list[int])
tuple[*tuple[int, str]], list(tuple[int])[0].__unpacked__
dict[T, list[T]].__parameters__, dict[T, list[T]][int], (list[T] | None)[str]
list[int][int]
list[T][int, str]
int | str, None | int, int | int, int | str | int | None, list[int] | list[int] | Box, type(int | str), int | T
(int | None).__args__, int | str == str | int, hash(int | str) == hash(str | int), int | str != int | None
isinstance(None, int | None), isinstance(1.0, int | str), issubclass(bool, int | str)
isinstance(1, list[int] | int)
None | None
int | 1
int | "a"
(int | str)()
n = Namespace(b=1, a=[]); n.c = 3; del n.b; n, vars(n), n == Namespace(c=3, a=[]), n != Namespace(), n == 1
n.b
n.me = n; n
Namespace({"a": 1}, b=2), Namespace([("a", 1)]).__replace__(a=2, z=3), type("Sub", (Namespace,), {})(x=1)
Namespace({1: 2})
Namespace({}, {})
hash(n)
n < n
""")
