"""`urllib.request` and `requests`, over the host's HTTP commands."""

import io
import sys
from collections.abc import Iterable
from typing import Any

import _tools

# The host frames the message itself.
FRAMING = {"host", "content-length", "transfer-encoding", "connection", "accept-encoding"}


def _text(value: Any) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)


def _body(data: Any) -> bytes:
    data = data.read() if hasattr(data, "read") else data
    if isinstance(data, str):
        return data.encode()
    return bytes(data) if isinstance(data, bytes | bytearray | memoryview) else b"".join(map(_body, data))


def _send(
    method: str, url: str, headers: Iterable[tuple[Any, Any]], data: Any, timeout: Any, follows: bool = True
) -> Any:
    kept = {_text(name): _text(value) for name, value in headers if _text(name).lower() not in FRAMING}
    body = None if data is None else _body(data)
    return _tools.send(method, url, kept, body, timeout if isinstance(timeout, int | float) else None, follows)


class Recording:
    """An answer as the bytes that a socket would have given, which both libraries know how to read."""

    def __init__(self, answer: Any, method: str) -> None:
        headers = {name: value for name, value in answer.headers.items() if name != "transfer-encoding"}
        if method != "HEAD":
            headers["content-length"] = str(len(answer.content))
        lines = [f"HTTP/1.1 {answer.status} {answer.reason}", *(f"{name}: {value}" for name, value in headers.items())]
        self._bytes = "\r\n".join([*lines, "", ""]).encode() + answer.content

    def makefile(self, mode: str) -> io.BytesIO:
        return io.BytesIO(self._bytes)


def _parse(answer: Any, method: str) -> Any:
    from http.client import HTTPResponse

    recording: Any = Recording(answer, method)
    response = HTTPResponse(recording, method=method)
    response.begin()
    return response


def adapt_urllib(module: Any) -> None:
    def open_url(handler: Any, request: Any) -> Any:
        method = request.get_method()
        try:
            answer = _send(method, request.full_url, request.header_items(), request.data, request.timeout)
        except _tools.TimedOut:
            raise
        except _tools.ToolError as error:
            raise module.URLError(error) from None
        response = _parse(answer, method)
        response.url, response.msg = answer.url, response.reason
        return response

    module.HTTPHandler.http_open = module.HTTPHandler.https_open = open_url
    module.HTTPHandler.https_request = module.HTTPHandler.http_request


def _is_asked_to_follow() -> bool:
    """`Session.send` does not tell its adapter, and only the host can follow a redirect with its credential."""
    return bool(sys._getframe(2).f_locals.get("allow_redirects", True))


def adapt_requests(module: Any) -> None:
    def send(adapter: Any, request: Any, stream: bool = False, timeout: Any = None, **ignored: Any) -> Any:
        follows = _is_asked_to_follow()
        limit = (None if None in timeout else sum(timeout)) if isinstance(timeout, tuple) else timeout
        try:
            answer = _send(request.method, request.url, request.headers.items(), request.body, limit, follows)
        except TimeoutError as error:
            raise module.ReadTimeout(error, request=request) from None
        except _tools.ToolError as error:
            raise module.ConnectionError(error, request=request) from None
        parsed = _parse(answer, request.method)
        details = {"original_response": parsed, "request_method": request.method, "preload_content": False}
        raw = __import__("urllib3").HTTPResponse(
            parsed, parsed.getheaders(), answer.status, 11, reason=answer.reason, decode_content=False, **details
        )
        response = adapter.build_response(request, raw)
        response.url = answer.url
        return response

    module.HTTPAdapter.send = send
