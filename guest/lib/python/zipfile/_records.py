"""What the format stores about a member and about the archive. ZIP64 is read but never written."""

from __future__ import annotations

import os
import struct
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

ZIP_STORED = 0
ZIP_DEFLATED = 8
ZIP_BZIP2 = 12
ZIP_LZMA = 14

ENCRYPTED = 1
_UTF8_NAME = 0x800
_OVERFLOWED = 0xFFFFFFFF
_LOCAL, _CENTRAL, _END, _END64 = b"PK\3\4", b"PK\1\2", b"PK\5\6", b"PK\6\6"
_METHOD_NAMES = {ZIP_DEFLATED: "deflate", ZIP_BZIP2: "bzip2", ZIP_LZMA: "lzma"}


class BadZipFile(Exception):
    __module__ = "zipfile"


class LargeZipFile(Exception):
    __module__ = "zipfile"


def check_method(method: int) -> None:
    if method in (ZIP_BZIP2, ZIP_LZMA):
        raise RuntimeError(f"Compression requires the (missing) {'bz2' if method == ZIP_BZIP2 else 'lzma'} module")
    if method not in (ZIP_STORED, ZIP_DEFLATED):
        raise NotImplementedError("That compression method is not supported")


def _mode_text(mode: int) -> str:
    kind = {0o04: "d", 0o10: "-", 0o12: "l"}.get(mode >> 12, "?")
    return kind + "".join([letter if mode & 0o400 >> bit else "-" for bit, letter in enumerate("rwxrwxrwx")])


class ZipInfo:
    __module__ = "zipfile"

    def __init__(self, filename: str = "NoName", date_time: tuple[int, ...] = (1980, 1, 1, 0, 0, 0)) -> None:
        if date_time[0] < 1980:
            raise ValueError("ZIP does not support timestamps before 1980")
        self.orig_filename = filename
        self.filename = filename.partition("\0")[0]
        self.date_time = date_time
        self.compress_type = ZIP_STORED
        self.compress_level: int | None = None
        self.comment = self.extra = b""
        self.create_system = 3
        self.create_version = self.extract_version = 20
        self.reserved = self.flag_bits = self.volume = self.internal_attr = self.external_attr = 0
        self.header_offset = self.CRC = self.compress_size = self.file_size = 0

    @classmethod
    def from_file(cls, filename: Any, arcname: Any = None, *, strict_timestamps: bool = True) -> Self:
        status = os.stat(filename)
        modified = tuple(time.localtime(status.st_mtime)[:6])
        if not strict_timestamps:
            modified = min(max(modified, (1980, 1, 1, 0, 0, 0)), (2107, 12, 31, 23, 59, 59))
        is_folder = status.st_mode >> 12 == 0o04
        name = os.path.normpath(os.fspath(filename if arcname is None else arcname)).lstrip("/")
        info = cls(name + "/" if is_folder else name, modified)
        info.external_attr = (status.st_mode & 0xFFFF) << 16 | (0x10 if is_folder else 0)
        info.file_size = 0 if is_folder else status.st_size
        return info

    def is_dir(self) -> bool:
        return self.filename.endswith("/")

    def __repr__(self) -> str:
        text = f"<{type(self).__name__} filename={self.filename!r}"
        if self.compress_type != ZIP_STORED:
            text += f" compress_type={_METHOD_NAMES.get(self.compress_type, self.compress_type)}"
        if self.external_attr >> 16:
            text += f" filemode={_mode_text(self.external_attr >> 16)!r}"
        if self.external_attr & 0xFFFF:
            text += f" external_attr={self.external_attr & 0xFFFF:#x}"
        if self.file_size or not self.is_dir():
            text += f" file_size={self.file_size}"
        if (self.compress_size or not self.is_dir()) and (self.compress_type or self.compress_size != self.file_size):
            text += f" compress_size={self.compress_size}"
        return text + ">"


