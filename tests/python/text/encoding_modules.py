import binascii
import codecs
import io
import unicodedata


def show(sources):
    for source in sources.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source)))
        except Exception as error:
            print(source, "raised", type(error).__name__, ascii(str(error)))



def written(encoding, *texts):
    stream = io.BytesIO()
    writer = codecs.getwriter(encoding)(stream)
    for text in texts:
        writer.write(text)
    return stream.getvalue()


def reader(text, encoding):
    return codecs.getreader(encoding)(io.BytesIO(text.encode(encoding)))


def details(function, *arguments):
    try:
        function(*arguments)
    except UnicodeError as error:
        return error.encoding, error.object, error.start, error.end, error.reason


codecs.register_error("count", lambda error: (f"[{error.end - error.start}]", error.end))
codecs.register_error("wrong", lambda error: 1)
codecs.register_error("far", lambda error: ("", 9))
backwards = codecs.CodecInfo(lambda text, _: (text[::-1].encode(), 0), lambda data, _: (str(data, "utf8")[::-1], 0))
codecs.register(lambda name: backwards if name == "back_wards" else None)

show(r"""
[codecs.lookup(name).name for name in ("UTF8", "latin 1", "Windows-1252", "sjis", "cp936", "US-ASCII", "U16", "rot13")]
codecs.lookup("nope")
codecs.encode("Hello", "rot13"), codecs.decode("6162", "hex"), codecs.encode(b"a" * 60, "base64"), codecs.encode("é")
codecs.decode("a\\n", "unicode_escape"), codecs.getdecoder("utf8")(b"ab"), codecs.getencoder("utf-16")("a")
codecs.utf_8_decode(b"a\xe4"), codecs.latin_1_encode("é"), hasattr(codecs, "nope_decode")
"a".encode("hex")
"éé中a".encode("ascii", "count"), b"a\xffb".decode("utf8", "count")
"é".encode("ascii", "wrong")
b"\xff".decode("ascii", "wrong")
b"\xff".decode("ascii", "far")
"abc".encode("Back Wards", "strict"), b"abc".decode("back-wards", "strict")
details("é中€b".encode, "latin1"), details(b"a\xe4\xb8".decode)
codecs.replace_errors(UnicodeEncodeError("ascii", "aéé", 1, 3, "")), codecs.lookup_error("ignore") is codecs.ignore_errors
codecs.backslashreplace_errors(UnicodeDecodeError("ascii", b"\xff", 0, 1, ""))
written("utf-16", "a", "b"), written("utf-8-sig", "a", "b")
list(reader("a\r\nb\rc\n\né", "utf-16")), reader("héllo", "utf-8-sig").read(2), reader("a\nb", "gbk").readlines()
list(codecs.iterdecode([b"\xe4", b"\xb8\xad"], "utf8")), list(codecs.iterencode("ab", "utf-16"))
codecs.getincrementaldecoder("utf-16")().decode(b"a\0")
codecs.getincrementaldecoder("utf8")().decode(b"\xe4", True)
binascii.unhexlify("4a4B"), binascii.b2a_hex(b"abc", " "), binascii.b2a_base64(b"a", newline=False)
binascii.a2b_hex("a")
binascii.a2b_hex("ag")
binascii.a2b_base64("é")
binascii.a2b_base64(1)
binascii.crc32(b"b", binascii.crc32(b"a")), binascii.crc_hqx(b"abc", 0), binascii.a2b_uu(binascii.b2a_uu(b"abcd"))
binascii.Error, binascii.Error.__bases__
[unicodedata.name(c, None) for c in "aé中한😀\0"], unicodedata.lookup("greek small letter alpha")
[(unicodedata.category(c), unicodedata.east_asian_width(c), unicodedata.bidirectional(c)) for c in "a中ｱ±א\ud800\u0378"]
[(unicodedata.decimal(c, None), unicodedata.digit(c, None), unicodedata.numeric(c, None)) for c in "a7٣²½万"]
[(unicodedata.combining(c), unicodedata.mirrored(c), unicodedata.decomposition(c)) for c in "(é\u0301½한"]
[unicodedata.normalize(form, "é e\u0301 ﬁ 한") for form in ("NFC", "NFD", "NFKC", "NFKD")]
unicodedata.is_normalized("NFC", "e\u0301"), unicodedata.unidata_version
unicodedata.name("\0")
unicodedata.name("ab")
unicodedata.category(1)
unicodedata.lookup("x")
unicodedata.digit("a")
unicodedata.normalize("x", "a")
unicodedata.normalize("NFC", 1)
""")
