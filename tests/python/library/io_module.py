import io
import sys


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


print(open("a.txt", "w").write("héllo\nwörld\n"), repr(open("a.txt").read()))
for mode in ["r", "rb", "r+", "rb+", "a", "ab", "a+", "w", "wb", "w+b", "wt"]:
    with open("a.txt", mode, encoding=None if "b" in mode else "utf-8") as f:
        print(f, f.mode, f.readable(), f.writable(), f.tell(), getattr(f, "buffer", f).raw)
        show(lambda: f.read(1), lambda: f.write(b"" if "b" in mode else ""), lambda: f.write(1))
    show(lambda: f.closed, f.read, f.readline, f.readlines, f.tell, f.flush, lambda: f.seek(0), f.fileno, f.close)
for mode in ["x", "rw", "", "rr", "bt", "z", "+"]:
    show(lambda: open("a.txt", mode))
show(lambda: open("missing"), lambda: open("."), lambda: open(""), lambda: open("a\0"), lambda: open(None))
show(lambda: open("no/file", "w"), lambda: open("a.txt/x"), lambda: open("a.txt", "rb", encoding="utf-8"))
show(lambda: open("a.txt", encoding="nope"), lambda: open("a.txt", newline="x"), lambda: open("a.txt", buffering=0))
show(lambda: open(99), lambda: open("a.txt", encoding=1), lambda: open("a.txt", "rb", newline=""))

for newline in [None, "", "\n", "\r", "\r\n"]:
    with open("n.txt", "w", newline=newline) as f:
        f.writelines(["a\n", "b\r\n", "c\r", "d"])
    with open("n.txt", newline=newline) as f:
        print(open("n.txt", "rb").read(), list(f), repr(f.newlines))
    s = io.StringIO("a\nb\r\nc\rd", newline=newline)
    print(repr(s.getvalue()), s.readlines(), repr(s.newlines))

# Endings and characters that straddle a chunk, and positions that can be gone back to.
for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "shift_jis", "gbk"]:
    for padding in (8187, 8190, 8191, 4094):
        text = "x" * padding + "\r\n日本\r語\n" + "日" * 5000 + "\r\nend\r"
        with open("e.txt", "w", encoding=encoding, newline="") as f:
            f.write(text[:9])
        with open("e.txt", "a", encoding=encoding, newline="") as f:
            f.write(text[9:])
        assert open("e.txt", "rb").read() == text.encode(encoding)
        with open("e.txt", encoding=encoding) as f:
            marks = [(f.tell(), f.readline()) for _ in range(6)]
            assert [line for _, line in marks[:5]] == text.replace("\r\n", "\n").replace("\r", "\n").splitlines(True)
            for mark, line in reversed(marks):
                f.seek(mark)
                assert f.readline() == line
            f.seek(0)
            assert "".join(iter(lambda: f.read(4095), "")) == "".join(line for _, line in marks)
    print(encoding, [len(line) for _, line in marks])

open("bad.txt", "wb").write(b"ok\n\xff\xfeno\n\xe6")
for errors in [None, "replace", "ignore", "backslashreplace", "surrogateescape"]:
    show(lambda: open("bad.txt", errors=errors).read(), lambda: list(open("bad.txt", errors=errors)))
show(lambda: open("w.txt", "w", encoding="ascii").write("é"), lambda: open("w.txt", "w").write("\ud800"))

with open("u.txt", "w+") as f:
    print("one", "two", sep="\n", file=f)
    show(f.tell, lambda: f.seek(0), f.readline, f.tell, lambda: f.seek(4), lambda: f.write("T"), f.read, f.tell)
    show(lambda: f.seek(0), lambda: next(f), f.tell, lambda: f.seek(1, 1), lambda: f.seek(-1, 2), lambda: f.seek(-1))
    show(lambda: f.seek(0, 2), lambda: f.truncate(5), lambda: f.seek(0), lambda: f.readline(2), f.read)
