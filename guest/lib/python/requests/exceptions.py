"""The exceptions of `requests`. A refusal by the policy is none of them: it stays a `PermissionError`."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class RequestException(OSError):
    def __init__(self, *args: Any, request: Any = None, response: Any = None) -> None:
        self.response, self.request = response, request or getattr(response, "request", None)
        super().__init__(*args)


class InvalidJSONError(RequestException): ...


class JSONDecodeError(InvalidJSONError, json.JSONDecodeError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        cause = json.JSONDecodeError(msg, doc, pos)
        vars(self).update(vars(cause), request=None, response=None)
        self.args = cause.args


class HTTPError(RequestException): ...


class ConnectionError(RequestException): ...


class ProxyError(ConnectionError): ...


class SSLError(ConnectionError): ...


class Timeout(RequestException): ...


class ConnectTimeout(ConnectionError, Timeout): ...


class ReadTimeout(Timeout): ...


class URLRequired(RequestException): ...


class TooManyRedirects(RequestException): ...


class ChunkedEncodingError(RequestException): ...


class ContentDecodingError(RequestException): ...


class RetryError(RequestException): ...


class MissingSchema(RequestException, ValueError): ...


class InvalidSchema(RequestException, ValueError): ...


class InvalidURL(RequestException, ValueError): ...


class InvalidHeader(RequestException, ValueError): ...
