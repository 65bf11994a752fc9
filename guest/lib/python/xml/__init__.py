"""XML processing. Only `xml.etree.ElementTree` exists."""

from __future__ import annotations
