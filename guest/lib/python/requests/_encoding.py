"""Making a query or a body of what code has passed."""

from __future__ import annotations

import json
import os
from urllib.parse import urlencode

from .exceptions import InvalidJSONError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _entries(given: Any) -> list[tuple[Any, Any]]:
    return list(given.items() if hasattr(given, "items") else given or ())


def _fields(given: Any) -> list[tuple[Any, Any]]:
    """A list repeats its name, and `None` is left out."""
    return [
        (name, item)
        for name, value in _entries(given)
        for item in (value if hasattr(value, "__iter__") and not isinstance(value, (str, bytes)) else [value])
        if item is not None
    ]


def _bytes(data: Any) -> bytes:
    data = data.read() if hasattr(data, "read") else data
    return bytes(data) if isinstance(data, (bytes, bytearray, memoryview)) else str(data).encode()


def query(given: Any) -> str:
    if isinstance(given, (str, bytes)):
        return given if isinstance(given, str) else given.decode()
    return urlencode(_fields(given))


def _quoted(text: Any) -> str:
    return '"' + _bytes(text).decode().replace('"', "%22").replace("\r", "%0D").replace("\n", "%0A") + '"'


def _multipart(data: Any, files: Any) -> tuple[bytes, str]:
    if isinstance(data, (str, bytes)):
        raise ValueError("Data must not be a string.")
    parts = [(f"name={_quoted(name)}", value) for name, value in _fields(data)]
    for name, file in _entries(files):
        if not isinstance(file, (tuple, list)):
            path = getattr(file, "name", None)
            file = os.path.basename(path) if isinstance(path, str) and path[:1] != "<" else name, file
        file_name, content, kind, headers = [*file, None, None][:4]
        head = f"name={_quoted(name)}" + ("" if file_name is None else f"; filename={_quoted(file_name)}")
        extra = ({"Content-Type": kind} if kind else {}) | dict(headers or {})
        if content is not None:
            parts.append((head + "".join(f"\r\n{key}: {value}" for key, value in extra.items()), content))
    boundary = os.urandom(16).hex()
    chunks = [
        f"--{boundary}\r\nContent-Disposition: form-data; {head}\r\n\r\n".encode() + _bytes(content) + b"\r\n"
        for head, content in parts
    ]
    return b"".join(chunks) + f"--{boundary}--\r\n".encode(), f"multipart/form-data; boundary={boundary}"


def body(data: Any, files: Any, document: Any) -> tuple[str | bytes | None, str | None]:
    """With its content type."""
    if files:
        return _multipart(data, files)
    if isinstance(data, (str, bytes)) and data:
        return data, None
    if hasattr(data, "read") or isinstance(data, (bytearray, memoryview)):
        return _bytes(data), None
    if hasattr(data, "__next__"):
        return b"".join(map(_bytes, data)), None
    if data:
        return query(data), "application/x-www-form-urlencoded"
    if document is None:
        return None, None
    try:
        return json.dumps(document, allow_nan=False).encode(), "application/json"
    except ValueError as error:
        raise InvalidJSONError(error) from None
