import difflib


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


old = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n\tnine lives\nten\n".splitlines(keepends=True)
new = "zero\none\ntree\nfour\nfive\nsix\nseven\neight\n\tnine hives\n".splitlines(keepends=True)
print(
    "".join(difflib.unified_diff(old, new, "a", "b", "then", n=1)),
    "".join(difflib.context_diff(old, new, "a", "b")),
    sep="",
)
delta = list(difflib.ndiff(old, new))
print(
    "".join(delta),
    list(difflib.restore(delta, 2)) == new,
    list(difflib.unified_diff(old, old)),
    list(difflib.unified_diff([], ["x"])),
)
matcher = difflib.SequenceMatcher(lambda c: c == " ", "private Thread current;", "private volatile Thread currant;")
print(
    matcher.ratio(),
    matcher.quick_ratio(),
    matcher.real_quick_ratio(),
    matcher.get_matching_blocks(),
    matcher.get_opcodes(),
)
print(
    difflib.get_close_matches("appel", ["ape", "apple", "peach", "puppy"]),
    difflib.SequenceMatcher(None, "ab" * 150, "ba" * 150).ratio(),
)
print(list(difflib.diff_bytes(difflib.unified_diff, [b"\xff"], [b"a"])))
attempt(
    lambda: difflib.get_close_matches("a", [], n=0),
    lambda: list(difflib.unified_diff([1], [2])),
    lambda: list(difflib.unified_diff("a", "b")),
)
