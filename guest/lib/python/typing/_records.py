"""`NamedTuple` and `TypedDict`: records declared by their annotations."""

from __future__ import annotations

import sys

from ._forms import AnnotatedAlias, ForwardRef, NotRequired, ReadOnly, Required, as_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RESERVED = "__new__ __init__ __slots__ __getnewargs__ _fields _field_defaults _make _replace _asdict _source".split()


def _generic_bases(bases: tuple[type, ...]) -> tuple[type, ...]:
    if len(bases) == 1 and type(bases[0]) is _NamedTupleMeta or not hasattr(sys.modules["typing"], "_generic"):
        return ()
    from ._generic import Generic

    return (Generic,) if any(Generic in base.__mro__ for base in bases) else ()


class _NamedTupleMeta(type):
    def __new__(mcls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        from collections._namedtuple import tuple_namespace  # type: ignore[import-not-found]

        generic = _generic_bases(bases)
        if len(bases) > 1 + len(generic):
            raise TypeError("can only inherit from a NamedTuple type and Generic")
        hints = {field: as_type(hint) for field, hint in body.get("__annotations__", {}).items()}
        optional: list[str] = []
        for field in hints:
            if field in body:
                optional.append(field)
            elif optional:
                plural = "s" * (len(optional) > 1)
                raise TypeError(
                    f"Non-default namedtuple field {field} cannot follow default field{plural} {', '.join(optional)}"
                )
        namespace = tuple_namespace(name, hints, False, [body[field] for field in optional])
        for attribute, value in body.items():
            if attribute in _RESERVED:
                raise AttributeError(f"Cannot overwrite NamedTuple attribute {attribute}")
            if attribute not in hints:
                namespace[attribute] = value
        namespace["__annotations__"] = namespace["__new__"].__annotations__ = hints
        if generic:
            namespace["__class_getitem__"] = vars(generic[0])["__class_getitem__"]
        return type(name, (tuple, *generic), namespace)


def _qualifiers(hint: Any) -> list[Any]:
    found = []
    while isinstance(hint, AnnotatedAlias) or getattr(hint, "__origin__", None) in (Required, NotRequired, ReadOnly):
        found.append(hint.__origin__)
        hint = hint.__args__[0]
    return found


class _TypedDictMeta(type):
    __module__ = "typing"

    def __new__(mcls, name: str, bases: tuple[type, ...], body: dict[str, Any], total: bool = True) -> Any:
        generic = _generic_bases(bases)
        hints: dict[str, Any] = {}
        required: set[str] = set()
        readonly: set[str] = set()
        for base in bases:
            if type(base) is not _TypedDictMeta and base not in generic:
                raise TypeError("cannot inherit from both a TypedDict type and a non-TypedDict base class")
            hints.update(vars(base).get("__annotations__", ()))
            required.update(vars(base).get("__required_keys__", ()))
            readonly.update(vars(base).get("__readonly_keys__", ()))
        for key, hint in body.get("__annotations__", {}).items():
            hints[key] = ForwardRef(hint, module=body["__module__"]) if isinstance(hint, str) else as_type(hint)
            marks = _qualifiers(hint)
            (required.add if Required in marks or total and NotRequired not in marks else required.discard)(key)
            (readonly.add if ReadOnly in marks else readonly.discard)(key)
        facts = {
            "__annotations__": hints,
            "__total__": total,
            "__required_keys__": frozenset(required),
            "__optional_keys__": frozenset(hints.keys() - required),
            "__readonly_keys__": frozenset(readonly),
            "__mutable_keys__": frozenset(hints.keys() - readonly),
        }
        return type.__new__(mcls, name, (*generic, dict), body | facts)

    def __init__(cls, *args: Any, total: bool = True) -> None:
        pass

    def __call__(cls, /, *args: Any, **kwargs: Any) -> dict[Any, Any]:
        return dict(*args, **kwargs)

    def __instancecheck__(cls, other: object) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")

    __subclasscheck__ = __instancecheck__


class _RecordMaker:
    """Usable both as a base class and as a function."""

    def __init__(self, name: str, meta: Any) -> None:
        self.__name__ = name
        self._meta = meta
        self._root = type.__new__(meta, name, (), {})

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type, ...]:
        return (self._root,)

    def __call__(self, typename: str, fields: Any = (), /, **options: Any) -> Any:
        if self is NamedTuple and not fields:
            fields, options = options, {}
        module = sys._getframe(1).f_globals.get("__name__", "__main__")
        return self._meta(typename, (self._root,), {"__annotations__": dict(fields), "__module__": module}, **options)

    def __repr__(self) -> str:
        return f"<function {self.__name__} at {id(self):#x}>"


NamedTuple = _RecordMaker("NamedTuple", _NamedTupleMeta)
TypedDict = _RecordMaker("TypedDict", _TypedDictMeta)


def is_typeddict(tp: object) -> bool:
    return isinstance(tp, _TypedDictMeta)
