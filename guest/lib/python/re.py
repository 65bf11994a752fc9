"""Regular expressions."""

from __future__ import annotations

from _re import Match, Pattern, compile, escape, findall, finditer, fullmatch, match, purge, search, split, sub, subn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# fmt: off
__all__ = [
    "A", "ASCII", "DOTALL", "I", "IGNORECASE", "L", "LOCALE", "M", "MULTILINE", "Match", "NOFLAG", "Pattern",
    "PatternError", "RegexFlag", "S", "U", "UNICODE", "VERBOSE", "X", "compile", "error", "escape", "findall",
    "finditer", "fullmatch", "match", "purge", "search", "split", "sub", "subn",
]
# fmt: on


class PatternError(Exception):
    def __init__(self, msg: str, pattern: Any = None, pos: int | None = None) -> None:
        self.msg, self.pattern, self.pos = msg, pattern, pos
        self.lineno = self.colno = None
        if pattern is not None and pos is not None:
            text = pattern if isinstance(pattern, str) else str(pattern, "latin-1")
            lines = text[:pos].split("\n")
            self.lineno, self.colno = len(lines), len(lines[-1]) + 1
            msg = f"{msg} at position {pos}" + (f" (line {self.lineno}, column {self.colno})" if "\n" in text else "")
        super().__init__(msg)


error = PatternError

_NAMES = {
    256: "ASCII",
    2: "IGNORECASE",
    4: "LOCALE",
    32: "UNICODE",
    8: "MULTILINE",
    16: "DOTALL",
    64: "VERBOSE",
    128: "DEBUG",
}
_ALL_BITS = 511
_flags: dict[int, RegexFlag] = {}


class _FlagClass(type):
    def __iter__(cls) -> Iterator[RegexFlag]:
        return map(RegexFlag, _NAMES)

    def __len__(cls) -> int:
        return len(_NAMES)

    def __getitem__(cls, name: str) -> RegexFlag:
        return cls.__members__[name]

    def __getattr__(cls, name: str) -> RegexFlag:
        if name not in cls.__members__:
            raise AttributeError(f"type object 'RegexFlag' has no attribute {name!r}")
        return cls.__members__[name]

    def __repr__(cls) -> str:
        return "<flag 'RegexFlag'>"

    @property
    def __members__(cls) -> dict[str, RegexFlag]:
        return {name: flag for name, flag in globals().items() if type(flag) is RegexFlag}


class RegexFlag(int, metaclass=_FlagClass):
    """Acts as an `enum.IntFlag` does, without the cost of importing `enum`."""

    def __new__(cls, value: int) -> RegexFlag:
        if value not in _flags:
            if not isinstance(value, int):
                raise ValueError(f"{value!r} is not a valid RegexFlag")
            if value < 0:
                return cls(value + max(_ALL_BITS + 1, 1 << value.bit_length()))
            _flags[value] = int.__new__(cls, value)
        return _flags[value]

    @property
    def value(self) -> int:
        return int(self)

    @property
    def name(self) -> str | None:
        return "|".join(self._parts("")) or (None if self else "NOFLAG")

    def _parts(self, prefix: str) -> list[str]:
        names = [prefix + _NAMES[flag] for flag in self]
        unnamed = int(self) & ~sum(_NAMES)
        return [*names, hex(unnamed)] if names and unnamed else names

    def __repr__(self) -> str:
        return "|".join(self._parts("re.")) or (f"re.RegexFlag({int(self)})" if self else "re.NOFLAG")

    def __iter__(self) -> Iterator[RegexFlag]:
        return (RegexFlag(bit) for bit in _NAMES if int(self) & bit)

    def __len__(self) -> int:
        return self.bit_count()

    def __contains__(self, other: object) -> bool:
        if not isinstance(other, RegexFlag):
            raise TypeError(f"unsupported operand type(s) for 'in': {type(other).__qualname__!r} and 'RegexFlag'")
        return self & other == other

    def __or__(self, other: int) -> RegexFlag:
        return _as_flag(int.__or__(self, other))

    def __and__(self, other: int) -> RegexFlag:
        return _as_flag(int.__and__(self, other))

    def __xor__(self, other: int) -> RegexFlag:
        return _as_flag(int.__xor__(self, other))

    def __invert__(self) -> RegexFlag:
        return RegexFlag(~int(self))

    __ror__ = __or__
    __rand__ = __and__
    __rxor__ = __xor__


def _as_flag(bits: Any) -> Any:
    return bits if bits is NotImplemented else RegexFlag(bits)


NOFLAG = RegexFlag(0)
ASCII = A = RegexFlag(256)
IGNORECASE = I = RegexFlag(2)  # noqa: E741
LOCALE = L = RegexFlag(4)
UNICODE = U = RegexFlag(32)
MULTILINE = M = RegexFlag(8)
DOTALL = S = RegexFlag(16)
VERBOSE = X = RegexFlag(64)
DEBUG = RegexFlag(128)


class Scanner:
    """Splits text into tokens by the first pattern of a lexicon that matches at each place."""

    def __init__(self, lexicon: Any, flags: int = 0) -> None:
        self.lexicon = lexicon
        self._rules = [(compile(phrase, flags), action) for phrase, action in lexicon]

    def scan(self, string: Any) -> tuple[list[Any], Any]:
        tokens: list[Any] = []
        at = 0
        while True:
            hits = ((found, action) for pattern, action in self._rules if (found := pattern.match(string, at)))
            found, token = next(hits, (None, None))
            if found is None or found.end() == at:
                return tokens, string[at:]
            self.match, at = found, found.end()
            if callable(token):
                token = token(self, found[0])
            if token is not None:
                tokens.append(token)
