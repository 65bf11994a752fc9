"""The everyday part of `requests`, over the host's HTTP commands."""

from __future__ import annotations

from http import HTTPStatus
from types import SimpleNamespace

from . import auth, cookies, exceptions, structures, utils  # noqa: F401
from .exceptions import (  # noqa: F401
    ConnectionError,
    ConnectTimeout,
    HTTPError,
    JSONDecodeError,
    ReadTimeout,
    RequestException,
    Timeout,
    TooManyRedirects,
    URLRequired,
)
from .models import PreparedRequest, Response  # noqa: F401
from .sessions import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

session = Session
codes = SimpleNamespace(
    **{spell(name): int(status) for name, status in HTTPStatus.__members__.items() for spell in (str.lower, str.upper)}
)


def _in_new_session(name: str) -> Callable[..., Response]:
    def call(*args: Any, **kwargs: Any) -> Any:
        return getattr(Session(), name)(*args, **kwargs)

    call.__name__ = call.__qualname__ = name
    return call


request, get, options, head, post, put, patch, delete = map(
    _in_new_session, ("request", "get", "options", "head", "post", "put", "patch", "delete")
)
