//! A server's results, as Python values.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value as Json;

use crate::value::JSON_TAG;
use crate::{BigInt, Value};

/// The one member of the object in which SDKs wrap a result that is no object itself.
pub(super) const WRAPPER: &str = "result";

/// `None` if it is malformed.
pub(super) fn value(result: CallToolResult, is_wrapped: bool) -> Option<Value> {
    let Some(mut structured) = result.structured_content else {
        let mut blocks = result.content.into_iter().map(block).collect::<Option<Vec<_>>>()?;
        return Some(if blocks.len() > 1 { Value::List(blocks) } else { blocks.pop().unwrap_or(Value::None) });
    };
    let texts = Vec::from_iter(result.content.iter().filter_map(text));
    if is_wrapped {
        if let Some(Value::Dict(mut members)) = texts.iter().find_map(|text| as_written(text, &structured)) {
            return members.pop().filter(|(name, _)| members.is_empty() && name.as_str() == Some(WRAPPER)).map(|m| m.1);
        }
        structured = structured.get_mut(WRAPPER)?.take();
    }
    let item_by_item = || {
        let items = structured.as_array().filter(|items| items.len() == texts.len())?;
        texts.iter().zip(items).map(|(text, item)| as_written(text, item)).collect::<Option<_>>().map(Value::List)
    };
    let written = texts.iter().find_map(|text| as_written(text, &structured)).or_else(item_by_item);
    Some(written.unwrap_or_else(|| plain(structured)))
}

/// What an error result says.
pub(super) fn message(result: CallToolResult) -> Option<String> {
    let message = Vec::from_iter(result.content.iter().filter_map(text)).join("\n");
    if message.is_empty() { result.structured_content.map(|json| json.to_string()) } else { Some(message) }
}

fn text(block: &ContentBlock) -> Option<&str> {
    if let ContentBlock::Text(block) = block { Some(&block.text) } else { None }
}

/// Servers repeat structured content as text. Only that copy still has the order of keys, and integers past 64 bits.
fn as_written(text: &str, structured: &Json) -> Option<Value> {
    let is_copy = !text.contains(JSON_TAG) && serde_json::from_str::<Json>(text).is_ok_and(|json| json == *structured);
    is_copy.then(|| Value::from_json(text).ok())?
}

/// A server's data is only data, so tagged objects stay dicts. The parser has bounded the depth.
fn plain(json: Json) -> Value {
    match json {
        Json::Null => Value::None,
        Json::Bool(truth) => Value::Bool(truth),
        Json::Number(number) => match (number.as_i64(), number.as_u64()) {
            (Some(small), _) => Value::Int(small),
            (_, Some(large)) => BigInt::from_le_bytes(&i128::from(large).to_le_bytes()).into(),
            _ => Value::Float(number.as_f64().unwrap_or(f64::NAN)),
        },
        Json::String(text) => Value::Str(text),
        Json::Array(items) => Value::List(items.into_iter().map(plain).collect()),
        Json::Object(members) => {
            Value::Dict(members.into_iter().map(|(key, item)| (key.into(), plain(item))).collect())
        }
    }
}

/// Text is a `str`. Anything else is a dict as MCP spells it, with `bytes` in place of Base64.
fn block(block: ContentBlock) -> Option<Value> {
    if let ContentBlock::Text(block) = block {
        return Some(Value::Str(block.text));
    }
    let mut value = plain(serde_json::to_value(block).ok()?);
    decode(&mut value)?;
    Some(value)
}

fn decode(block: &mut Value) -> Option<()> {
    let Value::Dict(members) = block else { return Some(()) };
    for (name, member) in members {
        match (name.as_str()?, &*member) {
            ("data" | "blob", Value::Str(text)) => *member = Value::Bytes(BASE64_STANDARD.decode(text).ok()?),
            ("resource", _) => decode(member)?,
            _ => {}
        }
    }
    Some(())
}
