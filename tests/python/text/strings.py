def show(sources):
    for source in sources.strip().splitlines():
        try:
            print(source, "->", ascii(eval(source)))
        except Exception as error:
            print(source, "raised", type(error).__name__, ascii(str(error)))



class Name(str):
    pass


class Blank(dict):
    def __missing__(self, key):
        return f"<{key}>"


class Seven:
    def __index__(self):
        return 7


show(r"""
str(), str(1.5), str(b"a"), str(b"\xc3\xa9", "utf8"), str(object=b"a", errors="strict"), str(encoding="ascii")
str("a", "utf8")
str(1, "utf8")
str(b"a", 1)
Name("a"), type(Name(1)), type(Name("a").lower()), type(Name("a")[:]), type(str(Name("a"))), type(Name("a").strip())
Name("a") == "a", {Name("a"): 1}["a"], Name("a") + Name("b"), "a" in Name("ba"), "-".join([Name("a"), "b"])
type(Name("a").replace("x", "y")), type(Name("a") * 1), type("".join([Name("a")])), type(format(Name("a")))
"a" + 1
"a" * 1.5
2 * "ab", "ab" * Seven(), "a" * -1, "a" * True
1 in "a"
"a" < 1
"a".__eq__(1), "a".__rmod__(1), "a".__getnewargs__()
"abc"[3]
str("abc")["a"]
"abc"[10**30]
"abcdefgh"[Seven()], "héllo"[1], "héllo"[::-1], list("a😀"), list(reversed("a😀"))
type(iter("a")).__name__, type(iter("é")).__name__, iter("abc").__length_hint__()
sorted(["\ue000", "\ud800", "z", "😀"])
"a".find(1)
"a".find("a", "b")
"a".find()
"a".count(None)
"a".startswith(1)
"a".startswith(("b", 1))
"a".endswith(["a"])
"a".split(1)
"a b".split(maxsplit=0), "a,b".rsplit(sep=",")
"a".split(",", "1")
"a".strip(1)
"a".lower(1)
"a".partition(1)
"a".replace(1, "a")
"a".replace("a", 1)
"aaa".replace("a", "b", count=2)
"a".removeprefix(1)
"a".center(3, 1)
"a".center("3")
"a".zfill(1.0)
"a\tb".expandtabs(tabsize=2), "a\nb".splitlines(keepends=True)
",".join(1)
",".join(["a", 1])
",".join(letter for letter in "abc"), ",".join("abc"), ",".join({"k": 1})
"abc".translate({97: "xy", 98: None, 99: 100}), "abc".translate(str.maketrans("ab", "é1", "c")), "\0a".translate(["z"])
"a".translate({97: 1.5})
"a".translate({97: -1})
"ab".translate(Blank({97: "x"}))
str.maketrans({"a": "b", 1: None})
str.maketrans("ab", "c")
str.maketrans({"ab": 1})
str.maketrans({1.5: 1})
str.maketrans("a")
str.maketrans(1, "a")
str.maketrans("a", 1)
"{a}{b}".format_map(Blank(a=1))
"{}".format_map({})
"{} {}".format(1)
"{0} {}".format(1)
"{} {0}".format(1)
"{x}".format()
"{:{}{}}|{!r:>5}|{!a}".format(1, ">", 4, "a", "é")
"{:{:{}}}".format(1, 2, 3)
"{:>5}".format(None)
"{:>5}".format([1])
format(True), format(True, ">5"), format(1.5, ""), format(Name("a"), "*^5"), (255).__format__("#x")
format(10**400, "f")
format(1, 1)
"a".__format__(1)
"%c%c%c" % (65, "é", Seven()), "%x %d %f" % (Seven(), Seven(), Seven()), "%(a)s%%" % Blank()
"%c" % "ab"
"%d" % float("nan")
"%*d" % ("a", 1)
"%s" % (), 1
"a".encode(1)
"a".encode("nope")
"é".encode("ascii", "nope")
""")
