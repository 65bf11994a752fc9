inf, nan = float("inf"), float("nan")


class Point(complex):
    pass


class Turn:
    def __complex__(self):
        return 1j


def show(lines):
    for source in (part for line in lines.strip().splitlines() for part in line.split("; ")):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


show(r"""
complex(); complex(1, 2); complex(imag=2.5); complex(1j, 1j); complex(-0.0, -0.0); complex(Turn(), 1)
complex(1e16, 1e-7); complex(nan, -inf); -1j; complex("1+2j"); complex(" ( -j ) "); complex("1e-3-1e+3J")
complex("1_0"); complex("infj"); complex("1+j"); complex("1 + 2j"); complex("1+"); complex("1_"); complex("")
complex("(1"); complex("1j+1"); complex("1", 1); complex(1, "1"); complex(None); complex(1, None); complex(b"1")
complex(10**400); (1 + 2j) * (3 - 4j); (1 + 2j) / (3 - 4j); (1 + 2j) / 4; 2 / 1j; 1 - 1j; 1j / 0; 1j // 1; 1j % 1
1j < 2j; 1j**2; (1 + 1j)**-3; (1 + 1j)**0; 1j**1j; 2**1j; (1 + 1j)**0.5; 1j**101; 0j**0; 0j**0.5; 0j**-1; 0j**1j
(1e200 + 1j)**2; pow(1j, 1, 1); abs(3 + 4j); abs(complex(nan, inf)); abs(complex(1.7e308, 1.7e308))
abs(complex(1e-320, 1e-320)); 1 + 0j == 1; 1j != 1; complex(2**53) == 2**53 + 1; hash(1 + 0j); hash(1.5 - 2j)
bool(0j); (1 + 2j).conjugate(); (1 + 2j).real, (1 + 2j).imag; round(1j); Point(1, 2); type(Point(1) + 1)
type(Point("1j")); format(1 + 2j, ".2f")
""")
