from collections import namedtuple

Point = namedtuple("Point", "x y")
Swapped = namedtuple("Swapped", "y x")


def x_of(point):
    return point.x


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source, globals())))
        except Exception as error:
            print(source, "raises", type(error).__name__, ascii(str(error)))


show(r"""
[x_of(point) for point in (Point(1, 2), Point(3, 4), Swapped(5, 6), Point(7, 8))]
x_of(tuple.__new__(Point, ()))
x_of(type("Impostor", (), {"x": Point.x})())
setattr(Point(1, 2), "x", 3)
Point.x, setattr(Point.x, "__doc__", "Across"), Point.x.__doc__
x_of(Point(1, 2)), setattr(Point, "x", Point.y), x_of(Point(1, 2))
""")
