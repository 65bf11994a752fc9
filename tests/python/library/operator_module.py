import copy
import operator
from operator import attrgetter, itemgetter, methodcaller

NUMERIC = "add sub mul truediv floordiv mod pow lshift rshift xor".split()


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source, globals())))
        except Exception as error:
            print(source, "raises", type(error).__name__, ascii(str(error)))


show(r"""
[getattr(operator, form % name)(7, 2) for name in NUMERIC for form in ("%s", "i%s", "__%s__", "__i%s__")]
[getattr(operator, name)(6, 3) for name in "and_ or_ iand ior __and__ lt le eq ne gt ge is_ is_not".split()]
[getattr(operator, name)(-3) for name in "neg pos abs inv invert not_ __not__ truth index".split()]
operator.matmul(1, 2)
operator.add(1)
operator.index(1.5)
operator.concat([1], [2]), operator.iconcat([1], "a"), operator.contains("ab", "a"), operator.call(max, 1, -2, key=abs)
operator.concat(1, 2)
operator.countOf("aba", "a"), operator.indexOf("aba", "b"), operator.getitem("abc", slice(1, None))
operator.indexOf("a", "b")
operator.countOf(1, 1)
operator.setitem(d := {1: 1}, 2, 3), operator.delitem(d, 1), d
operator.length_hint([1]), operator.length_hint(iter([1, 2])), operator.length_hint(5, 7)
itemgetter(1)("ab"), itemgetter(1, 0)("ab"), itemgetter(0, 0, -1)("ab"), itemgetter("a", 1)
itemgetter()
itemgetter(1)()
itemgetter("a")({})
attrgetter("real")(1), attrgetter("imag", "__class__.__name__")(1), attrgetter("a.b", "c")
attrgetter(1)
attrgetter("real.nope")(1)
methodcaller("split", ",", maxsplit=1)("a,b,c"), methodcaller("split", ",", maxsplit=1)
methodcaller()
methodcaller(1)
copy.deepcopy([itemgetter(1), attrgetter("a.b"), methodcaller("f", 1)])
""")
