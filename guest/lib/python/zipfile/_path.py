"""A `pathlib`-like view of an archive."""

from __future__ import annotations

import io
import pathlib

from _wildcards import names_match

from ._archive import ZipFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class Path:
    __module__ = "zipfile"

    def __init__(self, root: Any, at: str = "") -> None:
        self.root = root if isinstance(root, ZipFile) else ZipFile(root)
        self.at = at

    def _names(self) -> dict[str, None]:
        """Members, then the folders that only their names imply."""
        names = self.root.namelist()
        folders = [name[: end + 1] for name in names for end in range(len(name) - 1, 0, -1) if name[end] == "/"]
        return dict.fromkeys(names + folders)

    @property
    def name(self) -> str:
        return str(self).rstrip("/").rpartition("/")[2]

    @property
    def suffix(self) -> str:
        stem, dot, ending = self.name.rpartition(".")
        return dot + ending if stem and ending else ""

    @property
    def suffixes(self) -> list[str]:
        return pathlib.PurePath(self.name).suffixes

    @property
    def filename(self) -> pathlib.Path:
        return pathlib.Path(str(self))

    @property
    def stem(self) -> str:
        return self.name.removesuffix(self.suffix)

    @property
    def parent(self) -> Path:
        folder, slash, _ = self.at.rstrip("/").rpartition("/")
        return Path(self.root, folder + slash)

    def joinpath(self, *other: Any) -> Path:
        at = "/".join([part for part in (self.at.rstrip("/"), *map(str, other)) if part])
        names = self._names()
        return Path(self.root, at + "/" if at not in names and at + "/" in names else at)

    __truediv__ = joinpath

    def exists(self) -> bool:
        return self.at in self._names()

    def is_dir(self) -> bool:
        return not self.at or self.at.endswith("/")

    def is_file(self) -> bool:
        return self.exists() and not self.is_dir()

    def iterdir(self) -> Iterator[Path]:
        if not self.is_dir():
            raise ValueError("Can't listdir a file")
        paths = [Path(self.root, name) for name in self._names()]
        return (path for path in paths if path.parent.at == self.at)

    def match(self, path_pattern: str) -> bool:
        return pathlib.PurePath(self.at).match(path_pattern)

    def glob(self, pattern: str) -> Iterator[Path]:
        if not pattern:
            raise ValueError(f"Unacceptable pattern: {pattern!r}")
        # Unlike in `pathlib`, a `**` before other parts stands for at least one folder.
        parts = pattern.replace("**/", "*/**/").split("/")
        inside = [name for name in self._names() if name.startswith(self.at) and name != self.at]
        found = [name for name in inside if names_match(name[len(self.at) :].rstrip("/").split("/"), parts)]
        return (Path(self.root, name) for name in found)

    def rglob(self, pattern: str) -> Iterator[Path]:
        return self.glob("**/" + pattern)

    def relative_to(self, other: Path) -> str:
        return str(pathlib.PurePath(self.at).relative_to(other.at, walk_up=True))

    def open(self, mode: str = "r", *arguments: Any, pwd: bytes | None = None, **options: Any) -> Any:
        if self.is_dir():
            raise IsADirectoryError(self)
        if mode[0] == "r" and not self.exists():
            raise FileNotFoundError(self)
        stream = self.root.open(self.at, mode[0], pwd)
        return stream if "b" in mode else io.TextIOWrapper(stream, *arguments, **options)

    def read_text(self, *arguments: Any, **options: Any) -> Any:
        with self.open("r", *arguments, **options) as stream:
            return stream.read()

    def read_bytes(self) -> Any:
        with self.open("rb") as stream:
            return stream.read()

    def __eq__(self, other: object) -> bool:
        return (self.root, self.at) == (other.root, other.at) if isinstance(other, Path) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.root, self.at))

    def __str__(self) -> str:
        return f"{self.root.filename}/{self.at}"

    def __repr__(self) -> str:
        return f"Path({self.root.filename!r}, {self.at!r})"
