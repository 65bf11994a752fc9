"""Names for the interpreter's own types, and dynamic class creation."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncIterator, Callable, Generator, Iterable
    from typing import Any


def _plain() -> None:
    pass


def _generator() -> Any:
    yield


async def _coroutine() -> None:
    pass


async def _async_generator() -> AsyncIterator[None]:
    yield


FunctionType = LambdaType = type(_plain)
BuiltinFunctionType = type(len)
BuiltinMethodType = type("".join)
ModuleType = type(sys)
SimpleNamespace = type(sys.implementation)
MappingProxyType = type(type.__dict__)
GenericAlias = type(list[int])
UnionType = type(int | str)
NoneType = type(None)
EllipsisType = type(...)
NotImplementedType = type(NotImplemented)


def _sample_coroutine() -> object:
    sample = _coroutine()
    sample.close()
    return sample


def _sample_traceback() -> object:
    # The library's own frames get no traceback.
    try:
        exec("raise LookupError")
    except LookupError as error:
        return error.__traceback__
    return None


def _sample_cell(captured: object = None) -> object:
    closure: Any = (lambda: captured).__closure__
    return closure[0]


# These types cost something to reach, so each is found on first use.
_SAMPLES: dict[str, Callable[[], object]] = {
    "AsyncGeneratorType": _async_generator,
    "CellType": _sample_cell,
    "ClassMethodDescriptorType": lambda: dict.__dict__["fromkeys"],
    "CodeType": lambda: _plain.__code__,
    "CoroutineType": _sample_coroutine,
    "FrameType": sys._getframe,
    "GeneratorType": _generator,
    "GetSetDescriptorType": lambda: getattr(FunctionType, "__code__"),
    "MemberDescriptorType": lambda: vars(type("Slotted", (), {"__slots__": ("slot",)}))["slot"],
    "MethodDescriptorType": lambda: str.join,
    "MethodType": lambda: _plain.__get__(0),
    "MethodWrapperType": lambda: object().__str__,
    "TracebackType": _sample_traceback,
    "WrapperDescriptorType": lambda: object.__init__,
}


def __getattr__(name: str) -> type:
    if name not in _SAMPLES:
        raise AttributeError(f"module 'types' has no attribute {name!r}", name=name, obj=sys.modules[__name__])
    found = globals()[name] = type(_SAMPLES[name]())
    return found


def resolve_bases(bases: Any) -> Any:
    resolved: list[object] = []
    changed = False
    for base in bases:
        if isinstance(base, type) or not hasattr(base, "__mro_entries__"):
            resolved.append(base)
            continue
        entries = base.__mro_entries__(bases)
        if not isinstance(entries, tuple):
            raise TypeError("__mro_entries__ must return a tuple")
        resolved += entries
        changed = True
    return tuple(resolved) if changed else bases


def prepare_class(name: str, bases: Any = (), kwds: dict[str, Any] | None = None) -> tuple[Any, Any, dict[str, Any]]:
    options = dict(kwds or ())
    meta = options.pop("metaclass", type)
    for rival in map(type, bases) if isinstance(meta, type) else ():
        if issubclass(rival, meta):
            meta = rival
        elif not issubclass(meta, rival):
            raise TypeError(
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass "
                "of the metaclasses of all its bases"
            )
    prepare = getattr(meta, "__prepare__", None)
    return meta, prepare(name, bases, **options) if prepare else {}, options


def new_class(
    name: str,
    bases: Iterable[object] = (),
    kwds: dict[str, Any] | None = None,
    exec_body: Callable[[Any], object] | None = None,
) -> Any:
    resolved = resolve_bases(bases)
    meta, namespace, options = prepare_class(name, resolved, kwds)
    if exec_body is not None:
        exec_body(namespace)
    if resolved is not bases:
        namespace["__orig_bases__"] = bases
    return meta(name, resolved, namespace, **options)


def get_original_bases(cls: type, /) -> Any:
    if not isinstance(cls, type):
        raise TypeError(f"Expected an instance of type, not {type(cls).__name__!r}")
    return vars(cls).get("__orig_bases__", cls.__bases__)


class DynamicClassAttribute(property):
    """A property that is invisible when looked up on the class."""

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            raise AttributeError
        return super().__get__(instance, owner)


class _AwaitableGenerator:
    def __init__(self, generator: Generator[Any, Any, Any]) -> None:
        self._generator = generator

    def __await__(self) -> Generator[Any, Any, Any]:
        return self._generator

    __iter__ = __await__

    def __next__(self) -> Any:
        return next(self._generator)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._generator, name)


def coroutine(func: Callable[..., Any]) -> Callable[..., Any]:
    from functools import wraps

    if not callable(func):
        raise TypeError("types.coroutine() expects a callable")

    @wraps(func)
    def start(*args: Any, **kwargs: Any) -> Any:
        result = func(*args, **kwargs)
        is_generator = type(result) is __getattr__("GeneratorType")
        return _AwaitableGenerator(result) if is_generator else result

    return start
