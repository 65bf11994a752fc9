import textwrap

state = 11


def pick(options):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return options[(state >> 12) % len(options)]


PARTS = [
    "a",
    "to",
    "word",
    "End.",
    "extraordinarily",
    "é",
    "42",
    "-",
    "-",
    "--",
    ",",
    "(",
    " ",
    " ",
    " ",
    " ",
    "  ",
    "\n",
    "\t",
    "\xa0",
]
SWITCHES = (
    "expand_tabs replace_whitespace fix_sentence_endings break_long_words drop_whitespace break_on_hyphens".split()
)
for _ in range(120):
    text = "".join(pick(PARTS) for _ in range(pick(range(20))))
    options = {pick(SWITCHES): pick([False, True]) for _ in range(2)}
    print(
        textwrap.wrap(
            text,
            pick(range(8, 24)),
            initial_indent=pick(["", "* "]),
            subsequent_indent=pick(["", " "]),
            max_lines=pick([None, None, 1, 2]),
            **options,
        )
    )
    print([textwrap.shorten(text, 15, placeholder="..."), textwrap.dedent(" " + text), textwrap.indent(text, ">")])
print(textwrap.dedent("    a\n      b\n   \n    c"), textwrap.fill("a well-known state-of-the-art idea--really", 12))
for width in (0, 3):
    try:
        textwrap.shorten("some words", width)
    except ValueError as error:
        print(error)
