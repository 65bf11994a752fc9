"""Checksums of many results on each side of every change of representation."""

import operator
import zlib

state = 2024


def bits(count):
    global state
    value = 0
    for _ in range(count // 32 + 1):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        value = value << 32 | state >> 32
    return value % (1 << count)


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (ArithmeticError, ValueError) as error:
        return str(error)


def summarise(label, results):
    results = list(results)
    print(label, len(results), zlib.crc32(repr(results).encode()))


edges = [sign * (2**power + step) for power in (0, 31, 32, 53, 62, 63, 64, 128) for step in (-1, 0) for sign in (1, -1)]
numbers = edges + [bits(size) - bits(size) for size in (5, 33, 60, 63, 65, 100, 300, 1100)]

for name in ["add", "sub", "mul", "truediv", "floordiv", "mod", "and_", "or_", "xor", "lt", "eq"]:
    summarise(name, (outcome(getattr(operator, name), a, b) for a in numbers for b in numbers))
summarise("divmod", (outcome(divmod, a, b) for a in numbers for b in numbers))
summarise("float order", ((a < float(b), a == float(b)) for a in numbers for b in edges))
summarise("shift", ((a << n, a >> n) for a in numbers for n in (0, 1, 30, 31, 32, 61, 62, 63, 64, 65, 129)))
summarise("power", (a**n for a in numbers for n in range(5)))
summarise("modular", (outcome(pow, a, n, m) for a in numbers[::3] for n in (-1, 0, 65537) for m in numbers))
summarise("round", (round(a, -n) for a in numbers for n in (0, 1, 9, 18, 19, 40)))
for function in [abs, hash, float, hex, bin, operator.neg, operator.invert, int.bit_length, int.bit_count]:
    summarise(function.__name__, (outcome(function, a) for a in numbers))

for a in numbers:
    assert int(str(a)) == int(hex(a), 0) == int.from_bytes(a.to_bytes(140, signed=True), signed=True) == a
