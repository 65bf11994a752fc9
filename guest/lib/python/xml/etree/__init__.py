"""XML as a tree of elements."""

from __future__ import annotations
