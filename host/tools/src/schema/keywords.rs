//! Reading a JSON Schema. A keyword of the wrong shape counts as absent.

use fuelbox_core::Value;
use fuelbox_core::value::JSON_TAG;

pub(super) fn list<'a>(schema: &'a Value, keyword: &str) -> Option<&'a [Value]> {
    schema.get(keyword)?.as_items()
}

pub(super) fn word<'a>(schema: &'a Value, keyword: &str) -> Option<&'a str> {
    schema.get(keyword)?.as_str()
}

pub(super) fn types(schema: &Value) -> impl Iterator<Item = &str> {
    list(schema, "type").unwrap_or_default().iter().chain(schema.get("type")).filter_map(Value::as_str)
}

/// Those of a union.
pub(super) fn members(schema: &Value) -> Option<&[Value]> {
    list(schema, "anyOf").or_else(|| list(schema, "oneOf"))
}

pub(super) fn choices(schema: &Value) -> Option<&[Value]> {
    list(schema, "enum").or_else(|| schema.get("const").map(std::slice::from_ref))
}

pub(super) fn properties(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let all = if let Some(Value::Dict(all)) = schema.get("properties") { &all[..] } else { &[] };
    all.iter().filter_map(|(name, property)| Some((name.as_str()?, property)))
}

pub(super) fn is_required(schema: &Value, name: &str) -> bool {
    list(schema, "required").unwrap_or_default().iter().any(|required| required.as_str() == Some(name))
}

/// The tag of the tagged objects that it describes.
pub(super) fn tag(schema: &Value) -> Option<&str> {
    word(schema.get("properties")?.get(JSON_TAG)?, "const")
}

/// What its `$ref` leads to.
pub(super) fn target<'a>(schema: &Value, root: &'a Value) -> Option<&'a Value> {
    word(schema, "$ref")?.strip_prefix('#')?.split('/').skip(1).try_fold(root, Value::get)
}
