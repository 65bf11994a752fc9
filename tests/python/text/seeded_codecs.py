import binascii
import codecs
import sys

state = 2024


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % limit


def pick(options):
    return options[below(len(options))]


def outcome(function, arguments):
    try:
        return ascii(function(*arguments))
    except Exception as error:
        return f"{type(error).__name__}: {ascii(str(error))}"


def batch(name, function, make_arguments, count):
    """Prints a digest of the outcomes; with an argument on the command line, each outcome."""
    digest = 0
    for _ in range(count):
        arguments = make_arguments()
        result = outcome(function, arguments)
        if sys.argv[1:]:
            print(name, ascii(arguments), result)
        digest = (digest * 31 + int.from_bytes(result.encode())) % 1000000007
    print(name, digest)



HANDLERS = "strict ignore replace backslashreplace xmlcharrefreplace namereplace surrogateescape surrogatepass".split()
ENCODINGS = """utf-8 utf-8-sig utf-16 utf-16-be utf-32 utf-32-be ascii latin-1 iso-8859-15 cp1250 cp1251 cp1252 cp1258
cp437 cp850 mac-roman koi8-r shift_jis cp932 euc-jp gb2312 gbk gb18030 big5 cp949 raw_unicode_escape""".split()
BYTES = b"\x00\x00a0\\u\x80\x81\x8e\x8f\xa1\xa4\xb0\xbf\xc3\xd8\xdc\xe2\xed\xf0\xfe\xff"
ESCAPES = [b"\\x", b"\\u", b"\\U000", b"\\N{", b"\\n", b"\\\\", b"\\\n", b"\\17", b"00", b"4", b"e9", b"}", b"DIGIT ONE"]


def text():
    return "".join([pick("a\\~\n\x80¥é€Ж中日ｱ―\uffff😀\ud800\udc80") for _ in range(below(6))])


def data(encoding):
    valid = text().encode(encoding, "ignore")
    cut = below(len(valid) + 1)
    return valid[:cut] + bytes([pick(BYTES) for _ in range(below(3))]) + pick([valid[cut:], b""])


def in_chunks(data, encoding, size):
    decoder = codecs.getincrementaldecoder(encoding)()
    return [(decoder.decode(data[at : at + size]), decoder.getstate()) for at in range(0, len(data), size)]


def noise(pieces, longest):
    return b"".join([pick(pieces) for _ in range(below(longest))])


for encoding in ENCODINGS:
    batch(f"encode {encoding}", str.encode, lambda: [text(), encoding, pick(HANDLERS)], 40)
    batch(f"decode {encoding}", bytes.decode, lambda: [data(encoding), encoding, pick(HANDLERS)], 60)
    batch(f"chunks {encoding}", in_chunks, lambda: [text().encode(encoding, "ignore"), encoding, 1 + below(3)], 5)
batch("escape", str.encode, lambda: [text(), "unicode_escape"], 30)
batch("unescape", bytes.decode, lambda: [noise(ESCAPES, 5), "unicode_escape", pick(HANDLERS[:3])], 150)
for strict in (False, True):
    pieces = [b"a", b"Zg", b"/+9", b"=", b"==", b"\n"]
    batch("base64", lambda data: binascii.a2b_base64(data, strict_mode=strict), lambda: [noise(pieces, 7)], 200)
for function in (binascii.b2a_base64, binascii.hexlify, binascii.crc32, binascii.b2a_uu):
    batch(function.__name__, function, lambda: [data("utf-8")], 20)
batch("fromhex", bytes.fromhex, lambda: [noise([b"a", b"0F", b" ", b"\n", b"g", b"12"], 6).decode()], 60)
batch("hex", bytes.hex, lambda: [data("utf-8"), ":", below(7) - 3], 40)
