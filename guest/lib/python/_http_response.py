"""What `http_get` and `http_request` return: the host's dict, with the attributes of a usual HTTP client."""

from __future__ import annotations

from _tools import ToolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _folded(name: Any) -> Any:
    return name.lower() if isinstance(name, str) else name


def charset_of(content_type: str) -> str | None:
    for parameter in content_type.lower().split(";")[1:]:
        name, _, value = parameter.partition("=")
        if name.strip() == "charset":
            return value.strip().strip('"')
    return None


def phrase_of(status: int) -> str:
    from http import HTTPStatus

    return HTTPStatus(status).phrase if status in HTTPStatus else ""


class Headers(dict[str, str]):
    """The names are in lower case, and are found in any."""

    def __getitem__(self, name: str) -> str:
        return super().__getitem__(_folded(name))

    def __contains__(self, name: object) -> bool:
        return super().__contains__(_folded(name))

    def get(self, name: str, default: Any = None) -> Any:
        return super().get(_folded(name), default)


def _item(key: str) -> Any:
    return property(lambda response: response[key])


class Response(dict[str, "Any"]):
    status = status_code = _item("status")
    url = _item("url")
    headers = _item("headers")
    body = _item("body")

    def __init__(self, answer: dict[str, Any]) -> None:
        super().__init__(answer, headers=Headers(answer["headers"]))

    @property
    def ok(self) -> bool:
        return bool(self.status < 400)

    @property
    def reason(self) -> str:
        return phrase_of(self.status)

    @property
    def content(self) -> bytes:
        body: str | bytes = self.body
        return body.encode() if isinstance(body, str) else body

    @property
    def text(self) -> str:
        body: str | bytes = self.body
        if isinstance(body, str):
            return body
        try:
            return body.decode(charset_of(self.headers.get("content-type", "")) or "utf-8", "replace")
        except LookupError:
            return body.decode("utf-8", "replace")

    def json(self, **options: Any) -> Any:
        import json

        return json.loads(self.text.removeprefix("\ufeff"), **options)

    def raise_for_status(self) -> Response:
        if not self.ok:
            raise ToolError(f"{f'HTTP {self.status} {self.reason}'.rstrip()} for {self.url}")
        return self
