"""The abstract tower of numeric types."""

from __future__ import annotations

from abc import ABCMeta, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Complex", "Integral", "Number", "Rational", "Real"]


def _operation(self: object, *args: object) -> Any:
    raise NotImplementedError


abstractmethod(_operation)
_part: Any = property(_operation)


class Number(metaclass=ABCMeta):
    __slots__ = ()
    __hash__: Any = None


class Complex(Number):
    __slots__ = ()
    real = imag = _part
    __complex__ = __abs__ = __neg__ = __pos__ = __eq__ = conjugate = _operation
    __add__ = __radd__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __pow__ = __rpow__ = _operation

    def __bool__(self) -> bool:
        return self != 0

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other


class Real(Complex):
    __slots__ = ()
    __float__ = __trunc__ = __floor__ = __ceil__ = __round__ = __lt__ = __le__ = _operation
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _operation
    real = property(lambda self: +self)
    imag = property(lambda self: 0)

    def __complex__(self, *args: object) -> Any:
        return complex(float(self))

    def conjugate(self, *args: object) -> Any:
        return +self

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self


class Rational(Real):
    __slots__ = ()
    numerator = denominator = _part

    def __float__(self, *args: object) -> Any:
        return int(self.numerator) / int(self.denominator)


class Integral(Rational):
    __slots__ = ()
    __int__ = __invert__ = __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = _operation
    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _operation
    numerator = property(lambda self: +self)
    denominator = property(lambda self: 1)

    def __index__(self) -> int:
        return int(self)


Complex.register(complex)
Real.register(float)
Integral.register(int)
