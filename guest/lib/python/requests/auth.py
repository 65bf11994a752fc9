from __future__ import annotations

import binascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class AuthBase:
    def __call__(self, request: Any) -> Any:
        raise NotImplementedError("Auth hooks must be callable.")


class HTTPBasicAuth(AuthBase):
    def __init__(self, username: Any, password: Any) -> None:
        self.username, self.password = username, password

    def __call__(self, request: Any) -> Any:
        parts = [it if isinstance(it, bytes) else str(it).encode("latin-1") for it in (self.username, self.password)]
        request.headers["Authorization"] = "Basic " + binascii.b2a_base64(b":".join(parts), newline=False).decode()
        return request
