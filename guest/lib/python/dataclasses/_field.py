"""The description of one field, and the markers used in declaring fields."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MappingProxy: Any = type(type.__dict__)
_NO_METADATA = _MappingProxy({})

REAL = "_FIELD"
CLASS_VARIABLE = "_FIELD_CLASSVAR"
INIT_VARIABLE = "_FIELD_INITVAR"


class _MISSING_TYPE:
    __module__ = "dataclasses"


class _KW_ONLY_TYPE:
    __module__ = "dataclasses"


MISSING: Any = _MISSING_TYPE()
KW_ONLY: Any = _KW_ONLY_TYPE()


class FrozenInstanceError(AttributeError):
    __module__ = "dataclasses"


class InitVar:
    __module__ = "dataclasses"

    def __init__(self, type: Any) -> None:
        self.type = type

    def __class_getitem__(cls, type: Any) -> InitVar:
        return cls(type)

    def __repr__(self) -> str:
        return f"dataclasses.InitVar[{self.type.__name__ if isinstance(self.type, type) else repr(self.type)}]"


class Field:
    __module__ = "dataclasses"

    def __init__(
        self,
        default: Any,
        default_factory: Any,
        init: bool,
        repr: bool,
        hash: bool | None,
        compare: bool,
        metadata: Any,
        kw_only: Any,
    ) -> None:
        self.name: Any = None
        self.type: Any = None
        self.default = default
        self.default_factory = default_factory
        self.init = init
        self.repr = repr
        self.hash = hash
        self.compare = compare
        self.metadata = _NO_METADATA if metadata is None else _MappingProxy(metadata)
        self.kw_only = kw_only
        self._field_type: str | None = None

    def __set_name__(self, owner: Any, name: str) -> None:
        if hasattr(type(self.default), "__set_name__"):
            self.default.__set_name__(owner, name)

    def __class_getitem__(cls, item: Any) -> Any:
        alias: Any = type(list[int])
        return alias(cls, item)

    def __repr__(self) -> str:
        shown = [f"{name}={value!r}," for name, value in vars(self).items() if name != "_field_type"]
        return f"Field({''.join(shown)}_field_type={self._field_type})"


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: bool | None = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
) -> Field:
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only)
