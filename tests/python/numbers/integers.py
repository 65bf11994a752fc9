class Count(int):
    pass


class Index:
    def __index__(self):
        return 7


class Wrong:
    def __int__(self):
        return "7"


def show(lines):
    for source in (part for line in lines.strip().splitlines() for part in line.split("; ")):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


show(r"""
1 / 0; 1 // 0; 1 % 0; divmod(1, 0); 10**30 % 0; 0**-1; 2**-2; (-2)**63; (-1)**(10**30 + 1); 0**0; 1 << -1
1 << 10**30; 0 << 10**30; -5 >> 10**30; -(2**70) >> 70; -(2**70) - 1 >> 70; ~(2**64); -(-2**63); abs(-2**63)
-2**63 // -1; 10**400 / 1; 10**400 / 10**399; 1 / 10**400; -1 / 10**320; 0 / -10**30; float(10**400)
float(2**1024 - 2**970 - 1); float(2**1024 - 2**970); pow(3, 200, 1000); pow(-3, 5, -7); pow(3, -1, 7)
pow(3, -2, 10**30 + 1); pow(2, -1, 4); pow(0, -1, 5); pow(2, 1, 0); pow(5, 0, 1); pow(2, 10**30, 2**89 - 1)
pow(7, 0, 2**64); pow(3, 2**64, 2**200); pow(base=2, exp=5, mod=None); pow(1, 1, 1.0); pow(1.0, 1, 1)
pow("a", 1, 1); pow(Count(3), 2, 5); int(); int(" -1_000\n"); int("+5"); int("1__0"); int("_1"); int("1_")
int(""); int("- 1"); int("--1"); int("0x_fF", 0); int("0b1", 16); int("0o17", 8); int("010", 0); int("0_0", 0)
int("0x", 16); int("zz", 36); int("2", 2); int("\u0661\u0662\u2003"); int("1.5"); int(b"12"); int(bytearray(b"x"))
int("x" * 300); int("1", 37); int(1, 2); int(base=2); int("11", base=2); int(None); int([]); int(1j); int(-2.9)
int(1e30); int(float("inf")); int(float("nan")); int(Index()); int(Wrong()); int(True); int("9" * 19)
int("1" * 4301); len(str(int("1" * 4300))); str(10**4300); len(hex(10**5000)); int("f" * 5000, 16).bit_length()
bin(-5); oct(2**70); hex(-2**64); hex(0); hex(Index()); hex(1.5); bin(True); (-2**70).bit_length()
(-255).bit_count(); (2**100 - 1).bit_count(); (5).as_integer_ratio(); (5).is_integer()
(5).real, (5).imag, (5).numerator, (5).denominator; (1).to_bytes(); (1).to_bytes(0); (0).to_bytes(0, signed=True)
(-1).to_bytes(1); (128).to_bytes(1, signed=True); (-128).to_bytes(1, signed=True)
(-129).to_bytes(3, "little", signed=True); (2**64).to_bytes(9); (1).to_bytes(-1); (1).to_bytes(1, "x")
int.from_bytes(b"\xff\0", signed=True); int.from_bytes([1, 2], "little"); int.from_bytes(b""); int.from_bytes("a")
int.from_bytes(1); type(Count.from_bytes(b"a")); bool.from_bytes(b"a"); round(25, -1); round(35, -1)
round(-25, -1); round(5, 2); round(5, -1000); round(10**30 + 5 * 10**9, -10); round(True); round("a")
round(1, 1.0); hash(-1); hash(2**61 - 1); hash(2**61); hash(-2**61); hash(10**40); hash(-10**40); hash(Count(5))
hash(True); True + True; True & True; True | 0; True ^ True; -True; +True; True / 2; True << 70; True.real; bool()
bool([0]); bool(1, 2); int.__new__(bool); isinstance(True, int); str(False); Count("12") + 1; type(Count(1) + 1)
type(+Count(1)); type(int(Count(1))); Count(2**70) == 2**70; {Count(3): 1}[3]; [1, 2][Count(1)]; bool(Count(0))
(1).__add__(1.0); (1).__eq__(1.0); (2).__rpow__(3); int.__add__("a", 1); 1 @ 2; 1 & 1.0; 1 < "a"
""")
