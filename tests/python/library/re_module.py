import copy
import re


def failure(pattern):
    try:
        re.compile(pattern)
    except re.error as error:
        return str(error), error.msg, error.pattern, error.pos, error.lineno, error.colno


m = re.search(r"(?P<word>\w+) (\d)?(?P<rest>.)", "¡añb €!")


def show(expressions):
    for source in expressions.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source, globals())))
        except Exception as error:
            print(source, "raises", type(error).__name__, ascii(str(error)))


show(r"""
m, m.group(), m[1], m["rest"], m.group(2, "word", 0), m.groups(), m.groups("-"), m.groupdict()
m.span(), m.span(2), m.start("rest"), m.end(1), m.regs, m.pos, m.endpos, m.lastindex, m.lastgroup, m.string
m.re, m.re.groups, m.re.groupindex, m.re.flags, m.re.pattern, m.expand(r"\g<rest>\1\2\n"), copy.deepcopy(m) is m
m.group(4)
m.group(-1)
m.start("x")
m[1.0]
re.match("b", "ab"), re.fullmatch("a|ab", "ab"), re.search(pattern="B", string="ab", flags=re.I), re.match("a*", "a" * 99)
[re.compile(".+").search("éàüxy", *bounds) for bounds in [(1,), (1, 3), (-5, 99), (4, 2), (6,), (0, 7)]]
re.findall(r"\d", "1a2"), re.findall("(a)|b", "ab"), re.findall("(a)(b)?", "aab"), re.findall("a*", "baé")
[found.span() for found in re.finditer(r"\b|\w+", "é bc")], re.compile("a").findall("aaa", 1, 2)
re.split(",", "a,b,"), re.split("(,)|(;)", "a,b;c", maxsplit=1), re.split("", "aé"), re.split("x*", "axb"), re.split("a", "bab", maxsplit=-1)
re.sub("x*", "-", "axé"), re.subn("(a)(b)?", r"\2\1", "aab"), re.sub("a", "b", "aaa", count=2), re.sub("z", "", "a")
re.sub(r"\w+", lambda word: re.sub("a", "A", word[0]), "ab ba"), re.sub("a", lambda _: None, "ba")
re.sub("a", lambda _: 1, "ba")
re.sub("a", r"\9", "b")
re.sub("a", r"\g<x>", "b")
re.sub("a", r"\q", "b")
re.sub("a", None, "a")
re.sub("a", b"x", "ba")
re.match(rb"(\w)\xff", bytearray(b"a\xff")).groups(), re.sub(b"a", rb"[\g<0>]", b"ba"), re.split(b",", memoryview(b"a,b"))
re.match("a", b"a")
re.match(b"a", "a")
re.match("a", None)
re.compile(1)
re.compile(re.compile("a"), re.I)
re.compile("a", re.L)
re.compile("a") is re.compile("a"), re.purge(), re.compile("a") == re.compile("a", re.U), len({re.compile("a"), re.compile(b"a")})
re.compile("a", re.A | re.X | re.I), re.compile(b"(?s)a"), re.compile("a", 1024)
sum(bool(re.match(f"{n}$", "700")) for n in range(800))
failure("a\n("), failure(b"*"), failure("(?<=a+)"), re.error, re.error("x").pos
re.escape("".join(map(chr, range(128))) + "é"), re.escape(b"a.\xff")
re.I, re.M | re.I, 2 | re.S, re.I & re.M, re.I ^ re.X, ~re.I, re.I | 1024, re.RegexFlag(1024), re.NOFLAG
str(re.I), f"{re.I} {re.I:d}", re.I + 1, re.I.name, (re.I | re.M).name, re.S.value, re.I in re.I | re.M, re.S in re.I
list(re.I | re.A), re.RegexFlag, re.RegexFlag.I, re.RegexFlag["DOTALL"], re.RegexFlag(2) is re.I, list(re.RegexFlag)
re.Pattern, re.Match[str], isinstance(m, re.Match)
[token[0] for token in iter(re.compile(r"\d+|\+").scanner("1+22 3").match, None)]
re.Scanner([(r"\d+", lambda _, text: int(text)), (" ", None), ("-", "minus")]).scan("1 - 22?")
""")
