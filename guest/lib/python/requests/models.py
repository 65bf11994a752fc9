from __future__ import annotations

import codecs
import json
import re
from datetime import timedelta

import _http_response

from .cookies import RequestsCookieJar
from .exceptions import HTTPError, JSONDecodeError
from .structures import CaseInsensitiveDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class PreparedRequest:
    def __init__(self, method: str, url: str, headers: CaseInsensitiveDict, body: str | bytes | None) -> None:
        self.method, self.url, self.headers, self.body = method, url, headers, body

    def __repr__(self) -> str:
        return f"<PreparedRequest [{self.method}]>"


class Response:
    def __init__(self, request: PreparedRequest, answer: Any, seconds: float) -> None:
        self.request, self.elapsed = request, timedelta(seconds=seconds)
        self.status_code: int = answer.status
        self.url, self.reason, self.content = answer.url, answer.reason, answer.content
        self.headers = CaseInsensitiveDict({name.title(): value for name, value in answer.headers.items()})
        self.cookies = RequestsCookieJar()
        self.cookies._take(self.url, self.headers.get("set-cookie", ""))
        kind = self.headers.get("content-type", "")
        usual = "ISO-8859-1" if "text" in kind else "utf-8" if "application/json" in kind else None
        self.encoding = _http_response.charset_of(kind) or usual

    def __repr__(self) -> str:
        return f"<Response [{self.status_code}]>"

    def __bool__(self) -> bool:
        return self.ok

    def __enter__(self) -> Response:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        return self.iter_content(128)

    def close(self) -> None:
        pass

    @property
    def ok(self) -> bool:
        return not 400 <= self.status_code < 600

    @property
    def is_redirect(self) -> bool:
        return "location" in self.headers and self.status_code in (301, 302, 303, 307, 308)

    @property
    def apparent_encoding(self) -> str:
        try:
            self.content.decode()
        except UnicodeDecodeError:
            return "cp1252"
        return "utf-8"

    @property
    def text(self) -> str:
        try:
            return str(self.content, self.encoding or self.apparent_encoding, "replace")
        except LookupError:
            return str(self.content, "utf-8", "replace")

    @property
    def links(self) -> dict[str, dict[str, str]]:
        found = {}
        for url, rest in re.findall(r"<([^>]*)>([^<]*)", self.headers.get("link", "")):
            pairs = re.findall(r""";\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;,\s]*))""", rest)
            link = {"url": url} | {name: quoted or bare for name, quoted, bare in pairs}
            found[link.get("rel") or url] = link
        return found

    def json(self, **options: Any) -> Any:
        try:
            return json.loads(self.text.removeprefix("\ufeff"), **options)
        except json.JSONDecodeError as error:
            raise JSONDecodeError(error.msg, error.doc, error.pos) from None

    def iter_content(self, chunk_size: int | None = 1, decode_unicode: bool = False) -> Iterator[Any]:
        size = chunk_size or len(self.content) or 1
        chunks = (self.content[start : start + size] for start in range(0, len(self.content), size))
        return codecs.iterdecode(chunks, self.encoding, "replace") if decode_unicode and self.encoding else chunks

    def iter_lines(self, chunk_size: int = 512, decode_unicode: bool = False, delimiter: Any = None) -> Iterator[Any]:
        whole = self.text if decode_unicode and self.encoding else self.content
        return iter(whole.split(delimiter) if delimiter else whole.splitlines())

    def raise_for_status(self) -> None:
        if not self.ok:
            side = "Client" if self.status_code < 500 else "Server"
            raise HTTPError(f"{self.status_code} {side} Error: {self.reason} for url: {self.url}", response=self)
