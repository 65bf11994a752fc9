"""Character sets, `Template` and `Formatter`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = [
    "Formatter",
    "Template",
    "ascii_letters",
    "ascii_lowercase",
    "ascii_uppercase",
    "capwords",
    "digits",
    "hexdigits",
    "octdigits",
    "printable",
    "punctuation",
    "whitespace",
]

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = ascii_lowercase.upper()
ascii_letters = ascii_lowercase + ascii_uppercase
digits = "0123456789"
octdigits = digits[:8]
hexdigits = digits + "abcdefABCDEF"
punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
whitespace = " \t\n\r\v\f"
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s: str, sep: str | None = None) -> str:
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


class _Placeholders:
    """A template class's `pattern`, compiled from its other settings when first needed."""

    def __get__(self, instance: object, owner: Any) -> Any:
        import re

        sign, bare = re.escape(owner.delimiter), owner.idpattern
        choices = [
            f"(?P<escaped>{sign})",
            f"(?P<named>{bare})",
            rf"\{{(?P<braced>{owner.braceidpattern or bare})\}}",
            "(?P<invalid>)",
        ]
        return re.compile(f"{sign}(?:{'|'.join(choices)})", owner.flags | re.VERBOSE)


class Template:
    delimiter = "$"
    idpattern = "(?a:[_a-z][_a-z0-9]*)"
    braceidpattern: str | None = None
    flags = 2  # re.IGNORECASE
    pattern: Any = _Placeholders()

    def __init__(self, template: str) -> None:
        self.template = template

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if isinstance(vars(cls).get("pattern"), str):
            import re

            cls.pattern = re.compile(cls.pattern, cls.flags | re.VERBOSE)

    def _fill(self, mapping: Any, overrides: dict[str, Any], strict: bool) -> str:
        def replacement(match: Any) -> str:
            name = match["named"] or match["braced"]
            if name is not None:
                try:
                    return str(overrides[name] if mapping is None or name in overrides else mapping[name])
                except KeyError:
                    if strict:
                        raise
            elif match["escaped"] is not None:
                return self.delimiter
            elif strict:
                lines = self.template[: match.start("invalid")].splitlines(True) or [" "]
                raise ValueError(f"Invalid placeholder in string: line {len(lines)}, col {len(lines[-1])}")
            return match[0]

        return self.pattern.sub(replacement, self.template)

    def substitute(self, mapping: Any = None, /, **kws: Any) -> str:
        return self._fill(mapping, kws, True)

    def safe_substitute(self, mapping: Any = None, /, **kws: Any) -> str:
        return self._fill(mapping, kws, False)

    def is_valid(self) -> bool:
        return all(match["invalid"] is None for match in self.pattern.finditer(self.template))

    def get_identifiers(self) -> list[str]:
        names = [match["named"] or match["braced"] for match in self.pattern.finditer(self.template)]
        return [name for name in dict.fromkeys(names) if name is not None]


_CONVERSIONS: dict[str, Callable[[object], str]] = {"s": str, "r": repr, "a": ascii}


class Formatter:
    def format(self, format_string: str, /, *args: Any, **kwargs: Any) -> str:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: str, args: Any, kwargs: Any) -> str:
        used: set[int | str] = set()
        automatic = manual = 0

        def numbered(field: str) -> str:
            nonlocal automatic, manual
            if not field:
                if manual:
                    raise ValueError("cannot switch from manual field specification to automatic field numbering")
                automatic += 1
                return str(automatic - 1)
            if field.isdigit():
                if automatic:
                    raise ValueError("cannot switch from manual field specification to automatic field numbering")
                manual += 1
            return field

        def expand(text: str, depth: int) -> str:
            if depth > 2:
                raise ValueError("Max string recursion exceeded")
            result = ""
            for literal, field, spec, conversion in self.parse(text):
                result += literal or ""
                if field is not None:
                    value, key = self.get_field(numbered(field), args, kwargs)
                    used.add(key)
                    result += self.format_field(self.convert_field(value, conversion), expand(spec, depth + 1))
            return result

        formatted = expand(format_string, 0)
        self.check_unused_args(used, args, kwargs)
        return formatted

    def parse(self, format_string: str) -> Iterable[tuple[Any, ...]]:
        return __import__("_string").formatter_parser(format_string)

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> tuple[Any, int | str]:
        key, path = __import__("_string").formatter_field_name_split(field_name)
        value = self.get_value(key, args, kwargs)
        for dotted, step in path:
            value = getattr(value, step) if dotted else value[step]
        return value, key

    def get_value(self, key: int | str, args: Any, kwargs: Any) -> Any:
        return (args if isinstance(key, int) else kwargs)[key]

    def check_unused_args(self, used_args: set[int | str], args: Any, kwargs: Any) -> None:
        pass

    def format_field(self, value: Any, format_spec: str) -> str:
        return format(value, format_spec)

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion is not None and conversion not in _CONVERSIONS:
            raise ValueError(f"Unknown conversion specifier {conversion}")
        return value if conversion is None else _CONVERSIONS[conversion](value)
