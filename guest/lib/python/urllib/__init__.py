"""URL handling. Requests go through the host, as the sandbox has no sockets."""

from __future__ import annotations
