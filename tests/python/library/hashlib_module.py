import io
from hashlib import *


def show(lines):
    for source in (part for line in lines.strip().splitlines() for part in line.split("; ")):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


show(r"""
md5("a"); md5(1); new("x"); new("SHA-256").name; new("sha512_256", data=b"a").hexdigest()
md5(b"a", usedforsecurity=False).digest(); sha1(memoryview(b"abc")[1:]).hexdigest(); shake_128(b"a").hexdigest(5)
shake_256().digest(length=3); blake2b(b"a", digest_size=8, key=b"k", salt=b"s", person=b"p").hexdigest()
new("blake2s", b"a", digest_size=4).copy().hexdigest()
blake2s(fanout=2, depth=2, leaf_size=9, node_offset=1, inner_size=8, last_node=True).hexdigest()
blake2b(digest_size=65); blake2b(key=bytes(65)); blake2s(person=bytes(9)); blake2b.SALT_SIZE
pbkdf2_hmac("sha256", b"pw", b"salt", 10).hex(); pbkdf2_hmac("sha1", bytes(99), b"", 2, dklen=45).hex()
pbkdf2_hmac("md5", b"", b"", 0); pbkdf2_hmac("md5", b"", b"", 1, 0)
file_digest(io.BytesIO(b"abc"), "md5").hexdigest(); file_digest(1, "md5")
""")

for name in sorted(algorithms_guaranteed):
    whole = new(name, b"abc" * 100)
    fork = whole.copy()
    whole.update(bytearray(b"more"))
    length = [] if whole.digest_size else [8]
    print(whole.name, whole.digest_size, whole.block_size, fork.hexdigest(*length)[:16], whole.hexdigest(*length))

with open("data.bin", "wb") as file:
    file.write(b"xyz" * 1000)
with open("data.bin", "rb") as file:
    print(file_digest(file, sha256).hexdigest())
