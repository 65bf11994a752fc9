"""Logging to streams and files."""

from __future__ import annotations

from ._formatters import BASIC_FORMAT, Formatter
from ._handlers import (
    FileHandler,
    Filter,
    Filterer,
    Handler,
    NullHandler,
    StreamHandler,
    getHandlerByName,
    getHandlerNames,
    last_resort,
    shutdown,
)
from ._loggers import Logger, LoggerAdapter, RootLogger, disable, getLogger, getLoggerClass, root, setLoggerClass
from ._records import (
    CRITICAL,
    DEBUG,
    ERROR,
    FATAL,
    INFO,
    NOTSET,
    WARN,
    WARNING,
    LogRecord,
    addLevelName,
    getLevelName,
    getLevelNamesMapping,
    getLogRecordFactory,
    makeLogRecord,
    setLogRecordFactory,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "BASIC_FORMAT",
    "CRITICAL",
    "DEBUG",
    "ERROR",
    "FATAL",
    "INFO",
    "NOTSET",
    "WARN",
    "WARNING",
    "FileHandler",
    "Filter",
    "Filterer",
    "Formatter",
    "Handler",
    "LogRecord",
    "Logger",
    "LoggerAdapter",
    "NullHandler",
    "RootLogger",
    "StreamHandler",
    "addLevelName",
    "basicConfig",
    "captureWarnings",
    "critical",
    "debug",
    "disable",
    "error",
    "exception",
    "fatal",
    "getHandlerByName",
    "getHandlerNames",
    "getLevelName",
    "getLevelNamesMapping",
    "getLogRecordFactory",
    "getLogger",
    "getLoggerClass",
    "info",
    "log",
    "makeLogRecord",
    "root",
    "setLogRecordFactory",
    "setLoggerClass",
    "shutdown",
    "warn",
    "warning",
]

lastResort: Handler | None = last_resort
raiseExceptions = True

_displaced_showwarning: Any = None


def basicConfig(
    *,
    filename: Any = None,
    filemode: str = "a",
    format: str | None = None,
    datefmt: str | None = None,
    style: str = "%",
    level: int | str | None = None,
    stream: Any = None,
    handlers: Any = None,
    force: bool = False,
    encoding: str | None = None,
    errors: str = "backslashreplace",
    **unknown: Any,
) -> None:
    while force and root.handlers:
        root.handlers.pop().close()
    if root.handlers:
        return
    if unknown:
        raise ValueError(f"Unrecognised argument(s): {', '.join(unknown)}")
    if handlers is not None and (stream or filename):
        raise ValueError("'stream' or 'filename' should not be specified together with 'handlers'")
    if stream and filename:
        raise ValueError("'stream' and 'filename' should not be specified together")
    if format is None:
        format = {"{": "{levelname}:{name}:{message}", "$": "${levelname}:${name}:${message}"}.get(style, BASIC_FORMAT)
    formatter = Formatter(format, datefmt, style)
    if handlers is None:
        handlers = [FileHandler(filename, filemode, encoding, errors=errors) if filename else StreamHandler(stream)]
    for handler in handlers:
        handler.setFormatter(handler.formatter or formatter)
        root.addHandler(handler)
    if level is not None:
        root.setLevel(level)


def _on_root(name: str) -> Any:
    def send(*args: Any, **kwargs: Any) -> None:
        if not root.handlers:
            basicConfig()
        getattr(root, name)(*args, **kwargs)

    send.__name__ = name
    return send


debug, info, warning, error, exception, critical, log = map(
    _on_root, "debug info warning error exception critical log".split()
)
warn, fatal = warning, critical


def captureWarnings(capture: bool) -> None:
    global _displaced_showwarning
    import warnings

    def log_warning(
        message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: Any = None
    ) -> None:
        logger = getLogger("py.warnings")
        logger.handlers = logger.handlers or [NullHandler()]
        logger.warning(warnings.formatwarning(message, category, filename, lineno, line))

    if capture and _displaced_showwarning is None:
        _displaced_showwarning, warnings.showwarning = warnings.showwarning, log_warning
    elif not capture and _displaced_showwarning is not None:
        _displaced_showwarning, warnings.showwarning = None, _displaced_showwarning
