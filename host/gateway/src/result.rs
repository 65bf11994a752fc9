//! A server's results, as Python values. They are only data, so tagged objects stay dicts.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fuelbox_core::Value;
use fuelbox_tools::Secrets;

/// The one member of the object in which SDKs wrap a result that is no object itself.
pub(crate) const WRAPPER: &str = "result";

/// Where structured content gets the images and resources that came beside it.
const ATTACHMENTS: &str = "attachments";

/// `None` if it is malformed.
pub(crate) fn value(mut result: Value, is_wrapped: bool) -> Option<Value> {
    let blocks = match result.remove("content") {
        Some(Value::List(blocks)) => blocks,
        Some(Value::None) | None => Vec::new(),
        Some(_) => return None,
    };
    let Some(structured) = result.remove("structuredContent") else {
        let mut blocks = blocks.into_iter().map(block).collect::<Option<Vec<_>>>()?;
        return Some(if blocks.len() > 1 { Value::List(blocks) } else { blocks.pop().unwrap_or(Value::None) });
    };
    // Servers repeat structured content as text. Where their own SDK has sorted or rounded it, that copy is the truer.
    let copy = blocks.iter().find_map(text).and_then(|text| Value::from_untagged_json(text).ok());
    let truer = |data: Value| copy.clone().filter(|copy| is_copy(copy, &data)).unwrap_or(data);
    let mut value = if is_wrapped { truer(structured).remove(WRAPPER).map(truer)? } else { truer(structured) };
    let others = blocks.into_iter().filter(|block| text(block).is_none()).map(block).collect::<Option<Vec<_>>>()?;
    let has_room = value.get(ATTACHMENTS).is_none();
    match &mut value {
        _ if others.is_empty() => {}
        Value::Dict(members) if has_room => members.push((ATTACHMENTS.into(), others.into())),
        _ => return Some(Value::List([vec![value], others].concat())),
    }
    Some(value)
}

/// What an error result says.
pub(crate) fn message(mut result: Value, secrets: &Secrets) -> Option<String> {
    let blocks = result.get("content").and_then(Value::as_items).unwrap_or_default();
    let message = Vec::from_iter(blocks.iter().filter_map(text)).join("\n");
    if !message.is_empty() {
        return Some(message);
    }
    let mut structured = result.remove("structuredContent")?;
    // As text, a number may no longer look like the secret that it is.
    secrets.mask_value(&mut structured);
    structured.to_plain_json().ok()
}

fn text(block: &Value) -> Option<&str> {
    block.get("text").filter(|_| block.get("type").and_then(Value::as_str) == Some("text"))?.as_str()
}

/// Whether they differ only in the order of keys, and in integers that `data` has rounded to floats.
fn is_copy(copy: &Value, data: &Value) -> bool {
    match (copy, data) {
        (Value::List(copies), Value::List(items)) => {
            copies.len() == items.len() && copies.iter().zip(items).all(|(copy, item)| is_copy(copy, item))
        }
        (Value::Dict(copies), Value::Dict(members)) => {
            let mut members: HashMap<_, _> = members.iter().map(|(name, member)| (name.as_str(), member)).collect();
            copies.len() == members.len()
                && copies
                    .iter()
                    .all(|(name, copy)| members.remove(&name.as_str()).is_some_and(|own| is_copy(copy, own)))
        }
        (Value::BigInt(exact), Value::Float(rounded)) => exact.to_string().parse() == Ok(*rounded),
        _ => copy == data,
    }
}

/// Text is a `str`. Anything else is a dict as MCP spells it, with `bytes` in place of Base64.
fn block(mut block: Value) -> Option<Value> {
    if block.get("type")?.as_str()? == "text" {
        return block.remove("text").filter(|text| text.as_str().is_some());
    }
    decode(&mut block).map(|()| block)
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
