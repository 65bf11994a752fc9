"""The syntax of an INI file."""

from __future__ import annotations

import re

from . import _errors as errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def _any_of(texts: Iterable[str] | None) -> str:
    return "|".join(map(re.escape, texts or ())) or "(?!)"


class Syntax:
    def __init__(self, delimiters: Any, comments: Any, inline_comments: Any, bare_keys: bool, gaps: bool) -> None:
        self.delimiter, self.bare_keys, self._gaps = delimiters[0], bare_keys, gaps
        self._delimiters = re.compile(_any_of(delimiters))
        self._comment = re.compile(rf"^(?:{_any_of(comments)})|(?<!\S)(?:{_any_of(inline_comments)})")

    def parse(self, lines: Iterable[str], source: str, parser: Any, strict: bool) -> dict[str, dict[str, Any]]:
        """For each option of each section, the lines of its value; none for a bare key."""
        sections: dict[str, dict[str, list[str]]] = {}
        section, value_indent = "", 0
        value: list[str] | None = None
        failure = errors.ParsingError(source)
        for number, line in enumerate(lines, 1):
            text, *comment = self._comment.split(line.strip(), 1)
            text, indent = text.rstrip(), len(line) - len(line.lstrip())
            if not text:
                if not self._gaps:
                    value = None
                elif value and not comment:
                    value.append("")
                continue
            if value is not None and indent > value_indent:
                value.append(text) if value else failure.append(number, line)
                continue
            value_indent = indent
            if text[0] == "[" and text.rfind("]") > 1:
                section, value = text[1 : text.rfind("]")], None
                if strict and section in sections and section != parser.default_section:
                    raise errors.DuplicateSectionError(section, source, number)
                sections.setdefault(section, {})
                continue
            if not section:
                raise errors.MissingSectionHeaderError(source, number, line)
            key, *rest = map(str.strip, self._delimiters.split(text, 1))
            if not key or not (rest or self.bare_keys):
                failure.append(number, line)
                continue
            key = parser.optionxform(key)
            if strict and key in sections[section]:
                raise errors.DuplicateOptionError(section, key, source, number)
            value = sections[section][key] = rest
        if failure.errors:
            raise failure
        return sections
