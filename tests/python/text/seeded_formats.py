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



FLOATS = [0.0, -0.0, 0.5, 2.5, -0.0004, 1e-5, 9.9999, 999999.5, 1e16, 1e22, 5e-324, 1.7e308, float("inf"), float("nan")]


def real():
    return pick([pick(FLOATS), -pick(FLOATS), below(10**6) / 8, (below(10**6) - 500000) / 7 * 10.0 ** (below(30) - 18)])


def integer():
    return pick([0, True, below(200), -below(10**6), below(10**6) ** 3, -(below(10**6) ** 5)])


def text():
    return pick(["", "a", "héllo", "中😀 wide"])


def sometimes(odds, options):
    return pick(options) if below(odds) == 0 else ""


def spec(kinds, odds):
    parts = [sometimes(3, ["<", ">", "^", "=", "*<", "0>", "0=", "é^", "0^"]), sometimes(odds, "+- ")]
    parts += [sometimes(12, "z"), sometimes(odds + 1, "#"), sometimes(4, "0"), sometimes(2, [str(below(24))])]
    parts += [sometimes(odds, ",_"), sometimes(2 if "." in kinds else 20, [f".{below(4)}", f".{below(25)}"])]
    return "".join([*parts, pick(["", *kinds.strip(".")]), sometimes(25, "q,_.é")])


def directive(kinds):
    flags = "".join([pick("-+ #0") for _ in range(below(3))])
    return f"<%{flags}{sometimes(2, [str(below(16))])}{sometimes(2, ['.', f'.{below(9)}'])}{pick(kinds)}>"


def anything():
    return pick([real, integer, text, lambda: None, lambda: b"by\xff", lambda: [1]])()


def noise(pieces):
    return "".join([pick(pieces) for _ in range(below(7))])


def percent(template, values):
    return template % values


def fill(template):
    return template.format("p", [3, {"a": 4}], 5, a=2.5, b="é")


FIELDS = ["{", "}", "{}", "{0}", "{a", "{1[", "{b", "]", "[", "1", "a", ":", "!", "r", ".", ".real", ">", "{2}", "é"]
PERCENTS = ["%", "%s", "%d", "%%", "(", "a", ")", "%(a)", "s", "*", ".", "l", "é", "3"]
ARGUMENTS = [(), 1, (1,), (4, 2), (-3, 2, 1), {"a": 1}, [1], "x"]

for _ in range(3):
    batch("repr", repr, lambda: [real()], 100)
    batch("str", format, lambda: [text(), spec("s.", 20)], 100)
    batch("int", format, lambda: [integer(), spec("ddbcoxXneg%", 3)], 200)
    batch("float", format, lambda: [real(), spec("effgEFGn%.", 3)], 300)
    batch("complex", format, lambda: [complex(real(), real()), spec("efgEn.", 4)], 80)
    batch("% int", percent, lambda: [directive("diuoxXc"), integer()], 100)
    batch("% float", percent, lambda: [directive("efgEFGd"), real()], 100)
    batch("% any", percent, lambda: [directive("srafdxcby%"), anything()], 100)
    batch("% bytes", percent, lambda: [directive("srafdxcby%").encode(), anything()], 100)
    batch("% syntax", percent, lambda: [noise(PERCENTS), pick(ARGUMENTS)], 100)
    batch("template", fill, lambda: [noise(FIELDS)], 200)
