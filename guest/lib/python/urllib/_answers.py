"""The response that `urlopen` returns, and its headers."""

from __future__ import annotations

from io import BytesIO

from _http_response import charset_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from _http_response import Response


class HTTPMessage:
    """The host gives names in lower case. They are listed as most servers write them, and found in any case."""

    __module__ = "http.client"

    def __init__(self, fields: dict[str, str]) -> None:
        self._fields = fields

    def get(self, name: str, failobj: Any = None) -> Any:
        return self._fields.get(name.lower(), failobj)

    def get_all(self, name: str, failobj: Any = None) -> Any:
        return [self[name]] if name in self else failobj

    def __getitem__(self, name: str) -> Any:
        return self.get(name)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._fields

    def __len__(self) -> int:
        return len(self._fields)

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def keys(self) -> list[str]:
        return ["-".join(map(str.capitalize, name.split("-"))) for name in self._fields]

    def values(self) -> list[str]:
        return list(self._fields.values())

    def items(self) -> list[tuple[str, str]]:
        return list(zip(self.keys(), self.values()))

    def get_content_type(self) -> str:
        declared: str = self.get("content-type", "").partition(";")[0].strip().lower()
        return declared if declared.count("/") == 1 else "text/plain"

    def get_content_maintype(self) -> str:
        return self.get_content_type().partition("/")[0]

    def get_content_subtype(self) -> str:
        return self.get_content_type().partition("/")[2]

    def get_content_charset(self, failobj: Any = None) -> Any:
        return charset_of(self.get("content-type", "")) or failobj

    def as_string(self) -> str:
        return "".join(f"{name}: {value}\n" for name, value in self.items()) + "\n"

    __str__ = as_string


class HTTPResponse(BytesIO):
    __module__ = "http.client"

    def __init__(self, response: Response) -> None:
        super().__init__(response.content)
        self.url: str = response.url
        self.status: int = response.status
        self.code = self.status
        self.reason = self.msg = response.reason
        self.headers = HTTPMessage(response.headers)

    def read(self, amt: int | None = None) -> bytes:
        return b"" if self.closed else super().read(amt)

    def getheader(self, name: str, default: Any = None) -> Any:
        return self.headers.get(name, default)

    def getheaders(self) -> list[tuple[str, str]]:
        return self.headers.items()

    def getcode(self) -> int:
        return self.status

    def geturl(self) -> str:
        return self.url

    def info(self) -> HTTPMessage:
        return self.headers
