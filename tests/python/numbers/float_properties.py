"""Checksums of many results, over floats of everyday and of extreme size."""

import math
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


everyday = [(bits(20) - bits(20)) / 10 ** bits(3) for _ in range(150)]
extreme = [math.ldexp(bits(53) - 2**52, bits(11) - 1100) for _ in range(150)]
numbers = everyday + extreme + [0.0, -0.0, 5e-324, 2.0**62, -(2.0**63), 1e38, 1e39, 1.7976931348623157e308]

for function in [repr, hash, int, round, math.floor, math.ceil, float.hex, float.as_integer_ratio, math.ulp]:
    summarise(function.__name__, (outcome(function, x) for x in numbers))
for function in [operator.truediv, operator.floordiv, operator.mod, divmod, math.remainder, math.hypot]:
    summarise(function.__name__, (outcome(function, x, y) for x in numbers[::9] for y in numbers[::11]))
summarise("digits", (outcome(round, x, n) for x in numbers for n in (-200, -2, 0, 1, 2, 3, 12, 17, 25, 310)))
summarise("ratio", (outcome(operator.truediv, bits(bits(11)), bits(bits(11))) for _ in range(300)))
summarise("subnormal ratio", (bits(8) / 2 ** (1070 + bits(4)) for _ in range(200)))
for function in [sum, math.fsum]:
    summarise(function.__name__, (function(numbers[start : start + 20]) for start in range(280)))
summarise("sumprod", (math.sumprod(everyday[n : n + 9], everyday[n + 9 : n + 18]) for n in range(100)))

for x in numbers:
    assert float(repr(x)) == float.fromhex(x.hex()) == operator.truediv(*x.as_integer_ratio()) == x