with open("u.bin", "w+b") as f:
    f.write(bytes(range(20)))
    space = bytearray(3)
    show(lambda: f.seek(2), lambda: f.read(2), lambda: f.write(b"XY"), f.tell, lambda: f.readinto(space), lambda: space)
    show(lambda: f.peek()[:1], f.readline, lambda: f.seek(-2, 1), f.truncate, lambda: f.seek(3, 2), lambda: f.write(b"!"))
    show(lambda: f.seek(0), f.read, lambda: f.seek(-1), lambda: f.read(-2), lambda: f.read("1"), lambda: f.write("s"))
with open("big.bin", "wb") as f:
    for size in (10, 40000, 3, 3000000, 1):
        f.write(bytes([size % 251]) * size)
with open("big.bin", "rb") as f:
    print([(len(part), part[-1:]) for part in map(f.read, (5, 40005, 2, 2000000, -1, 1))])
print(sum(len(open("u.bin", "rb").read()) for _ in range(1500)))
with open("/dev/null", "r+") as nothing:
    print(nothing.write("lost"), repr(nothing.read()))

s = io.StringIO("añb\ncd")
show(lambda: s.read(2), lambda: s.write("é€"), s.tell, s.getvalue, lambda: s.seek(9), lambda: s.write("z"), s.getvalue)
show(lambda: s.truncate(3), s.tell, s.read, lambda: s.seek(0, 2), lambda: s.write(b""), lambda: s.seek(-1), s.close, s.read)
show(lambda: io.StringIO(b""), lambda: io.BytesIO("s"), io.StringIO().fileno, lambda: io.StringIO("a\nb\nc").readlines(2))
b = io.BytesIO(b"ab\ncd")
show(b.readline, lambda: b.write(b"XYZ"), lambda: b.seek(2, 1), lambda: b.write(b"!"), b.getvalue, lambda: b.seek(-1))
show(lambda: b.seek(-3, 2), b.truncate, lambda: bytes(b.getbuffer()), lambda: b.seek(0), lambda: list(b), b.close, b.read)

wrapper = io.TextIOWrapper(io.BytesIO(), encoding="latin-1", newline="\r\n")
wrapper.write("é\n")
wrapper.reconfigure(encoding="ascii", errors="replace", newline="\n")
wrapper.write("é\n")
show(lambda: wrapper, lambda: wrapper.errors, lambda: wrapper.detach().getvalue(), wrapper.read)


class Counting(io.RawIOBase):
    left = 5

    def readable(self):
        return True

    def readinto(self, buffer):
        if not self.left:
            return 0
        self.left -= 1
        buffer[:2] = b"%d\n" % self.left
        return 2


class Shouting(io.StringIO):
    def __init__(self, prefix):
        super().__init__()
        self.prefix = prefix

    def write(self, text):
        return super().write(self.prefix + text.upper())


class Sink(io.TextIOBase):
    def write(self, text):
        print("sink", repr(text))


print(Counting().read(), io.BufferedReader(Counting()).read(5), list(io.TextIOWrapper(io.BufferedReader(Counting()))))
loud = Shouting(">")
print("a", file=loud)
print(repr(loud.getvalue()))
with Sink() as sink:
    sink.writelines(["a", "b"])
    show(sink.read, sink.tell, sink.isatty, lambda: sink.encoding)
print(sink.closed, io.StringIO, io.TextIOBase, io.UnsupportedOperation, io.open('u.txt').read())
for stream in (loud, sink, b, f, Counting(), sys.stdout, "text"):
    print([isinstance(stream, kind) for kind in (io.IOBase, io.RawIOBase, io.BufferedIOBase, io.TextIOBase)])
print(sys.stdout.name, sys.stdout.mode, sys.stdout.fileno(), sys.stderr.errors, sys.stdout.isatty(), flush=True)
sys.stdout.buffer.write(b"bytes\n")
sys.stdout.reconfigure(encoding="ascii", errors="backslashreplace")
print("é")
