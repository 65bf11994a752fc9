"""Records the Unicode 15.1 properties and the code pages that the running CPython 3.13 exhibits.

Crates follow newer Unicode versions and WHATWG's code pages, and both differ from Python's in the details.
The layouts are described where they are read: src/unicode.rs and src/codecs/page.rs.
"""

import codecs
import encodings.aliases
import struct
import unicodedata
from pathlib import Path

HERE = Path(__file__).parent
BLOCK = 128
INVALID, LEAD = 0xFFFF, 0xFFFE
CASES = (str.lower, str.upper, str.title, str.casefold)
SINGLE_BYTE = (
    [f"iso8859_{part}" for part in range(2, 17) if part != 12]
    + [f"cp{number}" for number in range(1250, 1259)]
    + [f"cp{number}" for number in (37, 437, 500, 737, 775, 850, 852, 855, 857, 858, 860, 862, 863, 865, 866, 874)]
    + ["mac_roman", "mac_cyrillic", "mac_latin2", "koi8_r", "koi8_u", "tis_620"]
)
MULTI_BYTE = ["shift_jis", "cp932", "euc_jp", "gb2312", "gbk", "gb18030", "big5", "cp950", "euc_kr", "cp949"]
COMPUTED = ["utf_8", "utf_8_sig", "ascii", "latin_1", "unicode_escape", "raw_unicode_escape"] + [
    f"utf_{bits}{order}" for bits in (16, 32) for order in ("", "_le", "_be")
]


def words(values: list[int]) -> bytes:
    return struct.pack(f"<{len(values)}H", *values)


def write_lines(name: str, lines: list[str]) -> None:
    (HERE / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def record(char: str) -> bytes:
    mapped = [case(char) for case in CASES]
    expands = any(len(text) > 1 for text in mapped)
    ignored_by_case = f"AΣ{char}A".lower()[1] == "σ" and f"AΣ{char}".lower()[1] == "ς"
    flags = [
        char.isalpha(),
        char.isdecimal(),
        char.isdigit(),
        char.isnumeric(),
        char.islower(),
        char.isupper(),
        char.istitle() and not char.isupper(),
        ignored_by_case,
        char.isprintable(),
        char.isidentifier(),
        f"a{char}".isidentifier(),
        unicodedata.mirrored(char),
        expands,
    ]
    return struct.pack(
        "<HBB2s2s4s4i",
        sum(flag << bit for bit, flag in enumerate(flags)),
        unicodedata.digit(char, 0),
        unicodedata.combining(char),
        unicodedata.category(char).encode(),
        unicodedata.east_asian_width(char).encode(),
        unicodedata.bidirectional(char).encode(),
        *(0 if expands else ord(text) - ord(char) for text in mapped),
    )


def write_characters() -> None:
    chars = [chr(point) for point in range(0x110000)]
    records: dict[bytes, int] = {}
    numbers = [records.setdefault(record(char), len(records)) for char in chars]
    blocks: dict[bytes, int] = {}
    index = [blocks.setdefault(words(numbers[at : at + BLOCK]), len(blocks)) for at in range(0, len(chars), BLOCK)]
    (HERE / "character_index.bin").write_bytes(words(index))
    (HERE / "character_blocks.bin").write_bytes(b"".join(blocks))
    (HERE / "character_records.bin").write_bytes(b"".join(records))
    expanding = [char for char in chars if any(len(case(char)) > 1 for case in CASES)]
    write_lines("expansions.txt", [" ".join([char, *(case(char) for case in CASES)]) for char in expanding])
    write_lines("numbers.txt", [f"{char} {unicodedata.numeric(char)}" for char in chars if char.isnumeric()])
    parts = {char: unicodedata.decomposition(char) for char in chars if not "\uac00" <= char <= "\ud7a3"}
    write_lines("decompositions.txt", [f"{char} {text}" for char, text in parts.items() if text])


def decoded(name: str, data: bytes) -> int:
    try:
        text = data.decode(name)
    except UnicodeDecodeError as error:
        return LEAD if len(data) == 1 and "incomplete" in error.reason else INVALID
    return ord(text) if len(text) == 1 else INVALID


def encoded(name: str, point: int) -> int:
    data = chr(point).encode(name, "ignore")
    if len(data) == 3:
        return int.from_bytes(data[1:]) & 0xFF7F
    return int.from_bytes(data) if len(data) in (1, 2) else INVALID


def multi_byte_page(name: str) -> list[int]:
    table = [decoded(name, bytes([byte])) for byte in range(256)] + [0] * 513
    codes = {point: byte for byte, point in enumerate(table[:256]) if point < LEAD}
    for prefix in [b"", b"\x8f"] if name == "euc_jp" else [b""]:
        for lead in range(128, 256):
            row = [decoded(name, prefix + bytes([lead, trail])) for trail in range(256)]
            used = [trail for trail in range(256) if row[trail] != INVALID]
            if used:
                table[256 + 256 * len(prefix) + lead] = len(table)
                table += [used[0], used[-1] + 1 - used[0], *row[used[0] : used[-1] + 1]]
                codes |= {row[trail]: (lead << 8 | trail) & (0xFF7F if prefix else 0xFFFF) for trail in used}
    table[768] = len(table)
    for point in range(0x10000):
        if encoded(name, point) != codes.get(point, INVALID):
            table += [point, encoded(name, point)]
    return table


def write_gb18030_runs() -> None:
    runs: list[int] = []
    for number in range(39420):
        code = bytes(
            [0x81 + number // 12600, 0x30 + number // 1260 % 10, 0x81 + number // 10 % 126, 0x30 + number % 10]
        )
        point = ord(code.decode("gb18030"))
        if not runs or point - number != runs[-1] - runs[-2]:
            runs += [number, point]
    (HERE / "gb18030_runs.bin").write_bytes(words(runs))


def write_codecs() -> None:
    pages = b""
    lines = []
    for name in COMPUTED + SINGLE_BYTE + MULTI_BYTE:
        name = name.replace("cp37", "cp037")
        start = len(pages)
        if name in MULTI_BYTE:
            pages += words(multi_byte_page(name))
        elif name not in COMPUTED:
            pages += words([decoded(name, bytes([byte])) for byte in range(256)])
        aliases = [alias for alias, target in encodings.aliases.aliases.items() if target == name]
        for alias in {name, *aliases}:
            lines.append(f"{alias.replace('.', '_')} {codecs.lookup(name).name} {start} {len(pages)}")
    (HERE / "pages.bin").write_bytes(pages)
    write_lines("encodings.txt", sorted(set(lines)))


if __name__ == "__main__":
    assert unicodedata.unidata_version == "15.1.0", "run this with CPython 3.13"
    write_characters()
    write_gb18030_runs()
    write_codecs()
