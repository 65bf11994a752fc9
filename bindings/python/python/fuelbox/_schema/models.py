"""The annotations that are pydantic's to interpret. It is imported only once one of its own has been met."""

from __future__ import annotations

import functools
import sys
from typing import Any

from .._values import to_plain
from .shapes import Mismatch, Schema, Shape, Unsupported, any_float, tagged

_MAX_FAULTS_SHOWN = 3


def is_type(annotation: Any) -> bool:
    """A model, or a type such as `HttpUrl`."""
    return any(hasattr(annotation, name) for name in ("__get_pydantic_core_schema__", "__pydantic_validator__"))


def is_field(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("pydantic.fields"), "FieldInfo", ()))


def is_constraint(note: Any) -> bool:
    return type(note).__module__.partition(".")[0] in ("pydantic", "annotated_types") or is_type(note)


def constraints_of(field: Any) -> list[Any]:
    """All of a `Field` that concerns the value."""
    import pydantic

    return [*field.metadata, *([pydantic.Field(discriminator=field.discriminator)] if field.discriminator else [])]


@functools.cache
def _generator() -> Any:
    """Here a date crosses as a date, and not as text. Its bounds are left to pydantic."""
    from pydantic.json_schema import GenerateJsonSchema

    def float_schema(self: Any, schema: Any) -> Any:
        plain = GenerateJsonSchema.float_schema(self, schema)
        return any_float() if plain == {"type": "number"} else plain

    tags = ("bytes", "complex", "date", "datetime", "decimal", "time", "timedelta")
    methods = {f"{tag}_schema": lambda self, schema, tag=tag: tagged(tag) for tag in tags}
    return type("Generator", (GenerateJsonSchema,), {**methods, "float_schema": float_schema})


def _adapter(annotation: Any, mode: Any, prefix: str) -> tuple[Any, Schema]:
    try:
        import pydantic
    except ImportError:
        raise Unsupported("only pydantic could enforce its constraints, and that is not installed") from None
    try:
        adapter = pydantic.TypeAdapter(annotation)
        template = f"#/$defs/{prefix}{{model}}"
        return adapter, adapter.json_schema(mode=mode, ref_template=template, schema_generator=_generator())
    except (pydantic.PydanticUserError, pydantic.PydanticUndefinedAnnotation) as error:
        raise Unsupported(error.message.partition("\n")[0]) from None


def shape_of(annotation: Any, definitions: dict[str, Schema]) -> Shape:
    prefix = f"{len(definitions)}."
    adapter, schema = _adapter(annotation, "validation", prefix)
    definitions |= {prefix + name: part for name, part in schema.pop("$defs", {}).items()}

    def convert(value: Any) -> Any:
        try:
            return adapter.validate_python(to_plain(value), strict=False)
        except sys.modules["pydantic"].ValidationError as error:
            faults = [(".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors()]
            raise Mismatch("; ".join(": ".join(filter(None, it)) for it in faults[:_MAX_FAULTS_SHOWN])) from None

    return Shape(schema, convert)


def is_text(annotation: Any) -> bool:
    """Whether one of its types that is no model is dumped as text."""
    return _adapter(annotation, "serialization", "")[1].get("type") == "string"


def dumped_fields(model: Any) -> dict[str, Any] | None:
    """The annotation of each field that a dump has. `None` if a serializer of the whole model decides that."""
    decorators = model.__pydantic_decorators__
    if decorators.model_serializers:
        return None
    fields = {name: field for name, field in model.model_fields.items() if not field.exclude}
    custom = {name for serializer in decorators.field_serializers.values() for name in serializer.info.fields}
    custom |= {name for name, it in fields.items() if any("Serializ" in type(note).__name__ for note in it.metadata)}
    hints = {name: field.annotation for name, field in fields.items()}
    for name, computed in model.model_computed_fields.items():
        is_stated = type(computed.return_type).__name__ != "PydanticUndefinedType"
        getter = getattr(computed.wrapped_property, "fget", None)
        hints[name] = computed.return_type if is_stated else getattr(getter, "__annotations__", {}).get("return", Any)
    return {name: Any if name in custom or "*" in custom else hint for name, hint in hints.items()}
