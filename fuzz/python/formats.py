"""The input is a byte that picks a way to format, a byte that picks a value, eight bytes of number, and the text."""

import re
import struct
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction

FIXED = (0, -7, 65, True, 10**30, -0.0, 0.5, 2.5, 1e16, 9.9999e-5, float("inf"), float("nan"), "", "aé😀", None, -1j)


def pick(choice: int, number: bytes) -> object:
    (whole,), (real,), parts = (struct.unpack(layout, number) for layout in ("<q", "<d", "<2f"))
    made = (whole, whole >> 40, real, whole / 1000, (whole >> 48) / 8, complex(*parts))
    values = (*FIXED, *made, Decimal(whole).scaleb(-9), Fraction(whole >> 40, 7))
    return values[choice % len(values)]


def check(data: bytes) -> str:
    head = data[:10].ljust(10, b"\0")
    # U+DD800 to U+DDFFF are refused, as docs/python.md says.
    value, text = pick(head[1], head[2:]), data[10:].replace(b"\xf3\x9d", b"").decode(errors="ignore")
    if isinstance(value, Decimal):
        # CPython ignores whatever follows a NUL.
        text = text.replace("\0", "")
        # Its two parsers disagree on a precision that starts with a zero, or is too long to read.
        text = re.sub(r"\.0+(?=\d)", ".", re.sub(r"(\d{18})\d+", r"\1", text))
    # Attributes would show addresses, and the rest of the interpreter.
    template = text.replace("._", ".")
    mapping = defaultdict(lambda: value)
    ways = (
        lambda: format(value, text),
        lambda: f"{value:{text}}",
        lambda: template.format(value, 7, [value, "é"], a={"b": value, 0: 3}, w=5),
        lambda: template.format_map(mapping),
        lambda: text % (value,),
        lambda: text % (6, value),
        lambda: text % (-6, 2, value),
        lambda: text % {"a": value, "": 1, "(é)": 2.5},
        lambda: text.encode() % (value.encode() if isinstance(value, str) else value,),
    )
    try:
        result = ways[head[0] % len(ways)]()
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
        return "refused"
    if len(result) > 10_000:
        return f"{len(result)} long"
    return "an address" if " at 0x" in str(result) else ascii(result)
