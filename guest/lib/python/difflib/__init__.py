"""Differences and likeness between sequences."""

from __future__ import annotations

from ._annotated import IS_CHARACTER_JUNK, IS_LINE_JUNK, Differ, ndiff, restore
from ._matcher import Match, SequenceMatcher, get_close_matches
from ._patches import context_diff, diff_bytes, unified_diff

__all__ = [
    "IS_CHARACTER_JUNK",
    "IS_LINE_JUNK",
    "Differ",
    "Match",
    "SequenceMatcher",
    "context_diff",
    "diff_bytes",
    "get_close_matches",
    "ndiff",
    "restore",
    "unified_diff",
]
