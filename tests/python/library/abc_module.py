import abc
from abc import ABC, ABCMeta, abstractmethod


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Shape(ABC):
    @abstractmethod
    def area(self): ...
    @property
    @abstractmethod
    def name(self): ...
    @classmethod
    @abstractmethod
    def unit(cls): ...


class Half(Shape):
    def area(self):
        return 1


class Whole(Half):
    name = "whole"
    unit = None


fails(Shape)
fails(Half)
print(Whole().area(), sorted(Half.__abstractmethods__), type(Shape))


class Outsider:
    pass


print(isinstance(Outsider(), Shape))
token = abc.get_cache_token()
print(Half.register(Outsider), token != abc.get_cache_token())
print(isinstance(Outsider(), Shape), issubclass(Outsider, Whole))
fails(Shape.register, 3)
fails(Whole.register, Shape)
fails(issubclass, 3, Shape)


class Duck(metaclass=ABCMeta):
    @classmethod
    def __subclasshook__(cls, other):
        return hasattr(other, "quack") or NotImplemented


print(issubclass(type("Mallard", (), {"quack": 1}), Duck), isinstance(1, Duck))
Half.name = Half.unit = None
print(abc.update_abstractmethods(Half)().area())
