def show(sources):
    for source in sources.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source)))
        except Exception as error:
            print(source, "raised", type(error).__name__, ascii(str(error)))



class Packet(bytes):
    pass


class Convertible:
    def __bytes__(self):
        return b"converted"


def after(statement):
    names = {"b": bytearray(b"abcdef")}
    exec(statement, names)
    return names["b"]


show(r"""
bytes(), bytes(2), bytes([1, 2]), bytes(range(3)), bytes("é", "utf8"), bytes(Convertible()), bytes(bytearray(b"a"))
bytearray(), bytearray(2), bytearray(x for x in b"ab"), bytearray("é", encoding="latin1"), bytearray(b"'")
bytes("a")
bytes(-1)
bytes([256])
bytearray([256])
bytes(["a"])
bytes(1.5)
bytearray(None)
bytes(b"a", "utf8")
bytes(b"a", errors="strict")
Packet(b"a"), type(Packet(b"a")), type(Packet(b"a")[:]), type(Packet.fromhex("61")), {Packet(b"a"): 1}[b"a"]
b"a" + bytearray(b"b"), bytearray(b"a") + b"b", b"a" + memoryview(b"b"), b"a" == bytearray(b"a"), b"a" == "a"
b"a" + "b"
bytearray() + 1
b"a" < "b"
97 in b"a", b"a" in bytearray(b"ba"), b"ab".find(98), b"aa".count(97), list(b"ab"), list(reversed(bytearray(b"ab")))
iter(b"ab").__length_hint__(), iter(bytearray(3)).__length_hint__()
"a" in b"a"
256 in b"a"
b"a".find("a")
b"a".split("a")
b"a".startswith("a")
b"a".replace("a", "b")
b"a".center(3, "a")
b",".join(["a"])
b"a"[1]
bytes(1)["a"]
bytearray()[0]
bytearray()["a"]
hash(bytearray())
b"abc".translate(bytes.maketrans(b"ab", b"xy"), b"c"), b"abc".translate(None, delete=b"a")
b"a".translate(b"a")
bytes.maketrans(b"a", b"")
b"abc".hex(), b"abc".hex(b"-"), bytearray.fromhex("61 62")
b"a".hex("ab")
bytes.fromhex(1)
b"%s %b %d %a %c" % (b"a", Convertible(), 1, "é", 65), bytearray(b"%(k)s") % {b"k": b"v"}
after("b[0] = 65; b[-1] = 66; b[1:3] = b'xyz'; b[::3] = [1, 2, 3]")
after("del b[0]; del b[::-2]; b += b'!'; b *= 2")
after("b.append(1); b.extend([2]); b.extend(b); b.insert(-1, 3); b.remove(97); b.reverse(); b.append(b.pop(0))")
after("c = b; c += b'x'; b.copy().clear()")
after("b[:] = b[::-1]; b[2:1] = b; b[::2] = b''")
after("b[0] = 256")
after("b[9] = 1")
after("b[:] = 'a'")
after("b[:] = 1")
after("b[::2] = b'a'")
after("b.append('a')")
after("b.extend('a')")
after("b.extend(1)")
after("b.remove(0)")
after("b.pop(9)")
after("b.clear(); b.pop()")
after("v = memoryview(b)[1:5]; v[0] = 33; v[::2][1] = 63; v[-1:] = b'#'")
after("memoryview(b)[:2] = b'a'")
after("memoryview(b)[0] = 256")
after("memoryview(b).toreadonly()[0] = 1")
after("with memoryview(b) as v: pass\nv[0]")
[(len(v), v[1], v.tolist(), v.tobytes(), v.hex(), bytes(v[::-1]), v == b"abc", list(v)) for v in [memoryview(b"abc")]]
[(v.obj, v.nbytes, v.readonly, v.format, v.itemsize, v.ndim, v.shape, v.strides) for v in [memoryview(b"abc")[::2]]]
str(memoryview(b"ab"), "ascii"), hash(memoryview(b"a")) == hash(b"a"), memoryview(b"a").cast("B").tolist()
memoryview("a")
memoryview(b"a")[1]
""")
