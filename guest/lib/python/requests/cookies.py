"""Cookies. One that a server has set goes back to that very host alone, and keeps to its path and to `Secure`."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The host joins repeated headers with commas, which dates have too.
_NEXT = re.compile(r", (?=[^;,= ]+=)")


class RequestsCookieJar(dict[str, str]):
    def __init__(self) -> None:
        super().__init__()
        # The host and the path, and whether it needs https. A cookie without them goes with every request.
        self._scopes: dict[str, tuple[str, str, bool]] = {}

    def set(self, name: str, value: str, *, domain: str = "", path: str = "/", secure: bool = False) -> None:
        self[name], self._scopes[name] = value, (domain.lstrip("."), path, secure)

    def get_dict(self) -> dict[str, str]:
        return dict(self)

    def _take(self, url: str, header: str) -> None:
        place = urlsplit(url)
        for cookie in _NEXT.split(header) if header else ():
            (name, _, value), *rest = [part.strip().partition("=") for part in cookie.split(";")]
            options = {option.lower(): setting for option, _, setting in rest}
            if options.get("max-age", "1")[:1] in ("0", "-") or " 1970 " in options.get("expires", "").replace(
                "-", " "
            ):
                self.pop(name, None)
            else:
                path = options.get("path") or place.path.rpartition("/")[0]
                self.set(name, value, domain=place.hostname or "", path=path, secure="secure" in options)

    def _for(self, url: str) -> dict[str, Any]:
        place = urlsplit(url)

        def applies(host: str, path: str, is_secure: bool) -> bool:
            is_within = f"{place.path}/".startswith(f"{path.rstrip('/')}/")
            return host in ("", place.hostname) and is_within and (place.scheme == "https" or not is_secure)

        return {name: value for name, value in self.items() if applies(*self._scopes.get(name, ("", "/", False)))}
