"""Functions and decorators that speak to type checkers and do next to nothing at run time."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_overloads: dict[tuple[str, str], list[Any]] = {}


def cast(typ: Any, val: Any) -> Any:
    return val


def assert_type(val: Any, typ: Any, /) -> Any:
    return val


def assert_never(arg: object, /) -> None:
    shown = repr(arg)
    raise AssertionError(f"Expected code to be unreachable, but got: {shown[:100]}{'...' * (len(shown) > 100)}")


def reveal_type(obj: Any, /) -> Any:
    print(f"Runtime type is {type(obj).__name__!r}", file=sys.stderr)
    return obj


def _marked(target: Any, mark: str, value: object = True) -> Any:
    try:
        setattr(target, mark, value)
    except (AttributeError, TypeError):
        pass
    return target


def final(f: Any) -> Any:
    return _marked(f, "__final__")


def override(method: Any, /) -> Any:
    return _marked(method, "__override__")


def no_type_check(arg: Any) -> Any:
    return _marked(arg, "__no_type_check__")


def dataclass_transform(
    *,
    eq_default: bool = True,
    order_default: bool = False,
    kw_only_default: bool = False,
    frozen_default: bool = False,
    field_specifiers: tuple[Any, ...] = (),
    **kwargs: Any,
) -> Callable[[Any], Any]:
    settings = dict(
        eq_default=eq_default,
        order_default=order_default,
        kw_only_default=kw_only_default,
        frozen_default=frozen_default,
        field_specifiers=field_specifiers,
        kwargs=kwargs,
    )
    return lambda target: _marked(target, "__dataclass_transform__", settings)


def _full_name(function: Any) -> tuple[str, str]:
    function = getattr(function, "__func__", function)
    return getattr(function, "__module__", ""), getattr(function, "__qualname__", "")


def _unimplemented_overload(*args: Any, **kwargs: Any) -> None:
    raise NotImplementedError(
        "You should not call an overloaded function. A series of @overload-decorated functions outside a stub module "
        "should always be followed by an implementation that is not @overload-ed."
    )


def overload(func: Any) -> Any:
    _overloads.setdefault(_full_name(func), []).append(func)
    return _unimplemented_overload


def get_overloads(func: Any) -> list[Any]:
    return list(_overloads.get(_full_name(func), ()))


def clear_overloads() -> None:
    _overloads.clear()
