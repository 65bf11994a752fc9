"""What stands in a loaded session for an object that could not be brought there."""

from __future__ import annotations

import io

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor".split()
_USES = """
    getattr setattr delattr repr str format bytes bool hash eq ne lt le gt ge call len iter next reversed contains
    getitem setitem delitem enter exit aenter aexit aiter anext await index int float complex round neg pos abs invert
    fspath instancecheck subclasscheck mro_entries get
""".split()


class ClosedFile(io.StringIO):
    """What `with open(...) as file` leaves in its variable."""

    def __init__(self, name: Any, mode: Any) -> None:
        super().__init__()
        vars(self).update(name=name, mode=mode)
        self.close()


class Missing:
    __slots__ = ("_what",)
    _what: str

    def __init__(self, what: str) -> None:
        object.__setattr__(self, "_what", what)


def _refuse(self: Missing, *args: Any, **kwargs: Any) -> Any:
    raise RuntimeError(
        f"{self._what} was left behind when this session moved to another build of the interpreter; make it again"
    )


for _name in _USES + _OPERATORS + [f"r{name}" for name in _OPERATORS]:
    setattr(Missing, f"__{_name}__", _refuse)
