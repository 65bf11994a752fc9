from re import Match, Pattern, compile, escape, findall, finditer, fullmatch, match, purge, search, split, sub, subn

__all__ = [
    "Match",
    "Pattern",
    "compile",
    "escape",
    "findall",
    "finditer",
    "fullmatch",
    "match",
    "purge",
    "search",
    "split",
    "sub",
    "subn",
]
