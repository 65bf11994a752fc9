import gzip
import io


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


DATA = b"".join(b"line %d\n" % (number * number) for number in range(9000))
packed = gzip.compress(DATA, mtime=7)
print(packed[:10], packed[-8:], gzip.decompress(packed + b"\0\0" + packed) == DATA * 2, len(packed) < len(DATA))
print(gzip.decompress(bytes.fromhex("1f8b0808000000000203612e74787400cb48cdc9c9070086a6103605000000")))
with gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
    print(
        file.readline(),
        file.read(3),
        file.tell(),
        file.mtime,
        file.seek(90000),
        next(file),
        file.seek(2),
        file.read(5),
        len(file.readlines()),
    )
stream = io.BytesIO()
with gzip.GzipFile("dir/a.txt.gz", "wb", 1, stream, mtime=0) as file:
    print(file.write(b"one\n"), file.tell())
    attempt(file.read)
with gzip.open(stream, "at", encoding="utf-8") as text:
    print("twö", file=text)
with gzip.open(io.BytesIO(stream.getvalue()), "rt", encoding="utf-8") as text:
    print(stream.getvalue()[:16], list(text))
attempt(
    lambda: gzip.decompress(b"plain"),
    lambda: gzip.decompress(packed[:50]),
    lambda: gzip.decompress(packed[:-1] + b"\1"),
    lambda: gzip.decompress(b""),
    lambda: gzip.open(stream, "rb", encoding="utf-8"),
    file.read,
)
