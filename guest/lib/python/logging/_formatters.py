"""Turning a record into text."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"

_MESSAGE_ONLY = {"%": "%(message)s", "{": "{message}", "$": "${message}"}
_FIELD_OPENERS = {"%": "%(", "{": "{", "$": "$"}


class Formatter:
    __module__ = "logging"
    converter: Any = staticmethod(time.localtime)
    default_time_format = "%Y-%m-%d %H:%M:%S"
    default_msec_format: str | None = "%s,%03d"

    def __init__(
        self,
        fmt: str | None = None,
        datefmt: str | None = None,
        style: str = "%",
        validate: bool = True,
        *,
        defaults: dict[str, Any] | None = None,
    ) -> None:
        if style not in _MESSAGE_ONLY:
            raise ValueError("Style must be one of: %,{,$")
        self._fmt = fmt or _MESSAGE_ONLY[style]
        if validate and _FIELD_OPENERS[style] not in self._fmt:
            raise ValueError(f"Invalid format '{fmt}' for '%' style" if style == "%" else "invalid format: no fields")
        self.datefmt = datefmt
        self._syntax = style
        self._defaults = defaults

    def usesTime(self) -> bool:
        return "asctime" in self._fmt

    def formatTime(self, record: Any, datefmt: str | None = None) -> str:
        text = time.strftime(datefmt or self.default_time_format, self.converter(record.created))
        return text if datefmt or not self.default_msec_format else self.default_msec_format % (text, record.msecs)

    def formatException(self, ei: Any) -> str:
        from traceback import format_exception

        return "".join(format_exception(*ei)).removesuffix("\n")

    def formatStack(self, stack_info: str) -> str:
        return stack_info

    def formatMessage(self, record: Any) -> str:
        fields = {**self._defaults, **vars(record)} if self._defaults else vars(record)
        try:
            if self._syntax == "$":
                from string import Template

                return Template(self._fmt).substitute(fields)
            return self._fmt % fields if self._syntax == "%" else self._fmt.format_map(fields)
        except KeyError as error:
            raise ValueError(f"Formatting field not found in record: {error}")

    def format(self, record: Any) -> str:
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info:
            record.exc_text = record.exc_text or self.formatException(record.exc_info)
        for appendix in (record.exc_text, record.stack_info and self.formatStack(record.stack_info)):
            if appendix:
                text = text.removesuffix("\n") + "\n" + appendix
        return text
