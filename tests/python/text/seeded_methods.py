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



ALPHABETS = ["ab ", "aAb1 \t\n\r-+'", "aΣσ .'ßǅİ\u0345ﬁ", "aé中😀 \xa0\x85\u2028\x1c\ud800", "09²½٣_x\\\"\x00\x7f"]
alphabet = ""


def word(longest):
    return "".join([pick(alphabet) for _ in range(below(longest + 1))])


def subject():
    global alphabet
    alphabet = pick(ALPHABETS)
    return word(pick([2, 8, 8, 70]))


def bound():
    return pick([None, below(9), -below(9), below(80), 10**20, -(10**20)])


def bounds():
    return [bound() for _ in range(below(3))]


def convert(value, kind):
    if isinstance(value, tuple):
        return tuple([convert(item, kind) for item in value])
    return kind(value.encode("utf-8", "replace")) if isinstance(value, str) and kind is not str else value


SHAPES = {
    "lower upper title capitalize swapcase casefold __repr__ __len__": lambda: [],
    "isalpha isalnum isascii isdecimal isdigit isnumeric isspace isprintable isidentifier": lambda: [],
    "islower isupper istitle": lambda: [],
    "find rfind index rindex count": lambda: [word(2), *bounds()],
    "startswith endswith": lambda: [pick([word(2), (word(2), word(1))]), *bounds()],
    "split rsplit": lambda: [pick([None, word(2)]), below(5) - 1],
    "splitlines": lambda: [below(2)],
    "strip lstrip rstrip": lambda: [pick([None, word(3)])],
    "partition rpartition removeprefix removesuffix __contains__ __add__ __lt__ __ge__": lambda: [word(2)],
    "replace": lambda: [word(2), word(2), below(5) - 1],
    "center ljust rjust": lambda: [below(14) - 1, word(1)],
    "zfill expandtabs __mul__": lambda: [below(8) - 1],
    "join": lambda: [tuple([word(2) for _ in range(below(4))])],
    "__getitem__": lambda: [pick([below(20) - 10, slice(bound(), bound(), pick([None, -1, 2, -3, 0]))])],
}

for names, shape in SHAPES.items():
    for name in names.split():
        for kind, count in ((str, 40), (bytes, 10), (bytearray, 5)):
            if hasattr(kind, name):
                batch(f"{kind.__name__}.{name}", getattr(kind, name), lambda: convert((subject(), *shape()), kind), count)
