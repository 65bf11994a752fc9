"""What `urllib.request` raises."""

from __future__ import annotations

from io import BytesIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["HTTPError", "URLError"]


class URLError(OSError):
    def __init__(self, reason: Any, filename: Any = None) -> None:
        self.args, self.reason = (reason,), reason
        if filename is not None:
            self.filename = filename

    def __str__(self) -> str:
        return f"<urlopen error {self.reason}>"


class HTTPError(URLError):
    """An answer with a status outside the 200s. It can be read like any other."""

    def __init__(self, url: str, code: int, msg: str, hdrs: Any, fp: Any) -> None:
        self.args = ()
        self.url = self.filename = url
        self.code = self.status = code
        self.msg = self.reason = msg
        self.hdrs = self.headers = hdrs
        self.fp = BytesIO() if fp is None else fp

    def __str__(self) -> str:
        return f"HTTP Error {self.code}: {self.msg}"

    def __repr__(self) -> str:
        return f"<HTTPError {self.code}: {self.msg!r}>"

    def __getattr__(self, name: str) -> Any:
        if name == "fp" or name.startswith("_"):
            raise AttributeError(f"'HTTPError' object has no attribute {name!r}")
        return getattr(self.fp, name)

    def __iter__(self) -> Any:
        return iter(self.fp)

    def __enter__(self) -> HTTPError:
        return self

    def __exit__(self, *details: object) -> None:
        self.fp.close()

    def getcode(self) -> int:
        return self.code

    def geturl(self) -> str:
        return self.url

    def info(self) -> Any:
        return self.headers
