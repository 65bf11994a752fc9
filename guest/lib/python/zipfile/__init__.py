"""ZIP archives, stored or deflated."""

from __future__ import annotations

from ._archive import ZipFile, is_zipfile
from ._path import Path
from ._records import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, BadZipFile, LargeZipFile, ZipInfo

__all__ = [
    "ZIP_BZIP2",
    "ZIP_DEFLATED",
    "ZIP_LZMA",
    "ZIP_STORED",
    "BadZipFile",
    "BadZipfile",
    "LargeZipFile",
    "Path",
    "ZipFile",
    "ZipInfo",
    "error",
    "is_zipfile",
]

error = BadZipfile = BadZipFile
