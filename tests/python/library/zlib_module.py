from zlib import *

text = b"".join(b"line %d of the text\n" % (n * n) for n in range(500))
packed = compress(text)


def show(lines):
    for source in (part for line in lines.strip().splitlines() for part in line.split("; ")):
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


show(r"""
crc32(text); crc32(b"b", crc32(b"a")); crc32(b"", -1); adler32(text); adler32(b"a", 5); compress(b"")
compress(b"hello"); compress(b"hello", 0); len(packed) < len(text) // 3
decompress(b"x\x9cKLD\x00\x00\x14\xe1\x03\xcb"[:2]); decompress(b"abc"); decompress(packed[:-1] + b"?")
decompress(packed + b"rest") == text; compress(b"", 99); compressobj(99); decompressobj(99); decompress(b"", 99)
compress("a"); [decompress(compress(text, level), 0) == text for level in range(10)]
[decompress(compress(text, wbits=a), b) == text for a, b in [(-15, -15), (31, 31), (31, 47), (15, 32), (25, 16), (9, 15)]]
decompress(compress(text, wbits=31)); decompressobj().decompress(b"", -1)
""")

writer, reader = compressobj(), decompressobj()
print(reader.decompress(writer.compress(b"first") + writer.flush(Z_SYNC_FLUSH)), reader.eof)
print(reader.decompress(writer.compress(b"second") + writer.flush() + b"after"), reader.eof, reader.unused_data)
print(reader.decompress(b"wards"), reader.unused_data)
show("writer.compress(b'late'); writer.flush()")

reader = decompressobj()
pieces = [reader.decompress(packed, 1000), reader.decompress(reader.unconsumed_tail, 1), reader.flush()]
print([len(piece) for piece in pieces], b"".join(pieces) == text, reader.eof)

reader = decompressobj()
print(b"".join(reader.decompress(packed[at : at + 7]) for at in range(0, len(packed), 7)) == text)

for wbits in (15, -15):
    writer = compressobj(wbits=wbits, zdict=text[:200])
    primed = writer.compress(text[:100]) + writer.flush()
    print(decompressobj(wbits, zdict=text[:200]).decompress(primed) == text[:100])
    show("decompress(primed, wbits)")

for level in (-1, 5, 7, 9):
    print([compress(b"to be or not to be " * 9, level, wbits).hex() for wbits in (15, 9, -15, 31)])
print(decompress(compress(text * 8)) == text * 8, compress(text * 8)[:2])
