"""What can go wrong in an INI file."""

from __future__ import annotations


class Error(Exception):
    __module__ = "configparser"

    def __init__(self, msg: str = "") -> None:
        super().__init__(msg)
        self.message = msg

    def __init_subclass__(cls) -> None:
        if cls.__module__ == __name__:
            cls.__module__ = "configparser"

    def __str__(self) -> str:
        return self.message

    __repr__ = __str__


def _already_exists(what: str, source: str | None, lineno: int | None) -> str:
    if source is None:
        return f"{what[0].upper()}{what[1:]} already exists"
    line = "" if lineno is None else f" [line {lineno:2}]"
    return f"While reading from {source!r}{line}: {what} already exists"


class NoSectionError(Error):
    def __init__(self, section: str) -> None:
        super().__init__(f"No section: {section!r}")
        self.section = section


class NoOptionError(Error):
    def __init__(self, option: str, section: str) -> None:
        super().__init__(f"No option {option!r} in section: {section!r}")
        self.option, self.section = option, section


class DuplicateSectionError(Error):
    def __init__(self, section: str, source: str | None = None, lineno: int | None = None) -> None:
        super().__init__(_already_exists(f"section {section!r}", source, lineno))
        self.section, self.source, self.lineno = section, source, lineno


class DuplicateOptionError(Error):
    def __init__(self, section: str, option: str, source: str | None = None, lineno: int | None = None) -> None:
        super().__init__(_already_exists(f"option {option!r} in section {section!r}", source, lineno))
        self.section, self.option, self.source, self.lineno = section, option, source, lineno


class InterpolationError(Error):
    def __init__(self, option: str, section: str, msg: str) -> None:
        super().__init__(msg)
        self.option, self.section = option, section


class InterpolationSyntaxError(InterpolationError):
    pass


class InterpolationMissingOptionError(InterpolationError):
    def __init__(self, option: str, section: str, rawval: str, reference: str) -> None:
        problem = f"contains an interpolation key {reference!r} which is not a valid option name. Raw value: {rawval!r}"
        super().__init__(option, section, f"Bad value substitution: option {option!r} in section {section!r} {problem}")
        self.reference = reference


class InterpolationDepthError(InterpolationError):
    def __init__(self, option: str, section: str, rawval: str) -> None:
        super().__init__(
            option,
            section,
            f"Recursion limit exceeded in value substitution: option {option!r} in section {section!r} contains an "
            f"interpolation key which cannot be substituted in 10 steps. Raw value: {rawval!r}",
        )


class ParsingError(Error):
    def __init__(self, source: str) -> None:
        super().__init__(f"Source contains parsing errors: {source!r}")
        self.source = source
        self.errors: list[tuple[int, str]] = []

    def append(self, lineno: int, line: str) -> None:
        self.errors.append((lineno, line))
        self.message += f"\n\t[line {lineno:2}]: {line!r}"


class MissingSectionHeaderError(ParsingError):
    def __init__(self, filename: str, lineno: int, line: str) -> None:
        Error.__init__(self, f"File contains no section headers.\nfile: {filename!r}, line: {lineno}\n{line!r}")
        self.source, self.lineno, self.line = filename, lineno, line
