"""Usage lines and help pages."""

from __future__ import annotations

import shutil
import textwrap

from ._actions import SUPPRESS, Action, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHAPES = {None: "{0}", "?": "[{0}]", "*": "[{0} ...]", "+": "{0} [{1} ...]", "...": "...", "A...": "{0} ..."}


def _placeholders(action: Action) -> tuple[str, ...]:
    plain = action.dest.upper() if action.option_strings else action.dest
    name = action.metavar or (plain if action.choices is None else listed(action.choices))
    return name if isinstance(name, tuple) else (name,) * (action.nargs if isinstance(action.nargs, int) else 2)


def _operands(action: Action) -> str:
    names = _placeholders(action)
    return " ".join(names) if isinstance(action.nargs, int) else _SHAPES[action.nargs].format(*names)


def _label(action: Action) -> str:
    if not action.option_strings:
        return _placeholders(action)[0]
    return f"{', '.join(action.option_strings)} {_operands(action)}".rstrip()


def _spelling(action: Action) -> str:
    return f"{action.format_usage()} {_operands(action)}".rstrip() if action.option_strings else _operands(action)


def _usage_words(actions: list[Action], exclusive: list[Any]) -> list[str]:
    words = [f"[{_spelling(one)}]" if one.option_strings and not one.required else _spelling(one) for one in actions]
    for group in exclusive:
        places = [place for place, action in enumerate(actions) if action in group.members]
        if places and places[-1] - places[0] == len(places) - 1 and (len(places) > 1 or group.required):
            opener, closer = "[]" if not group.required else "()" if len(places) > 1 else ("", "")
            for place in places:
                ending = closer if place == places[-1] else " |"
                words[place] = opener * (place == places[0]) + _spelling(actions[place]) + ending
    return words


class HelpFormatter:
    __module__ = "argparse"
    _keeps_descriptions = _keeps_help = _shows_defaults = False

    def __init__(self, prog: str, *, max_help_position: int = 24, width: int | None = None) -> None:
        self._prog, self._width = prog, width or shutil.get_terminal_size().columns - 2
        self._furthest_column = min(max_help_position, max(self._width - 20, 4))

    def _flow(self, lead: str, words: list[str], margin: int) -> list[str]:
        lines = [lead] if lead else []
        for word in words:
            if lines and len(lines[-1]) + 1 + len(word) <= self._width:
                lines[-1] += " " + word
            else:
                lines.append(" " * margin + word)
        return lines

    def usage(self, parser: Any) -> str:
        if parser.usage is not None:
            return "" if parser.usage == SUPPRESS else f"usage: {parser.usage % {'prog': self._prog}}\n"
        shown = [action for action in parser._actions if action.help != SUPPRESS]
        flags = _usage_words([action for action in shown if action.option_strings], parser._exclusive)
        operands = _usage_words([action for action in shown if not action.option_strings], parser._exclusive)
        lead = f"usage: {self._prog}"
        lines = [" ".join([lead, *flags, *operands])]
        if len(lines[0]) > self._width:
            margin = len(lead) + 1
            lines = self._flow(lead, flags or operands, margin) + self._flow("", operands if flags else [], margin)
        return "\n".join(lines) + "\n"

    def _paragraph(self, text: str | None, margin: str = "") -> str:
        if not text:
            return ""
        text = text.replace("%(prog)s", self._prog)
        lines = text.splitlines()
        if not self._keeps_descriptions:
            lines = textwrap.wrap(" ".join(text.split()), self._width - 2 * len(margin))
        return "\n".join(margin + line for line in lines).strip("\n") + "\n"

    def _entry(self, label: str, action: Action, column: int) -> str:
        text = action.help
        if not text:
            return label + "\n"
        can_default = action.default != SUPPRESS and (action.option_strings or action.nargs in ("?", "*"))
        if self._shows_defaults and can_default and not action.required and "%(default)" not in text:
            text += " (default: %(default)s)"
        facts = {key: getattr(value, "__name__", value) for key, value in vars(action).items()}
        text %= facts | {"prog": self._prog, "choices": ", ".join(map(str, action.choices or ()))}
        room = max(self._width - column, 11)
        lines = text.splitlines() if self._keeps_help else textwrap.wrap(" ".join(text.split()), room)
        margin = "\n" + " " * column
        return (label.ljust(column) if len(label) + 2 <= column else label + margin) + margin.join(lines) + "\n"

    def page(self, parser: Any) -> str:
        rows: dict[Any, list[tuple[str, Action]]] = {group: [] for group in parser._groups}
        for group, entries in rows.items():
            for action in group.members:
                if action.help != SUPPRESS:
                    entries.append(("  " + _label(action), action))
                    entries += [("    " + inner.dest, inner) for inner in getattr(action, "summaries", ())]
        widest = max((len(label) for entries in rows.values() for label, _ in entries), default=0)
        column = min(widest + 2, self._furthest_column)
        blocks = [self.usage(parser), self._paragraph(parser.description)]
        for group, entries in rows.items():
            parts = [self._paragraph(group.description, "  "), "".join(self._entry(*row, column) for row in entries)]
            if any(parts):
                blocks.append((f"{group.title}:\n" if group.title else "") + "\n".join(filter(None, parts)))
        return "\n".join(filter(None, [*blocks, self._paragraph(parser.epilog)]))


class RawDescriptionHelpFormatter(HelpFormatter):
    _keeps_descriptions = True


class RawTextHelpFormatter(RawDescriptionHelpFormatter):
    _keeps_help = True


class ArgumentDefaultsHelpFormatter(HelpFormatter):
    _shows_defaults = True
