from __future__ import annotations

import time
from urllib.parse import urlsplit

import _tools

from . import _encoding, exceptions
from .auth import HTTPBasicAuth
from .cookies import RequestsCookieJar
from .models import PreparedRequest, Response
from .structures import CaseInsensitiveDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The host frames the message itself.
_FRAMING = ("host", "content-length", "transfer-encoding", "connection", "accept-encoding")


def _address(url: Any, queries: list[str]) -> str:
    url = (url.decode() if isinstance(url, bytes) else str(url)).strip()
    parts = urlsplit(url)
    if not parts.scheme:
        raise exceptions.MissingSchema(f"Invalid URL {url!r}: No scheme supplied. Perhaps you meant https://{url}?")
    if parts.scheme not in ("http", "https"):
        raise exceptions.InvalidSchema(f"No connection adapters were found for {url!r}")
    if not parts.hostname:
        raise exceptions.InvalidURL(f"Invalid URL {url!r}: No host supplied")
    return parts._replace(path=parts.path or "/", query="&".join(filter(None, [parts.query, *queries]))).geturl()


def _header(name: str, value: Any) -> str:
    if not isinstance(value, (str, bytes)):
        raise exceptions.InvalidHeader(f"The header {name!r} must be of type str or bytes, not {type(value)}")
    return value if isinstance(value, str) else value.decode("latin-1")


class Session:
    def __init__(self) -> None:
        self.headers: Any = CaseInsensitiveDict({"Accept": "*/*"})
        self.params: Any = {}
        self.auth: Any = None
        self.cookies = RequestsCookieJar()

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def close(self) -> None:
        pass

    def request(
        self,
        method: str,
        url: Any,
        params: Any = None,
        data: Any = None,
        headers: Any = None,
        cookies: Any = None,
        files: Any = None,
        auth: Any = None,
        timeout: Any = None,
        allow_redirects: bool = True,
        *,
        stream: Any = None,
        verify: Any = None,
        json: Any = None,
    ) -> Response:
        """The body always arrives whole, and the host always verifies the server."""
        lists = [self.params | params] if isinstance(params, dict) else [self.params, params]
        url = _address(url, [_encoding.query(it) for it in lists])
        merged = CaseInsensitiveDict(self.headers)
        merged.update(headers or {})
        given = cookies._for(url) if isinstance(cookies, RequestsCookieJar) else cookies
        if jar := self.cookies._for(url) | dict(given or {}):
            merged.setdefault("Cookie", "; ".join(f"{name}={value}" for name, value in jar.items()))
        body, kind = _encoding.body(data, files, json)
        merged.setdefault("Content-Type", kind)
        kept = {name: _header(name, value) for name, value in merged.items() if value is not None}
        request = PreparedRequest(method.upper(), url, CaseInsensitiveDict(kept), body)
        if auth := auth or self.auth:
            request = (HTTPBasicAuth(*auth) if isinstance(auth, tuple) else auth)(request)
        return self.send(request, timeout=timeout, allow_redirects=allow_redirects)

    def send(self, request: PreparedRequest, *, timeout: Any = None, allow_redirects: bool = True) -> Response:
        limit = (None if None in timeout else sum(timeout)) if isinstance(timeout, tuple) else timeout
        headers = {name: value for name, value in request.headers.items() if name.lower() not in _FRAMING}
        started = time.monotonic()
        try:
            answer = _tools.send(request.method, request.url, headers, request.body, limit, allow_redirects)
        except TimeoutError as error:
            raise exceptions.ReadTimeout(error, request=request) from None
        except _tools.ToolError as error:
            raise exceptions.ConnectionError(error, request=request) from None
        self.cookies._take(answer.url, answer.headers.get("set-cookie", ""))
        return Response(request, answer, time.monotonic() - started)

    def get(self, url: Any, params: Any = None, **options: Any) -> Response:
        return self.request("GET", url, params, **options)

    def options(self, url: Any, **options: Any) -> Response:
        return self.request("OPTIONS", url, **options)

    def head(self, url: Any, *, allow_redirects: bool = False, **options: Any) -> Response:
        return self.request("HEAD", url, allow_redirects=allow_redirects, **options)

    def post(self, url: Any, data: Any = None, json: Any = None, **options: Any) -> Response:
        return self.request("POST", url, data=data, json=json, **options)

    def put(self, url: Any, data: Any = None, **options: Any) -> Response:
        return self.request("PUT", url, data=data, **options)

    def patch(self, url: Any, data: Any = None, **options: Any) -> Response:
        return self.request("PATCH", url, data=data, **options)

    def delete(self, url: Any, **options: Any) -> Response:
        return self.request("DELETE", url, **options)
