def everything(a, b=2, /, c=3, *rest, d, e=5, **others):
    return a, b, c, rest, d, e, others


print(everything(1, d=4), everything(*"wxyz", *[0], a=1, **{"d": 2}, e=3), everything(1, *(), c=0, **{}, d=1))
try:
    everything(1, d=1, **{"d": 2})
except TypeError as error:
    print(error)


def annotated(a: int, /, b: "text" = 1, *c: float, d: None = 2, **e: list) -> bool:
    """First line.

      Indented.
    	Tab.
    """


print(annotated.__annotations__, annotated.__defaults__, annotated.__kwdefaults__, repr(annotated.__doc__))


def traced(name):
    print("evaluate", name)
    return lambda value: print("apply", name) or value


@traced("outer")
@traced("inner")
def decorated(a=print("default"), *, b: print("annotation") = print("keyword default")):
    pass


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **keywords):
        return {"given": keywords}

    def __new__(cls, name, bases, namespace, **keywords):
        return super().__new__(cls, name, bases, namespace)


class Base:
    def who(self):
        return ["Base"]


@traced("class")
class Left(*[Base], metaclass=Meta, **{"flag": 1}):
    "Documented."

    seen = given
    size: int = 1
    __hidden: str
    (ignored): int

    def who(self):
        self.b = self.a = lambda: self
        return ["Left"] + [name for _ in [0] for name in super().who()]


class Right(Base):
    def who(self):
        return ["Right", __class__.__name__] + super().who()


class Both(Left, Right):
    pass


print(Both().who(), Left.seen, Left.__doc__, Left.__annotations__, Left.__static_attributes__, Left.__firstlineno__)


class _Private:
    __value = 1
    __dunder__ = 2

    def __method(self, __argument=3, *, __keyword=4):
        self.__field = __argument + __keyword
        return vars(self), sorted(locals())

    class __Nested:
        __inner = 5

    def call(self):
        return self.__method(), self.__Nested.__name__, self.__Nested._Nested__inner


print([name for name in vars(_Private) if "Private" in name], _Private().call())


def outside(self):
    return super()


try:
    outside(1)
except RuntimeError as error:
    print(error)

count: int = 1
print(__annotations__)
