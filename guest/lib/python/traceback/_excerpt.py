"""The source lines of one traceback entry, with the failing expression underlined."""

from __future__ import annotations


def _width(character: str) -> int:
    if character.isascii():
        return 1
    from unicodedata import east_asian_width

    return 2 if east_asian_width(character) in "WF" else 1


def _underline(line: str, offset: int, span: range, focus: range) -> str:
    """`offset` is where `line` starts in the text that `span` and `focus` index."""
    indentation = len(line) - len(line.lstrip())
    marks = ""
    for column, character in enumerate(line):
        position = offset + column
        if position >= span.stop:
            break
        if column < indentation or position < span.start:
            marks += " " * _width(character)
        else:
            marks += ("^" if position in focus or not focus else "~") * _width(character)
    return marks


def render(text: str, start: int, end: int, focus_start: int, focus_end: int, plain: bool) -> str:
    raw = text.removesuffix("\n").split("\n")
    focus = range(focus_start, focus_end)
    underlined = not plain and bool(focus or text[:start].strip() or text[end:].strip())
    margin = min([len(line) - len(line.lstrip()) for line in raw if line.strip()], default=0)

    # A long expression shows only its ends and the lines around its focus.
    wanted = {0, len(raw) - 1}
    for position in (focus_start, focus_end - 1) if focus else ():
        row = text.count("\n", 0, position)
        wanted.update((row - 1, row, row + 1))

    shown = []
    offset = skipped = 0
    for row, whole in enumerate(raw):
        if row in wanted or {row - 1, row + 1} <= wanted:
            if skipped:
                shown.append(f"...<{skipped} lines>...")
                skipped = 0
            line = whole[margin:].rstrip()
            shown.append(line)
            if underlined:
                shown.append(_underline(line, offset + margin, range(start, end), focus))
        else:
            skipped += 1
        offset += len(whole) + 1
    return "".join([f"    {line}\n" for line in shown])
