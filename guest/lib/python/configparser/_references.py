"""Values that refer to other values."""

from __future__ import annotations

import re

from . import _errors as errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_INTERPOLATION_DEPTH = 10


class Interpolation:
    def before_get(self, parser: Any, section: str, option: str, value: Any, defaults: Any) -> Any:
        return value

    def before_set(self, parser: Any, section: str, option: str, value: Any) -> Any:
        return value

    before_read = before_write = before_set


class _Substituting(Interpolation):
    _SIGN: str
    _OPENER: str
    # Matches at every sign. Group 1 is a doubled sign, and group 2 a name.
    _PATTERN: str

    def _follow(self, parser: Any, section: str, name: str, scope: Any) -> tuple[str, Any, Any]:
        """The section that a name leads to, what is visible there, and the value."""
        return section, scope, scope[parser.optionxform(name)]

    def before_get(self, parser: Any, section: str, option: str, value: Any, defaults: Any) -> Any:
        def expand(text: str, home: str, scope: Any, depth: int) -> str:
            def replace(match: re.Match[str]) -> str:
                if depth > MAX_INTERPOLATION_DEPTH:
                    raise errors.InterpolationDepthError(option, section, value)
                if match[1]:
                    return match[1]
                if not match[2]:
                    rest, sign = text[match.start() :], self._SIGN
                    problem = f"'{sign}' must be followed by '{sign}' or '{self._OPENER}', found: {rest!r}"
                    if rest[1:2] == self._OPENER:
                        problem = f"bad interpolation variable reference {rest!r}"
                    raise errors.InterpolationSyntaxError(option, section, problem)
                try:
                    target, visible, found = self._follow(parser, home, match[2], scope)
                except (KeyError, errors.NoSectionError):
                    raise errors.InterpolationMissingOptionError(option, section, value, match[2]) from None
                return expand(found or "", target, visible, depth + 1)

            return re.sub(self._PATTERN, replace, text)

        return expand(value, section, defaults, 1)

    def before_set(self, parser: Any, section: str, option: str, value: Any) -> Any:
        rest = re.sub(self._PATTERN, lambda match: "" if match.lastindex else match[0], value)
        if self._SIGN in rest:
            raise ValueError(f"invalid interpolation syntax in {value!r} at position {rest.find(self._SIGN)}")
        return value


class BasicInterpolation(_Substituting):
    _SIGN, _OPENER, _PATTERN = "%", "(", r"%(?:(%)|\(([^)]+)\)s)?"


class ExtendedInterpolation(_Substituting):
    _SIGN, _OPENER, _PATTERN = "$", "{", r"\$(?:(\$)|\{([^}]+)\})?"

    def _follow(self, parser: Any, section: str, name: str, scope: Any) -> tuple[str, Any, Any]:
        if ":" in name:
            section, name = name.split(":", 1)
            scope = dict(parser.items(section, raw=True))
        return super()._follow(parser, section, name, scope)