def _common_fields(info: ZipInfo) -> bytes:
    if max(info.file_size, info.compress_size, info.header_offset) >= _OVERFLOWED:
        raise LargeZipFile("writing archives of 4 GiB or more is not supported")
    year, month, day, hour, minute, second = info.date_time[:6]
    flags = info.flag_bits if info.filename.isascii() else info.flag_bits | _UTF8_NAME
    stamp = (hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day)
    sizes = (info.compress_size, info.file_size, len(info.filename.encode()), len(info.extra))
    return struct.pack("<5H3I2H", info.extract_version, flags, info.compress_type, *stamp, info.CRC, *sizes)


def local_header(info: ZipInfo) -> bytes:
    return _LOCAL + _common_fields(info) + info.filename.encode() + info.extra


def directory(members: list[ZipInfo], offset: int, comment: bytes) -> bytes:
    if len(members) > 0xFFFF:
        raise LargeZipFile("writing archives of more than 65535 members is not supported")
    records = bytearray()
    for info in members:
        records += _CENTRAL + bytes([info.create_version, info.create_system]) + _common_fields(info)
        records += struct.pack(
            "<3H2I", len(info.comment), 0, info.internal_attr, info.external_attr, info.header_offset
        )
        records += info.filename.encode() + info.extra + info.comment
    summary = struct.pack("<4x2H2IH", len(members), len(members), len(records), offset, len(comment))
    return bytes(records) + _END + summary + comment


def data_offset(file: Any, info: ZipInfo) -> int:
    file.seek(info.header_offset)
    header = file.read(30)
    if len(header) < 30:
        raise BadZipFile("Truncated file header")
    if not header.startswith(_LOCAL):
        raise BadZipFile("Bad magic number for file header")
    return info.header_offset + 30 + int(sum(struct.unpack("<2H", header[26:])))


def find_directory(file: Any) -> tuple[int, int, int, bytes] | None:
    """The directory's position and size, the length of any foreign data before the archive, and the comment."""
    file.seek(0, 2)
    tail_start = max(0, file.tell() - 0xFFFF - 100)
    file.seek(tail_start)
    tail = file.read()
    end = tail.rfind(_END, 0, max(0, len(tail) - 18))
    if end < 0:
        return None
    size, offset, comment_length = struct.unpack("<2IH", tail[end + 12 : end + 22])
    comment = tail[end + 22 : end + 22 + comment_length]
    if end >= 76 and tail.startswith(_END64, end - 76):
        end -= 76
        size, offset = struct.unpack("<2Q", tail[end + 40 : end + 56])
    start = tail_start + end - size
    if start < 0:
        raise BadZipFile("Bad offset for central directory")
    return start, size, start - offset, comment


def _widen(info: ZipInfo) -> None:
    """Take overflowed fields from the ZIP64 extra record."""
    extra = info.extra
    while len(extra) >= 4:
        kind, length = struct.unpack("<2H", extra[:4])
        body, extra = extra[4 : 4 + length], extra[4 + length :]
        for field in ("file_size", "compress_size", "header_offset") if kind == 1 else ():
            if getattr(info, field) == _OVERFLOWED:
                setattr(info, field, int.from_bytes(body[:8], "little"))
                body = body[8:]


def read_directory(data: bytes, shift: int, encoding: str | None) -> list[ZipInfo]:
    members = []
    at = 0
    while at < len(data):
        if len(data) - at < 46:
            raise BadZipFile("Truncated central directory")
        if not data.startswith(_CENTRAL, at):
            raise BadZipFile("Bad magic number for central directory")
        fields = struct.unpack("<4B4H3I5H2I", data[at + 4 : at + 46])
        at += 46
        texts = []
        for length in fields[11:14]:
            texts.append(data[at : at + length])
            at += length
        name = texts[0]
        info = ZipInfo(name.decode("utf-8" if fields[4] & _UTF8_NAME or name.isascii() else encoding or "cp437"))
        info.extra, info.comment = texts[1:]
        info.create_version, info.create_system, info.extract_version, info.reserved = fields[:4]
        info.flag_bits, info.compress_type, clock, day, info.CRC, info.compress_size, info.file_size = fields[4:11]
        info.volume, info.internal_attr, info.external_attr, info.header_offset = fields[14:]
        info.date_time = (1980 + (day >> 9), day >> 5 & 15, day & 31, clock >> 11, clock >> 5 & 63, (clock & 31) * 2)
        _widen(info)
        info.header_offset += shift
        members.append(info)
    return members
