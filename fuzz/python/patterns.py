"""The input is a byte of options, then a pattern, a subject and a template, with a NUL between each two."""

import re

FLAGS = (re.IGNORECASE, re.MULTILINE, re.DOTALL, re.VERBOSE, re.ASCII)
AS_BYTES = 1 << len(FLAGS)


def describe(found: re.Match | None) -> object:
    return found and ([found.span(group) for group in range(found.re.groups + 1)], found.lastindex)


def check(data: bytes) -> str:
    options = data[0] if data else 0
    parts = (data[1:].split(b"\0") + [b"", b""])[:3]
    if not options & AS_BYTES:
        # U+DD800 to U+DDFFF are refused, as docs/python.md says.
        parts = [part.replace(b"\xf3\x9d", b"").decode(errors="ignore") for part in parts]
    source, subject, template = parts
    subject = subject[:24]
    re.purge()
    try:
        pattern = re.compile(source, sum(flag for bit, flag in enumerate(FLAGS) if options >> bit & 1))
    except (re.error, ValueError, OverflowError, RecursionError):
        return "refused"

    # A search skips places, and must lose nothing by it.
    tried = (pattern.match(subject, at) for at in range(len(subject) + 1))
    assert describe(pattern.search(subject)) == describe(next(filter(None, tried), None)), "search is not match"
    assert pattern.sub(lambda found: found[0], subject) == subject, "matches overlap"

    try:
        replaced = pattern.subn(template, subject)
    except (re.error, IndexError):
        replaced = "refused"
    skipped = options >> 6
    return ascii(
        [
            dict(pattern.groupindex),
            [describe(found) for found in pattern.finditer(subject)],
            describe(pattern.fullmatch(subject, skipped, max(skipped, len(subject) - skipped))),
            pattern.split(subject),
            replaced,
        ]
    )
