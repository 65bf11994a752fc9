from struct import *


def show(lines):
    for source in (part for line in lines.strip().splitlines() for part in line.split("; ")):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


show(r"""
[calcsize(form) for form in ("", "bi", "=bi", "l", "<l", "b0q", "3s2x?", " 2h d", b"P")]
pack(">hHq", -2, 65535, -2**63); pack("<Q", 2**64 - 1); pack("bi", 1, 2); pack("!fde", 1.5, 0.1, 0.1)
pack("4s2s5pc?", b"ab", b"abc", b"xy", b"z", [1]); unpack(">bHiQ", bytes(range(241, 256)))
unpack("3s4p?xc", b"abc\2xyz\5\0q"); unpack("0p0s", b"")
[unpack("e", pack("e", x))[0] for x in (6e-8, 2e-8, 6.1e-5, 2049, 2051, 65519, -0.0, 1e999)]
unpack("f", pack("f", 0.1)); pack("b", 999); pack("B", -1); pack("<L", 2**32); pack("q", 2**70); pack("i", 1.0)
pack("f", "a"); pack("<f", 1e99); pack("e", 65520.0); pack("c", b"aa"); pack("s", "a"); pack("ii", 1); pack("y")
pack("3"); pack("3 i"); pack("<n", 1); pack(1); calcsize("9" * 30 + "i"); unpack("i", b""); unpack("b", "a")
unpack_from("<h", b"abcd", offset=-2); unpack_from("i", b"a", 1); unpack_from("i", b"aaaaa", -1)
unpack_from("i", b"aaaaa", -9); pack_into("i", bytearray(2), 1, 1); pack_into("i", bytearray(9), -1, 1)
pack_into("i", b"aaaa", 0, 1); list(iter_unpack(">H", b"\0\1\0\2")); iter_unpack("", b""); iter_unpack("i", b"a")
Struct(b"i"); Struct("<2h").size; Struct("<2h").pack(1, 2); error
""")

buffer = bytearray(6)
pack_into(">H", buffer, 1, 0x4142)
Struct("2s").pack_into(memoryview(buffer)[3:], -2, b"yz")
print(buffer)
