"""Reading and writing INI files."""

from __future__ import annotations

import io
import os
from collections.abc import MutableMapping

from ._errors import (  # noqa: F401
    DuplicateOptionError,
    DuplicateSectionError,
    Error,
    InterpolationDepthError,
    InterpolationError,
    InterpolationMissingOptionError,
    InterpolationSyntaxError,
    MissingSectionHeaderError,
    NoOptionError,
    NoSectionError,
    ParsingError,
)
from ._reader import Syntax
from ._references import MAX_INTERPOLATION_DEPTH, BasicInterpolation, ExtendedInterpolation, Interpolation  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

DEFAULTSECT = "DEFAULT"
_ABSENT: Any = object()


class RawConfigParser(MutableMapping):
    BOOLEAN_STATES = dict.fromkeys(("1", "yes", "true", "on"), True) | dict.fromkeys(("0", "no", "false", "off"), False)
    _usual_interpolation = Interpolation

    def __init__(
        self,
        defaults: Any = None,
        dict_type: Any = dict,
        allow_no_value: bool = False,
        *,
        delimiters: Any = ("=", ":"),
        comment_prefixes: Any = ("#", ";"),
        inline_comment_prefixes: Any = None,
        strict: bool = True,
        empty_lines_in_values: bool = True,
        default_section: str = DEFAULTSECT,
        interpolation: Any = _ABSENT,
        converters: Any = None,
    ) -> None:
        self._syntax = Syntax(
            delimiters, comment_prefixes, inline_comment_prefixes, allow_no_value, empty_lines_in_values
        )
        self._strict, self.default_section, self._new_table = strict, default_section, dict_type
        self._tables = {default_section: dict_type()}
        self._references = self._usual_interpolation() if interpolation is _ABSENT else interpolation or Interpolation()
        for key, value in (defaults or {}).items():
            self.defaults()[self.optionxform(key)] = self._as_stored(value)
        built_in: dict[str, Any] = {"int": int, "float": float, "boolean": self._boolean}
        for name, convert in (built_in | (converters or {})).items():
            if not hasattr(self, "get" + name):
                setattr(self, "get" + name, self._converting(convert))

    def _as_stored(self, value: Any) -> Any:
        return value

    def _converting(self, convert: Callable[[str], Any]) -> Callable[..., Any]:
        def get(section: str, option: str, *, fallback: Any = _ABSENT, **options: Any) -> Any:
            try:
                return convert(self.get(section, option, **options))
            except (NoSectionError, NoOptionError):
                if fallback is _ABSENT:
                    raise
                return fallback

        return get

    def _boolean(self, text: str) -> bool:
        if text.lower() not in self.BOOLEAN_STATES:
            raise ValueError(f"Not a boolean: {text}")
        return self.BOOLEAN_STATES[text.lower()]

    def _table(self, section: str) -> Any:
        if section not in self._tables:
            raise NoSectionError(section)
        return self._tables[section]

    def _scope(self, section: str, extra: Any) -> dict[str, Any]:
        given = {self.optionxform(key): None if value is None else str(value) for key, value in (extra or {}).items()}
        return {**self.defaults(), **self._table(section), **given}

    def optionxform(self, optionstr: str) -> str:
        return optionstr.lower()

    def defaults(self) -> Any:
        return self._tables[self.default_section]

    def sections(self) -> list[str]:
        return list(self._tables)[1:]

    def has_section(self, section: str) -> bool:
        return section in self._tables and section != self.default_section

    def add_section(self, section: str) -> None:
        if section == self.default_section:
            raise ValueError(f"Invalid section name: {section!r}")
        if section in self._tables:
            raise DuplicateSectionError(section)
        self._tables[section] = self._new_table()

    def remove_section(self, section: str) -> bool:
        return self.has_section(section) and self._tables.pop(section) is not None

    def options(self, section: str) -> list[str]:
        if not self.has_section(section):
            raise NoSectionError(section)
        return list({**self._table(section), **self.defaults()})

    def has_option(self, section: str, option: str) -> bool:
        section = section or self.default_section
        return section in self._tables and self.optionxform(option) in self._scope(section, None)

    def remove_option(self, section: str, option: str) -> bool:
        return self._table(section or self.default_section).pop(self.optionxform(option), _ABSENT) is not _ABSENT

    def get(  # type: ignore[override]
        self, section: str, option: str, *, raw: bool = False, vars: Any = None, fallback: Any = _ABSENT
    ) -> Any:
        if fallback is not _ABSENT and section not in self._tables:
            return fallback
        scope, key = self._scope(section, vars), self.optionxform(option)
        if key not in scope:
            if fallback is _ABSENT:
                raise NoOptionError(key, section)
            return fallback
        value = scope[key]
        return value if raw or value is None else self._references.before_get(self, section, key, value, scope)

    def items(self, section: str = _ABSENT, raw: bool = False, vars: Any = None) -> Any:
        if section is _ABSENT:
            return super().items()
        return [(key, self.get(section, key, raw=raw, vars=vars)) for key in self._scope(section, None)]

    def _require_text(self, value: Any) -> None:
        if not isinstance(value, str) and not (value is None and self._syntax.bare_keys):
            raise TypeError("option values must be strings")

    def set(self, section: str, option: str, value: Any = None) -> None:
        stored = self._references.before_set(self, section, option, value) if value else value
        self._table(section or self.default_section)[self.optionxform(option)] = stored

    def read(self, filenames: Any, encoding: str | None = None) -> list[Any]:
        found = []
        names: Any = [filenames] if isinstance(filenames, (str, bytes, os.PathLike)) else filenames
        for name in map(os.fspath, names):
            try:
                file = open(name, encoding=encoding)
            except OSError:
                continue
            with file:
                self.read_file(file, name)
            found.append(name)
        return found

    def read_file(self, f: Iterable[str], source: Any = None) -> None:
        parsed = self._syntax.parse(f, source or getattr(f, "name", "<???>"), self, self._strict)
        for section, options in parsed.items():
            table = self._tables.setdefault(section, self._new_table())
            for key, lines in options.items():
                table[key] = self._references.before_read(
                    self, section, key, "\n".join(lines).rstrip() if lines else None
                )

    def read_string(self, string: str, source: str = "<string>") -> None:
        self.read_file(io.StringIO(string), source)

    def read_dict(self, dictionary: Any, source: str = "<dict>") -> None:
        for section, options in dictionary.items():
            self._tables.setdefault(str(section), self._new_table())
            for key, value in options.items():
                self.set(str(section), str(key), None if value is None else str(value))

    def write(self, fp: Any, space_around_delimiters: bool = True) -> None:
        delimiter = f" {self._syntax.delimiter} " if space_around_delimiters else self._syntax.delimiter
        for section, table in self._tables.items():
            if table or section != self.default_section:
                fp.write(f"[{section}]\n")
                for key, stored in table.items():
                    value = self._references.before_write(self, section, key, stored)
                    line = key if value is None and self._syntax.bare_keys else f"{key}{delimiter}{value}"
                    fp.write(line.replace("\n", "\n\t") + "\n")
                fp.write("\n")

    def __getitem__(self, section: str) -> SectionProxy:
        if section not in self._tables:
            raise KeyError(section)
        return SectionProxy(self, section)

    def __setitem__(self, section: str, options: Any) -> None:
        if not (isinstance(options, SectionProxy) and options.parser is self and options.name == section):
            self._tables[str(section)] = self._new_table()
            self.read_dict({section: options})

    def __delitem__(self, section: str) -> None:
        if section == self.default_section:
            raise ValueError("Cannot remove the default section.")
        del self._tables[section]

    def clear(self) -> None:
        self._tables = {self.default_section: self.defaults()}

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._tables))

    def __len__(self) -> int:
        return len(self._tables)


