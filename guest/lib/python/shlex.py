"""Splitting and quoting words as a POSIX shell does."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

__all__ = ["split", "quote", "join"]


def _escaped(letters: Iterator[str]) -> str:
    for letter in letters:
        return letter
    raise ValueError("No escaped character")


def _quoted(letters: Iterator[str], mark: str, posix: bool) -> str:
    text = ""
    for letter in letters:
        if letter == mark:
            return text
        if posix and mark == '"' and letter == "\\":
            letter = _escaped(letters)
            text += "" if letter in '"\\' else "\\"
        text += letter
    raise ValueError("No closing quotation")


def split(s: str, comments: bool = False, posix: bool = True) -> list[str]:
    if s is None:
        raise ValueError("s argument must not be None")
    words: list[str] = []
    in_word, letters = False, iter(s)
    for letter in letters:
        if comments and letter == "#":
            any(skipped == "\n" for skipped in letters)
            in_word = in_word and not posix
        elif letter in " \t\r\n":
            in_word = False
        elif letter in "'\"" and not posix and not in_word:
            words.append(letter + _quoted(letters, letter, posix) + letter)
        else:
            if not in_word:
                words.append("")
                in_word = True
            if posix and letter in "'\"":
                words[-1] += _quoted(letters, letter, posix)
            else:
                words[-1] += _escaped(letters) if posix and letter == "\\" else letter
    return words


def quote(s: str) -> str:
    if s and s.isascii() and all(letter.isalnum() or letter in "_@%+=:,./-" for letter in s):
        return s
    return "'" + "'\"'\"'".join(s.split("'")) + "'"


def join(split_command: Iterable[str]) -> str:
    return " ".join(map(quote, split_command))
