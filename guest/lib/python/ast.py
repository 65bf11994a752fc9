"""`literal_eval`. The sandbox has no syntax trees."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["literal_eval"]

_BLANK = r"(?:\s|\\\n|#[^\n]*)*+"
_QUOTED = "|".join(rf"{mark}(?:\\.|[^\\])*?{mark}" for mark in ("'''", '"""', "'", '"'))
_STRING = rf"(?i:u|b?r?|rb)(?>{_QUOTED})"
_REAL = r"(?>0[xXoObB]\w+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?[\d_]+)?)"
_NUMBER = rf"(?:[-+]{_BLANK})?{_REAL}(?:[jJ]|{_BLANK}[-+]{_BLANK}{_REAL}[jJ])?"
_ATOM = rf"(?:{_STRING}{_BLANK})+|{_NUMBER}|True|False|None|\.\.\.|set{_BLANK}\({_BLANK}\)"
# Between two separators stand only opening brackets, one atom and closing brackets: no call, subscript or operator.
_ITEM = re.compile(rf"(?:{_BLANK}[(\[{{])*+{_BLANK}(?>{_ATOM})?(?:{_BLANK}[)\]}}])*+{_BLANK}(?:[,:]|\Z)", re.DOTALL)


def literal_eval(node_or_string: str) -> Any:
    if not isinstance(node_or_string, str):
        raise ValueError(f"malformed node or string: {node_or_string!r}")
    text = node_or_string.lstrip(" \t")
    code, position = compile(text, "<unknown>", "eval"), 0
    while position < len(text):
        item = _ITEM.match(text, position)
        if item is None:
            line = text.count("\n", 0, position) + 1
            raise ValueError(f"malformed node or string on line {line}: {text[position:].strip()[:40]!r} is no literal")
        position = item.end()
    return eval(code, {"__builtins__": {}, "set": set})


def __getattr__(name: str) -> Any:
    raise AttributeError(f"module 'ast' has no attribute {name!r}: only literal_eval is available in this sandbox")
