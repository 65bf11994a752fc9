# Copies and fills around and beyond a mebibyte, which the guest does in steps.
import zlib

MIB = 1 << 20
pattern = bytes(range(251)) * (4 * MIB // 251)

for size in (MIB - 1, MIB, MIB + 1, 2 * MIB, 2 * MIB + 1, 3 * MIB + 12345):
    data = bytearray(pattern[: size + 1])
    data.insert(1, 255)
    upwards = zlib.crc32(data)
    del data[1:3]
    downwards = zlib.crc32(data)
    data[1:1] = pattern[: MIB + 7]
    filled = b"<" + b"x".ljust(size, b"-") + bytes(size) + b">"
    print(size, upwards, downwards, zlib.crc32(data), zlib.crc32(filled), filled.count(b"-"), filled.count(0))

items = list(range(400_000))
items.insert(0, -1)
print(items == list(range(-1, 400_000)))
del items[1:4]
print(items == [-1, *range(3, 400_000)])
