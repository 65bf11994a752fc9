"""What programs expect of an operating system, and WASI lacks."""

import io
import math
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import _host

# The cases of `files.forbidden`.
PROCESS, LINK, SPECIAL_FILE, FILE_ATTRIBUTES = range(4)
REFUSED = {
    PROCESS: "system popen fork kill execl execlp execv execve execvp spawnl spawnv posix_spawn",
    SPECIAL_FILE: "mkfifo mknod",
    FILE_ATTRIBUTES: "chown lchown fchown",
}

HASH_MODULUS = 2**61 - 1

_real_scandir = os.scandir


def install() -> None:
    for what, names in REFUSED.items():
        vars(os).update(dict.fromkeys(names.split(), _refusing(what)))
    vars(os).update(_exit=sys.exit, abort=lambda: sys.exit(134), cpu_count=lambda: 1, process_cpu_count=lambda: 1)
    vars(os).update(register_at_fork=lambda **hooks: None, scandir=_scandir)
    # Looking there for a program would only put refusals in the audit log.
    os.defpath = ""
    for stream in (sys.stdin, sys.stdout):
        stream.reconfigure(errors="surrogateescape")  # type: ignore[union-attr]


def _scandir(path: Any = ".") -> Any:
    try:
        return _real_scandir(path)
    except PermissionError as error:
        # These go on without the folder, and would give a short result.
        if sys._getframe(1).f_globals["__name__"] in ("os", "glob", "pathlib._abc", "pathlib._local"):
            print(f"fuelbox: {os.fsdecode(path)!r} was not searched: {error.strerror}", file=sys.stderr)
        raise


def renew_standard_input() -> None:
    """The last run's may hold what that run did not read."""
    if sys.stdin is sys.__stdin__:
        fresh = io.TextIOWrapper(io.BufferedReader(io.FileIO(0, closefd=False)), "utf-8", "surrogateescape", "\n")
        vars(sys).update(stdin=fresh, __stdin__=fresh)


def _refusing(what: int) -> Callable[..., NoReturn]:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        _host.attempt(what)

    return refuse


def adapt_subprocess(subprocess: Any) -> None:
    subprocess.Popen.__init__ = _refusing(PROCESS)


def refuse_processes(process: Any) -> None:
    process.BaseProcess.start = _refusing(PROCESS)


def refuse_process_pools(process: Any) -> None:
    process.ProcessPoolExecutor.__init__ = _refusing(PROCESS)


def adapt_shutil(shutil: Any) -> None:
    def copy(source: Any, destination: Any, *, follow_symlinks: bool = True) -> None:
        _host.copy_extended_attributes(os.fsencode(source), os.fsencode(destination))

    shutil._copyxattr = copy


def adapt_locale(locale: Any) -> None:
    """This libc takes any name, and then formats numbers and dates as in the C locale."""
    set_locale = locale._setlocale

    def set_known_locale(category: int, name: str | None = None) -> str:
        if name and not all(part.partition(".")[0] in ("C", "POSIX") for part in name.split(";")):
            raise locale.Error("unsupported locale setting")
        return set_locale(category, name)

    locale._setlocale = set_known_locale


def adapt_mimetypes(mimetypes: Any) -> None:
    """Adds the commonest types that a system's own files would, and looks for none of those files."""
    mimetypes.knownfiles.clear()
    kinds = {
        ".docx": "wordprocessingml.document",
        ".pptx": "presentationml.presentation",
        ".xlsx": "spreadsheetml.sheet",
    }
    for suffix, kind in kinds.items():
        mimetypes.types_map[suffix] = f"application/vnd.openxmlformats-officedocument.{kind}"


def adapt_random(random: Any) -> None:
    """A float seeds by its hash, so this takes the one that it has on 64-bit Linux."""
    seed = random.Random.seed

    def seed_as_on_linux(self: Any, a: Any = None, version: int = 2) -> None:
        if isinstance(a, float) and math.isfinite(a):
            numerator, denominator = abs(a).as_integer_ratio()
            size = numerator * pow(denominator, -1, HASH_MODULUS) % HASH_MODULUS
            a = size if a >= 0 else -(2 if size == 1 else size) % 2**64
        seed(self, a, version)

    random.Random.seed = seed_as_on_linux
    random.seed = random._inst.seed


def adapt_hashlib(hashlib: Any) -> None:
    """CPython has this only from OpenSSL."""

    def pbkdf2_hmac(hash_name: str, password: bytes, salt: bytes, iterations: int, dklen: int | None = None) -> bytes:
        import hmac

        if iterations < 1 or (dklen is not None and dklen < 1):
            raise ValueError("the iterations and the key length must be greater than 0")
        keyed = hmac.new(password, digestmod=hash_name)
        size, key = keyed.digest_size, b""
        while len(key) < (dklen or size):
            block, mixed = bytes(salt) + (len(key) // size + 1).to_bytes(4), 0
            for _ in range(iterations):
                step = keyed.copy()
                step.update(block)
                block = step.digest()
                mixed ^= int.from_bytes(block)
            key += mixed.to_bytes(size)
        return key[: dklen or size]

    hashlib.pbkdf2_hmac = pbkdf2_hmac
