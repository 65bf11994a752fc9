"""Configuring logging from a dict."""

from __future__ import annotations

import sys

from ._formatters import Formatter
from ._handlers import Filter
from ._loggers import Logger, getLogger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _imported(path: str) -> Any:
    name, *attributes = path.split(".")
    found = __import__(name)
    for attribute in attributes:
        name += "." + attribute
        if not hasattr(found, attribute):
            __import__(name)
        found = getattr(found, attribute) if hasattr(found, attribute) else sys.modules[name]
    return found


def _construct(factory: Any, options: dict[str, Any]) -> Any:
    attributes = options.pop(".", {})
    for name, value in options.items():
        if isinstance(value, str) and value.startswith("ext://"):
            options[name] = _imported(value.removeprefix("ext://"))
    made = (_imported(factory) if isinstance(factory, str) else factory)(**options)
    for name, value in attributes.items():
        setattr(made, name, value)
    return made


class _Setup:
    def __init__(self, config: dict[str, Any]) -> None:
        self._formatters = self._each("formatter", config.get("formatters", {}), self._formatter)
        self._filters = self._each("filter", config.get("filters", {}), self._filter)
        self._handlers = self._each("handler", config.get("handlers", {}), self._handler)
        self._each("logger", config.get("loggers", {}), self._logger)
        if config.get("root"):
            self._each("logger", {"root": config["root"]}, self._logger)

    @staticmethod
    def _each(what: str, section: dict[str, Any], make: Any) -> dict[str, Any]:
        made = {}
        for name, options in section.items():
            try:
                made[name] = make(name, dict(options))
            except Exception as error:
                raise ValueError(f"Unable to configure {what} {name!r}") from error
        return made

    def _formatter(self, name: str, options: dict[str, Any]) -> Any:
        if "format" in options:
            options["fmt"] = options.pop("format")
        return _construct(options.pop("()", None) or options.pop("class", Formatter), options)

    def _filter(self, name: str, options: dict[str, Any]) -> Any:
        return _construct(options.pop("()", Filter), options)

    def _apply(self, target: Any, level: Any, filters: list[Any]) -> None:
        if level is not None:
            target.setLevel(level)
        for test in filters:
            target.addFilter(self._filters[test] if isinstance(test, str) else test)

    def _handler(self, name: str, options: dict[str, Any]) -> Any:
        level, filters, formatter = options.pop("level", None), options.pop("filters", []), options.pop("formatter", "")
        handler = _construct(options.pop("()", None) or options.pop("class"), options)
        handler.name = name
        if formatter:
            handler.setFormatter(self._formatters[formatter])
        self._apply(handler, level, filters)
        return handler

    def _logger(self, name: str, options: dict[str, Any]) -> None:
        logger = getLogger(name)
        logger.handlers = [self._handlers[handler] for handler in options.get("handlers", ())]
        logger.propagate = options.get("propagate", logger.propagate)
        logger.disabled = False
        self._apply(logger, options.get("level"), options.get("filters", []))


def dictConfig(config: dict[str, Any]) -> None:
    if "version" not in config:
        raise ValueError("dictionary doesn't specify a version")
    if config["version"] != 1:
        raise ValueError(f"Unsupported version: {config['version']}")
    if config.get("incremental"):
        raise NotImplementedError("incremental logging configuration is not available here")
    existing = dict(Logger.manager.loggerDict)
    _Setup(config)
    named = config.get("loggers", {})
    for name, logger in existing.items():
        if name in named:
            continue
        if any(name.startswith(parent + ".") for parent in named):
            logger.level, logger.handlers, logger.propagate = 0, [], True
        else:
            logger.disabled = config.get("disable_existing_loggers", True)
