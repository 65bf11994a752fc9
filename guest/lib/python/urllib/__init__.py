"""URL handling. Only `urllib.parse` exists, as the sandbox has no sockets."""

from __future__ import annotations
