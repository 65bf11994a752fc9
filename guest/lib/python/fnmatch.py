"""Shell-style wildcards. Case matters, as on POSIX."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = ["filter", "fnmatch", "fnmatchcase", "translate"]

_matchers: dict[str | bytes, Callable[[Any], object]] = {}


def _character_class(members: str) -> str:
    negated = members.startswith("!")
    rest = members[negated:]
    listed = ""
    while rest:
        length = 3 if len(rest) > 2 and rest[1] == "-" else 1
        ends, rest = rest[:length:2], rest[length:]
        if ends[0] <= ends[-1]:
            listed += "-".join(["\\" + end if end in "\\-&~|" else end for end in ends])
    if not listed:
        return "." if negated else "(?!)"
    if negated:
        return f"[^{listed}]"
    return f"[\\{listed}]" if listed[0] in "^[" else f"[{listed}]"


def translate(pat: str) -> str:
    between_stars = [""]
    at = 0
    while at < len(pat):
        character = pat[at]
        at += 1
        if character == "*":
            if between_stars[-1] or len(between_stars) == 1:
                between_stars.append("")
        elif character == "[" and (end := pat.find("]", at + 1 + pat.startswith("!", at))) > 0:
            between_stars[-1] += _character_class(pat[at:end])
            at = end + 1
        else:
            between_stars[-1] += "." if character == "?" else re.escape(character)
    pattern, *later = between_stars
    if later:
        # Taking the first match of each middle part for good keeps the search from going exponential.
        pattern += "".join([f"(?>.*?{part})" for part in later[:-1]]) + ".*" + later[-1]
    return rf"(?s:{pattern})\Z"


def _matcher(pattern: str | bytes) -> Callable[[Any], object]:
    if pattern not in _matchers:
        if len(_matchers) > 500:
            _matchers.clear()
        source: Any = (
            translate(pattern) if isinstance(pattern, str) else translate(pattern.decode("latin-1")).encode("latin-1")
        )
        _matchers[pattern] = re.compile(source).match
    return _matchers[pattern]


def _path(path: Any) -> str | bytes:
    if isinstance(path, (str, bytes)):
        return path
    from os import fspath

    name: str | bytes = fspath(path)
    return name


def fnmatchcase(name: str | bytes, pat: str | bytes) -> bool:
    return _matcher(pat)(name) is not None


def fnmatch(name: Any, pat: Any) -> bool:
    return fnmatchcase(_path(name), _path(pat))


def filter[T](names: Iterable[T], pat: Any) -> list[T]:
    matches = _matcher(_path(pat))
    return [name for name in names if matches(name)]
