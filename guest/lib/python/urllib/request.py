"""`urlopen` on top of the host's `http_request`, which follows redirects and applies the policy."""

from __future__ import annotations

import _tools

from ._answers import HTTPMessage, HTTPResponse
from .error import HTTPError, URLError
from .parse import quote, unquote, urljoin, urlparse, urlsplit  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Request", "urlopen", "urlretrieve"]


class Request:
    def __init__(
        self,
        url: str,
        data: Any = None,
        headers: Any = None,
        origin_req_host: str | None = None,
        unverifiable: bool = False,
        method: str | None = None,
    ) -> None:
        self.full_url, self.data = url, data
        self.headers: dict[str, Any] = {}
        for name, value in (headers or {}).items():
            self.add_header(name, value)
        if method:
            self.method = method

    @property
    def full_url(self) -> str:
        return self._url

    @full_url.setter
    def full_url(self, url: str) -> None:
        self._url = str(url).strip()
        parts = urlsplit(self._url)
        if not parts.scheme:
            raise ValueError(f"unknown url type: {self._url!r}")
        self.type, self.host = parts.scheme, parts.netloc
        self.selector = parts.path + (f"?{parts.query}" if parts.query else "")

    def get_full_url(self) -> str:
        return self.full_url

    def get_method(self) -> str:
        return getattr(self, "method", "GET" if self.data is None else "POST")

    def add_header(self, key: str, val: Any) -> None:
        self.headers[key.capitalize()] = val

    def has_header(self, header_name: str) -> bool:
        return header_name in self.headers

    def get_header(self, header_name: str, default: Any = None) -> Any:
        return self.headers.get(header_name, default)

    def remove_header(self, header_name: str) -> None:
        self.headers.pop(header_name, None)

    def header_items(self) -> list[tuple[str, Any]]:
        return list(self.headers.items())


def _body(data: Any) -> bytes:
    if isinstance(data, str):
        raise TypeError("POST data should be bytes, an iterable of bytes, or a file object. It cannot be of type str.")
    if hasattr(data, "read"):
        contents = data.read()
        return contents.encode("latin-1") if isinstance(contents, str) else bytes(contents)
    return bytes(data) if isinstance(data, (bytes, bytearray, memoryview)) else b"".join(data)


def _send(request: Request, timeout: float | None) -> Any:
    headers = {
        name.title(): value.decode("latin-1") if isinstance(value, bytes) else str(value)
        for name, value in request.header_items()
    }
    # The host counts the bytes itself.
    headers.pop("Content-Length", None)
    if request.data is not None:
        headers.setdefault("Content-Type", "application/x-www-form-urlencoded")
    body = None if request.data is None else _body(request.data)
    return _tools.send(str(request.get_method()), request.full_url, headers, body, timeout)


def urlopen(url: Any, data: Any = None, timeout: float | None = None, *, context: None = None) -> HTTPResponse:
    request = Request(url) if isinstance(url, str) else url
    if data is not None:
        request.data = data
    try:
        response = HTTPResponse(_send(request, timeout))
    except _tools.TimedOut:
        raise
    except _tools.ToolError as error:
        raise URLError(error) from None
    if response.status // 100 != 2:
        raise HTTPError(response.url, response.status, response.reason, response.headers, response)
    return response


def urlretrieve(url: Any, filename: Any = None, *, data: Any = None) -> tuple[Any, HTTPMessage]:
    import tempfile

    with urlopen(url, data) as response:
        with open(filename, "wb") if filename else tempfile.NamedTemporaryFile(delete=False) as file:
            file.write(response.read())
        return filename or file.name, response.headers
