"""Wrapping, filling and indenting text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["TextWrapper", "dedent", "fill", "indent", "shorten", "wrap"]

_BLANKS = " \t\n\r\v\f"
_TO_SPACES = dict.fromkeys(map(ord, _BLANKS), " ")


def _is_word_character(character: str) -> bool:
    return character.isalnum() or character == "_"


def _hyphenated_parts(word: str) -> list[str]:
    """Split after hyphens between letters, and on both sides of a dash written as `--`."""
    # One symbol for each character: letter, digit, hyphen, punctuation that may end a word, or other.
    shape = "".join(
        [
            "9"
            if one.isdecimal()
            else "a"
            if _is_word_character(one)
            else "-"
            if one == "-"
            else "."
            if one in "!\"'&.,?"
            else " "
            for one in word
        ]
    )
    cuts = [0]
    at = shape.find("-", 1)
    while at > 0:
        end = len(shape) - len(shape[at:].lstrip("-"))
        if end - at > 1:
            if shape[at - 1] in "a9." and shape.startswith(("a", "9"), end):
                cuts += (at, end)
        elif shape.endswith(("aa", "a-a"), 0, at) and shape.startswith(("aa", "a-a"), end):
            cuts.append(end)
        at = shape.find("-", end)
    return [word[start:stop] for start, stop in zip(cuts, [*cuts[1:], len(word)])]


def _ends_sentence(piece: str) -> bool:
    bare = piece[:-1] if piece.endswith(("'", '"')) else piece
    return len(bare) > 1 and bare[-1] in ".!?" and "a" <= bare[-2] <= "z"


class TextWrapper:
    def __init__(
        self,
        width: int = 70,
        initial_indent: str = "",
        subsequent_indent: str = "",
        expand_tabs: bool = True,
        replace_whitespace: bool = True,
        fix_sentence_endings: bool = False,
        break_long_words: bool = True,
        drop_whitespace: bool = True,
        break_on_hyphens: bool = True,
        tabsize: int = 8,
        *,
        max_lines: int | None = None,
        placeholder: str = " [...]",
    ) -> None:
        self.width, self.initial_indent, self.subsequent_indent = width, initial_indent, subsequent_indent
        self.expand_tabs, self.tabsize, self.replace_whitespace = expand_tabs, tabsize, replace_whitespace
        self.fix_sentence_endings, self.drop_whitespace = fix_sentence_endings, drop_whitespace
        self.break_long_words, self.break_on_hyphens = break_long_words, break_on_hyphens
        self.max_lines, self.placeholder = max_lines, placeholder

    def _pieces(self, text: str) -> list[str]:
        """Runs of blanks, and the stretches of text between the places where a line may end."""
        if self.expand_tabs:
            text = text.expandtabs(self.tabsize)
        spaced = text.translate(_TO_SPACES)
        if self.replace_whitespace:
            text = spaced
        pieces = []
        position = previous_end = 0
        for word in spaced.split(" "):
            if word:
                if position > previous_end:
                    pieces.append(text[previous_end:position])
                pieces += _hyphenated_parts(word) if self.break_on_hyphens and "-" in word else (word,)
                previous_end = position + len(word)
            position += len(word) + 1
        if previous_end < len(text):
            pieces.append(text[previous_end:])
        for at in range(1, len(pieces)) if self.fix_sentence_endings else ():
            if pieces[at] == " " and _ends_sentence(pieces[at - 1]):
                pieces[at] = "  "
        return pieces

    def _take_line(self, pending: list[str], room: int) -> list[str]:
        """Take from the end of `pending` what fits, breaking a word too long for any line."""
        line = []
        free = room
        while pending and len(pending[-1]) <= free:
            free -= len(pending[-1])
            line.append(pending.pop())
        if pending and len(pending[-1]) > room:
            word = pending[-1]
            cut = free if room > 0 else 1
            if self.break_long_words and cut:
                hyphen = word.rfind("-", 0, cut) if self.break_on_hyphens and len(word) > cut else -1
                if hyphen > 0 and word[:hyphen].strip("-"):
                    cut = hyphen + 1
                line.append(word[:cut])
                pending[-1] = word[cut:]
            elif not self.break_long_words and not line:
                line.append(pending.pop())
        if self.drop_whitespace and line and not line[-1].strip():
            line.pop()
        return line

    def _truncate(self, lines: list[str], line: list[str], margin: str) -> list[str]:
        for count in range(len(line), 0, -1):
            ending = margin + "".join(line[:count]) + self.placeholder
            if line[count - 1].strip() and len(ending) <= self.width:
                return [*lines, ending]
        if lines and len(ending := lines[-1].rstrip() + self.placeholder) <= self.width:
            return [*lines[:-1], ending]
        return [*lines, margin + self.placeholder.lstrip()]

    def wrap(self, text: str) -> list[str]:
        pending = self._pieces(text)[::-1]
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        if self.max_lines is not None:
            last_margin = self.subsequent_indent if self.max_lines > 1 else self.initial_indent
            if len(last_margin + self.placeholder.lstrip()) > self.width:
                raise ValueError("placeholder too large for max width")
        lines: list[str] = []
        while pending:
            if lines and self.drop_whitespace and not pending[-1].strip():
                pending.pop()
            margin = self.subsequent_indent if lines else self.initial_indent
            line = self._take_line(pending, self.width - len(margin))
            if pending and not pending[-1]:
                pending.pop()
            if not line:
                continue
            whole = margin + "".join(line)
            if self.max_lines is not None and len(lines) + 1 >= self.max_lines:
                finished = not pending or self.drop_whitespace and len(pending) == 1 and not pending[0].strip()
                if not finished or len(whole) > self.width:
                    return self._truncate(lines, line, margin)
            lines.append(whole)
        return lines

    def fill(self, text: str) -> str:
        return "\n".join(self.wrap(text))


def wrap(text: str, width: int = 70, **kwargs: Any) -> list[str]:
    return TextWrapper(width, **kwargs).wrap(text)


def fill(text: str, width: int = 70, **kwargs: Any) -> str:
    return TextWrapper(width, **kwargs).fill(text)


def shorten(text: str, width: int, **kwargs: Any) -> str:
    return fill(" ".join(text.split()), width, max_lines=1, **kwargs)


def dedent(text: str) -> str:
    lines = [line if line.strip(" \t") else "" for line in text.split("\n")]
    margins = {line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line} or {""}
    shared = min(margins)
    while not max(margins).startswith(shared):
        shared = shared[:-1]
    return "\n".join([line[len(shared) :] for line in lines])


def indent(text: str, prefix: str, predicate: Callable[[str], object] | None = None) -> str:
    wanted = predicate or str.strip
    return "".join([prefix + line if wanted(line) else line for line in text.splitlines(True)])
