import string
from string import Formatter, Template


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(
    repr(string.printable),
    string.hexdigits,
    string.octdigits,
    string.capwords("  two  WORDS "),
    string.capwords("a-b", "-"),
)
note = Template("$who owes ${amount}k, $$5 or $Who")
print(
    note.substitute({"who": "a", "Who": 1}, amount=2, who="b"),
    note.safe_substitute(who=1),
    note.get_identifiers(),
    note.is_valid(),
)
fails(note.substitute, who=1)
fails(Template("a\nb $ c").substitute)
print(Template("$ $é").safe_substitute(), Template("$").is_valid())


class Percent(Template):
    delimiter = "%"
    idpattern = r"[a-z.]+"


print(Percent("%a.b %% $c").substitute({"a.b": 1}))


class Lenient(Formatter):
    def get_value(self, key, args, kwargs):
        return kwargs.get(key, "?") if isinstance(key, str) else args[key]


print(
    Lenient().format("{!r:>{}} {missing} {n.real} {d[k]}", "a", 5, n=2, d={"k": 3}), list(Formatter().parse("a{0:x}b"))
)
fails(Formatter().format, "{} {0}", 1)
fails(Formatter().format, "{0} {}", 1)
fails(Formatter().format, "{!x}", 1)
