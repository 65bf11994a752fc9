"""The functions that exist only to say why they cannot work here."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_VARIANTS = ("l", "le", "lp", "lpe", "v", "ve", "vp", "vpe")
_REASONS = {
    "the sandbox runs no processes": [
        *"system popen fork forkpty kill killpg wait waitpid posix_spawn posix_spawnp pipe".split(),
        *[verb + variant for verb in ("exec", "spawn") for variant in _VARIANTS],
    ],
    "the sandbox makes no links": ["link", "symlink"],
    "the sandbox does not show a link's text; os.path.realpath gives its target": ["readlink"],
    "the sandbox makes no special files": ["mkfifo", "mknod"],
    "the sandbox cannot change modes, owners or times": "chmod fchmod lchmod chown fchown lchown umask utime".split(),
}


def refusing(name: str) -> Callable[..., None] | None:
    reasons = [reason for reason, names in _REASONS.items() if name in names]

    def refuse(*args: object, **kwargs: object) -> None:
        raise PermissionError(1, f"os.{name} is not permitted: {reasons[0]}")

    refuse.__name__ = refuse.__qualname__ = name
    return refuse if reasons else None
