from ast import literal_eval


for text in [
    " {'a': [1, -2.5e3, (None,), {True}], \"b\": b'\\x00' b'z', 3: set(), 4: ()} # note", "1_0, 0xff, -1+2j, ...", "r'\\'' '''a'\n'''",
    "[\n1,\n]\n", "'a, b: c'", "x", "1+1", "f(1)", "f''", "[1][0]", "'a'.upper()", "()()", "[x for x in ()]", "'a' * 2", "--1", "None()",
    "lambda: 1", "1 if 1 else 2", "[*()]", "set([1])", "1 .real", "Truest", "'a' if 'b' else 'c'", "'''a''' + '''b'''", "[1", "", "a b", 5,
]:
    try:
        print(repr(literal_eval(text)))
    except (ValueError, SyntaxError) as error:
        print(repr(text), type(error).__name__)
