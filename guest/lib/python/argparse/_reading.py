"""One pass over a command line."""

from __future__ import annotations

import re

from ._actions import PARSER, REMAINDER, SUPPRESS, Action, ArgumentError, ArgumentTypeError, title

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MANY = 1 << 30
_COUNTS = {None: (1, 1), "?": (0, 1), "*": (0, _MANY), "+": (1, _MANY), REMAINDER: (0, _MANY), PARSER: (1, _MANY)}
_EXPECTED = {None: "one argument", "+": "at least one argument", 1: "1 argument"}


def _bounds(action: Action) -> tuple[int, int]:
    return _COUNTS.get(action.nargs, (action.nargs, action.nargs))


def _convert(action: Action, word: str) -> Any:
    try:
        return action.type(word) if action.type else word
    except ArgumentTypeError as problem:
        raise ArgumentError(action, str(problem)) from None
    except (TypeError, ValueError):
        raise ArgumentError(
            action, f"invalid {getattr(action.type, '__name__', action.type)} value: {word!r}"
        ) from None


def _choose(action: Action, word: str) -> Any:
    value = _convert(action, word)
    if action.choices is not None and value not in action.choices:
        offered = ", ".join(repr(str(choice)) for choice in action.choices)
        raise ArgumentError(action, f"invalid choice: {str(value)!r} (choose from {offered})")
    return value


class Reading:
    def __init__(self, parser: Any, words: list[str], namespace: Any) -> None:
        self.parser, self.words, self.namespace = parser, words, namespace
        self.flags = {flag: action for action in parser._actions for flag in action.option_strings}
        self.waiting = [action for action in parser._actions if not action.option_strings]
        self.met: list[Action] = []
        self.flags_ended = False

    def _is_flag(self, word: str) -> bool:
        if self.flags_ended or word[:1] != "-" or word == "-":
            return False
        return word.partition("=")[0] in self.flags or not (" " in word or re.fullmatch(r"-\d*\.?\d+", word))

    def _operands_ahead(self) -> int:
        """After `--`, every word is an operand."""
        for place, word in enumerate(self.words):
            if self._is_flag(word):
                if word != "--":
                    return place
                del self.words[place]
                self.flags_ended = True
                break
        return len(self.words)

    def _take(self, count: int) -> list[str]:
        taken, self.words = self.words[:count], self.words[count:]
        return taken

    def _perform(self, action: Action, words: list[str], flag: str | None = None) -> None:
        value: Any
        if action.nargs == PARSER:
            value = [_choose(action, words[0]), *words[1:]]
        elif not words and action.nargs == "?":
            value = action.const if flag else action.default
            value = _convert(action, value) if isinstance(value, str) and value != SUPPRESS else value
        elif not words and action.nargs == "*" and not flag and action.default is not None:
            value = action.default
        else:
            value = [_choose(action, word) for word in words]
            value = value[0] if action.nargs in (None, "?") else value
        if words or flag:
            for group in self.parser._exclusive:
                for other in self.met if action in group.members else ():
                    if other is not action and other in group.members:
                        raise ArgumentError(action, f"not allowed with argument {title(other)}")
            self.met.append(action)
        if value is not SUPPRESS:
            action(self.parser, self.namespace, value, flag)

    def _identify(self, word: str) -> tuple[str, str | None] | None:
        """The flag that a word means, and the value joined to it."""
        name, equals, value = word.partition("=")
        if name not in self.flags:
            if word[:2] in self.flags:
                return word[:2], word[2:]
            matches = [flag for flag in self.flags if flag.startswith(name) and self.parser.allow_abbrev]
            if len(matches) > 1:
                raise ArgumentError(None, f"ambiguous option: {word} could match {', '.join(matches)}")
            if not matches:
                return None
            name = matches[0]
        return name, value if equals else None

    def _read_flag(self) -> None:
        word = self.words.pop(0)
        if (found := self._identify(word)) is None:
            self.parser._unknown.append(word)
            return
        flag, joined = found
        action = self.flags[flag]
        least, most = _bounds(action)
        if joined is None:
            flags_ahead = (place for place, later in enumerate(self.words) if self._is_flag(later))
            words = self._take(most if action.nargs == REMAINDER else min(most, next(flags_ahead, _MANY)))
        elif most:
            words = [joined]
        elif len(flag) == 2 and word[2] not in "=-":
            words, self.words = [], ["-" + joined, *self.words]
        else:
            raise ArgumentError(action, f"ignored explicit argument {joined!r}")
        if len(words) < least:
            raise ArgumentError(action, f"expected {_EXPECTED.get(action.nargs, f'{least} arguments')}")
        self._perform(action, words, flag)

    def _read_operands(self, count: int) -> None:
        """Serves as many positional arguments as the words allow, the earlier ones greedily."""
        served, spare = [], count
        for action in self.waiting:
            if _bounds(action)[0] > spare:
                break
            spare -= _bounds(action)[0]
            served.append(action)
        for action in served:
            least, most = _bounds(action)
            share = min(most, least + spare)
            if action.nargs in (PARSER, REMAINDER):
                share, spare = len(self.words), 0
            elif not count and self.words:
                return
            else:
                spare -= share - least
            count = max(count - share, 0)
            self.waiting.remove(action)
            self._perform(action, self._take(share))
        self.parser._unknown += self._take(count)

    def run(self) -> None:
        while self.words:
            count = self._operands_ahead()
            self._read_operands(count) if count or not self.words else self._read_flag()
        self._read_operands(0)
        unmet = [action for action in self.parser._actions if action not in self.met]
        if missing := [title(action) for action in unmet if action.required]:
            raise ArgumentError(None, f"the following arguments are required: {', '.join(missing)}")
        for action in unmet:
            is_untouched = getattr(self.namespace, action.dest, None) is action.default
            if action.option_strings and isinstance(action.default, str) and is_untouched:
                setattr(self.namespace, action.dest, _convert(action, action.default))
        for group in self.parser._exclusive:
            if group.required and all(action in unmet for action in group.members):
                raise ArgumentError(None, f"one of the arguments {' '.join(map(title, group.members))} is required")
