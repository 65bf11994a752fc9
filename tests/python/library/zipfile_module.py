import io
import zipfile


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


WHEN = (2024, 3, 1, 12, 30, 10)
stream = io.BytesIO()
with zipfile.ZipFile(stream, "w") as archive:
    archive.writestr(zipfile.ZipInfo("docs/é.txt", WHEN), "one\ntwö\n")
    archive.mkdir("empty")
    with archive.open("raw.bin", "w") as member:
        member.write(b"payload")
    archive.comment = b"note"
stored = stream.getvalue()
print(stored)
with zipfile.ZipFile(stream, "a") as archive:
    archive.writestr(zipfile.ZipInfo("big.txt", WHEN), "word " * 9000, zipfile.ZIP_DEFLATED)
with zipfile.ZipFile(io.BytesIO(b"prefix" + stream.getvalue())) as archive:
    archive.printdir()
    print(
        archive.infolist()[:3],
        archive.comment,
        archive.testzip(),
        archive.read("big.txt") == b"word " * 9000,
        archive.getinfo("big.txt").CRC,
    )
    print(list(io.TextIOWrapper(archive.open("docs/é.txt"), encoding="utf-8")))
    top = zipfile.Path(archive)
    print(
        [(path.at, path.is_dir()) for path in top.iterdir()],
        (top / "docs" / "é.txt").read_text(encoding="utf-8"),
        (top / "raw.bin").suffix,
    )
    attempt(lambda: archive.read("missing"), lambda: archive.writestr("x", ""))
damaged = zipfile.ZipFile(io.BytesIO(stored.replace(b"payload", b"PAYLOAD")))
print(zipfile.is_zipfile(stream), zipfile.is_zipfile(io.BytesIO(b"text")), damaged.testzip())
attempt(
    lambda: damaged.read("raw.bin"),
    lambda: zipfile.ZipFile(io.BytesIO(b"text")),
    lambda: archive.read("raw.bin"),
    lambda: zipfile.ZipFile(stream, "rb"),
)

import io
import zipfile

with zipfile.ZipFile(io.BytesIO(), "w") as tree:
    for name in ["a.csv", "d/b.csv", "d/e/c.tar.gz", "d/e/f.csv"]:
        tree.writestr(name, "")
top = zipfile.Path(tree)
for found in (top.glob("*.csv"), top.glob("*"), top.rglob("*.csv"), (top / "d").glob("*/*"), top.glob("**")):
    print([(path.at, path.suffixes, path.match("e/*")) for path in found])
