inf, nan = float("inf"), float("nan")


class Length(float):
    pass


class Half:
    def __float__(self):
        return 0.5


def show(lines):
    for source in (part for line in lines.strip().splitlines() for part in line.split("; ")):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


show(r"""
1.0 / 0; 1.0 // 0; 1.0 % 0; divmod(1.0, 0); 0.0**-1; 0.0**-inf; 2.0**1e5; 1e200**2; 2.0**-1e5; (-8)**(1 / 3)
(-1e300)**2.5; (-2.0)**3; (-0.0)**3; (-0.0)**0.5; nan**0; 1**nan; (-1.0)**inf; (-inf)**0.5; (-inf)**-3
(-1.0)**1e300; 10.0**22; 10.0**-5; 2.0**-1074; 1.5 + 10**400; -7.5 // 2; -7.5 % 2; 6.0 % -3; -1 % inf; inf % 2
inf // 2; divmod(-0.0, 5); -1e-20 % 1; 1 // 0.1; float(); float(" 1_0.5e1 "); float("1_.0"); float("1e_1")
float(".5"); float("5."); float("."); float(""); float("-Infinity"); float("+nAn"); float("infinit")
float("1e999"); float("0x1"); float("\u0661.5"); float(b"1.5"); float(b"x"); float(None); float(1j); float(Half())
float(True); float(1, 2); float(x=1); float(nan) is nan; round(0.5); round(1.5); round(-2.5); round(1e20)
round(inf); round(nan); round(inf, 1); round(2.675, 2); round(0.125, 2); round(-0.001, 2); round(1234.5, -2)
round(150.0, -2); round(1.7e308, -308); round(1.5, 400); round(-1.5, -400); round(5e-324, 323); round(2.5, 0)
round(2.5, None); round(number=2.55, ndigits=1); round(1.0, 1.0); 0.1.as_integer_ratio()
(-1e22).as_integer_ratio(); 0.0.as_integer_ratio(); inf.as_integer_ratio(); nan.as_integer_ratio()
2.0.is_integer(); inf.is_integer(); 0.1.hex(); (-0.0).hex(); 5e-324.hex(); inf.hex(); float.fromhex(" -0X1.8P+1 ")
float.fromhex(".8"); float.fromhex("0x1.00000000000008p0"); float.fromhex("0x1.000000000000080000001p0")
float.fromhex("0x1p-1075"); float.fromhex("0x1.1p-1075"); float.fromhex("0x1p9999"); float.fromhex("0x")
float.fromhex("1p"); float.fromhex("-inf"); hash(1.0); hash(-1.0); hash(0.1); hash(1e300); hash(5e-324)
hash(-inf); hash(-0.0); hash(2.0**80) == hash(2**80); 2**53 + 1 == 2.0**53; 2**53 + 1 > 2.0**53; 10**400 < inf
10**400 > nan; 10**400 != nan; -10**400 < -1e308; 0.5 < 2**70; nan == nan; bool(nan); type(Length("2") * 2)
type(float(Length(2))); type(Length.fromhex("1")); Length(2) == 2; {Length(2): 1}[2]; abs(Length(-2))
round(Length(2.55), 1); sum([0.1] * 10); sum([1e100, 1.0, -1e100]); sum([1e100, 1, -1e100])
sum([1, 2, 0.1, 0.2, True]); sum([2**62] * 5); sum([2**70] + [0.1] * 10); sum([inf, 1.0]); sum([-0.0], -0.0)
sum([]); sum([], True); sum([[1], [2]], []); sum([1], start=0.5); sum([0.1, 1j]); sum(["a"]); sum([], "")
sum([], b""); sum([], bytearray()); sum(1); abs("a"); divmod("a", 1)
""")
