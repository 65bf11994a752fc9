"""The parts of a `stat` result and of a mode."""

from __future__ import annotations

ST_MODE, ST_INO, ST_DEV, ST_NLINK, ST_UID, ST_GID, ST_SIZE, ST_ATIME, ST_MTIME, ST_CTIME = range(10)

S_IFIFO, S_IFCHR, S_IFDIR, S_IFBLK, S_IFREG, S_IFLNK, S_IFSOCK = (kind << 12 for kind in (1, 2, 4, 6, 8, 10, 12))
S_IXOTH, S_IWOTH, S_IROTH, S_IXGRP, S_IWGRP, S_IRGRP, S_IXUSR, S_IWUSR, S_IRUSR = (1 << bit for bit in range(9))
S_ISVTX, S_ISGID, S_ISUID = 0o1000, 0o2000, 0o4000
S_IRWXO, S_IRWXG, S_IRWXU = 0o7, 0o70, 0o700
S_IREAD, S_IWRITE, S_IEXEC = S_IRUSR, S_IWUSR, S_IXUSR


def S_IMODE(mode: int, /) -> int:
    return mode & 0o7777


def S_IFMT(mode: int, /) -> int:
    return mode & 0o170000


def _test_for(kind: int) -> object:
    return lambda mode: S_IFMT(mode) == kind


S_ISDIR, S_ISREG, S_ISLNK, S_ISFIFO = map(_test_for, (S_IFDIR, S_IFREG, S_IFLNK, S_IFIFO))
S_ISCHR, S_ISBLK, S_ISSOCK = map(_test_for, (S_IFCHR, S_IFBLK, S_IFSOCK))


def filemode(mode: int, /) -> str:
    letters = [letter if mode & 0o400 >> place else "-" for place, letter in enumerate("rwx" * 3)]
    for bit, place, letter in ((S_ISUID, 2, "s"), (S_ISGID, 5, "s"), (S_ISVTX, 8, "t")):
        if mode & bit:
            letters[place] = letter if letters[place] == "x" else letter.upper()
    return "?pc?d?b?-?l?s???"[S_IFMT(mode) >> 12] + "".join(letters)
