"""TOML's tokens: keys, strings, numbers and dates."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_ESCAPES = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", '"': '"', "\\": "\\"}
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f"
_DIGITS = r"[0-9](?:_?[0-9])*"
_INTEGER = r"0x[0-9a-fA-F](?:_?[0-9a-fA-F])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*"
_NUMBER = rf"{_INTEGER}|[+-]?(?:(inf|nan)|(?:0|(?=[1-9]){_DIGITS})(\.{_DIGITS})?([eE][+-]?{_DIGITS})?)"
_HOURS_MINUTES = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]"
_TIME = rf"{_HOURS_MINUTES}:[0-5][0-9](?:\.[0-9]+)?"
_DATE = r"[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])"
_MOMENT = rf"{_DATE}(?:[Tt ]{_TIME}(?:[Zz]|[+-]{_HOURS_MINUTES})?)?|{_TIME}"


class TOMLDecodeError(ValueError):
    __module__ = "tomllib"


class Scanner:
    def __init__(self, text: str, parse_float: Callable[[str], Any]) -> None:
        self.text = text
        self.at = 0
        self.parse_float = parse_float

    def error(self, message: str, at: int | None = None) -> TOMLDecodeError:
        at = self.at if at is None else at
        if at >= len(self.text):
            return TOMLDecodeError(f"{message} (at end of document)")
        line, column = self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at)
        return TOMLDecodeError(f"{message} (at line {line}, column {column})")

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def accept(self, token: str) -> bool:
        if not self.text.startswith(token, self.at):
            return False
        self.at += len(token)
        return True

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def run(self, pattern: str) -> str:
        found = self.take(pattern)
        return found[0] if found else ""

    def skip(self, characters: str = " \t") -> None:
        text, at = self.text, self.at
        while at < len(text) and text[at] in characters:
            at += 1
        self.at = at

    def skip_comment(self) -> None:
        if self.accept("#"):
            self.take(rf"[^\n{_CONTROLS}]*")
            if self.peek() not in "\n":
                raise self.error(f"Found invalid character {self.peek()!r}")

    def key(self) -> tuple[str, ...]:
        parts = []
        while True:
            self.skip()
            if self.accept('"'):
                parts.append(self.basic_string('"'))
            elif self.accept("'"):
                parts.append(self.literal_string("'"))
            elif bare := self.run(r"[A-Za-z0-9_-]+"):
                parts.append(bare)
            else:
                raise self.error("Invalid initial character for a key part")
            self.skip()
            if not self.accept("."):
                return tuple(parts)

    def _extra_quotes(self, quotes: str) -> str:
        """A long string may end in one or two of its own quotes."""
        return self.run(quotes[0] + "{1,2}") if len(quotes) == 3 else ""

    def literal_string(self, quotes: str) -> str:
        start, end = self.at, self.text.find(quotes, self.at)
        if end < 0:
            raise self.error(f"Expected {quotes!r}", len(self.text))
        illegal = re.compile(f"[{_CONTROLS}]" if len(quotes) == 3 else rf"[\n{_CONTROLS}]").search(
            self.text, start, end
        )
        if illegal:
            raise self.error(f"Found invalid character {illegal[0]!r}", illegal.start())
        self.at = end + len(quotes)
        return self.text[start:end] + self._extra_quotes(quotes)

    def basic_string(self, quotes: str) -> str:
        long = len(quotes) == 3
        pieces = []
        while True:
            pieces.append(self.run(rf'[^"\\{_CONTROLS}]+' if long else rf'[^"\\\n{_CONTROLS}]+'))
            if self.accept(quotes):
                return "".join(pieces) + self._extra_quotes(quotes)
            if self.accept('"'):
                pieces.append('"')
            elif self.accept("\\"):
                pieces.append(self._escape(long))
            else:
                raise self.error(f"Illegal character {self.peek()!r}" if self.peek() else "Unterminated string")

    def _escape(self, long: bool) -> str:
        code = self.peek()
        if long and code in (" ", "\t", "\n"):
            self.skip()
            if self.peek() not in "\n":
                raise self.error("Unescaped '\\' in a string")
            self.skip(" \t\n")
            return ""
        self.at += 1
        if code in _ESCAPES:
            return _ESCAPES[code]
        if code not in ("u", "U"):
            raise self.error("Unescaped '\\' in a string")
        digits = self.run("[0-9a-fA-F]{4}" if code == "u" else "[0-9a-fA-F]{8}")
        if not digits:
            raise self.error("Invalid hex value")
        point = int(digits, 16)
        if point > 0x10FFFF or 0xD800 <= point <= 0xDFFF:
            raise self.error("Escaped character is not a Unicode scalar value")
        return chr(point)

    def scalar(self) -> Any:
        quote = self.peek()
        if quote in ('"', "'"):
            read = self.basic_string if quote == '"' else self.literal_string
            if self.accept(quote * 3):
                self.accept("\n")
                return read(quote * 3)
            self.at += 1
            return read(quote)
        if self.accept("true") or self.accept("false"):
            return quote == "t"
        start = self.at
        could_be_moment = self.text.startswith(":", start + 2) or self.text.startswith("-", start + 4)
        if could_be_moment and (moment := self.run(_MOMENT)):
            from datetime import date, datetime, time

            kind = time if moment[2] == ":" else date if len(moment) == 10 else datetime
            try:
                return kind.fromisoformat(moment.upper())
            except ValueError as error:
                raise self.error("Invalid date or datetime", start) from error
        number = self.take(_NUMBER)
        if number is None:
            raise self.error("Invalid value")
        if not any(number.groups()):
            return int(number[0], 0)
        value = self.parse_float(number[0])
        if isinstance(value, (dict, list)):
            raise ValueError("parse_float must not return dicts or lists")
        return value