class ConfigParser(RawConfigParser):
    _usual_interpolation = BasicInterpolation

    def _as_stored(self, value: Any) -> Any:
        return None if value is None else str(value)

    def set(self, section: str, option: str, value: Any = None) -> None:
        self._require_text(value)
        super().set(section, option, value)


class SectionProxy(MutableMapping):
    def __init__(self, parser: RawConfigParser, name: str) -> None:
        self.parser, self.name = parser, name

    def get(self, option: str, fallback: Any = None, **options: Any) -> Any:
        return self.parser.get(self.name, option, fallback=fallback, **options)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("get"):
            return object.__getattribute__(self, name)
        getter = getattr(self.parser, name)
        return lambda option, fallback=None, **options: getter(self.name, option, fallback=fallback, **options)

    def __contains__(self, option: Any) -> bool:
        return self.parser.has_option(self.name, option)

    def __getitem__(self, option: str) -> Any:
        if option not in self:
            raise KeyError(option)
        return self.get(option)

    def __setitem__(self, option: str, value: Any) -> None:
        self.parser._require_text(value)
        self.parser.set(self.name, option, value)

    def __delitem__(self, option: str) -> None:
        if not self.parser.remove_option(self.name, option):
            raise KeyError(option)

    def __iter__(self) -> Iterator[str]:
        return iter({**self.parser._table(self.name), **self.parser.defaults()})

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __repr__(self) -> str:
        return f"<Section: {self.name}>"
