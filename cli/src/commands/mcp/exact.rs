//! The SDK holds JSON as `serde_json::Value`, which rounds big integers and sorts keys. This keeps values whole.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::task::EVALUATE;

/// Clients' parsers give up at about a hundred levels.
const DEEPEST: usize = 64;

/// A call of `evaluate` with its `inputs` as a string of their JSON, which the SDK leaves alone. `None` for any other.
pub fn with_inputs_quoted(message: &[u8]) -> Option<Vec<u8>> {
    #[derive(Deserialize)]
    struct Message<'a> {
        method: String,
        #[serde(borrow)]
        params: Params<'a>,
    }
    #[derive(Deserialize)]
    struct Params<'a> {
        name: String,
        #[serde(borrow)]
        arguments: Arguments<'a>,
    }
    #[derive(Deserialize)]
    struct Arguments<'a> {
        #[serde(borrow)]
        inputs: &'a RawValue,
    }
    let Message { method, params } = serde_json::from_slice(message).ok()?;
    let inputs = params.arguments.inputs.get();
    if method != "tools/call" || params.name != EVALUATE || !inputs.starts_with('{') {
        return None;
    }
    let start = inputs.as_ptr().addr() - message.as_ptr().addr();
    Some([&message[..start], Json::from(inputs).to_string().as_bytes(), &message[start + inputs.len()..]].concat())
}

/// The value as JSON of at most `most` bytes. The error says why that cannot be.
pub fn json(value: &fuelbox::Value, most: usize) -> Result<Json, String> {
    let text = serde_json::value::to_raw_value(value).map_err(|error| error.to_string())?;
    if text.get().len() > most {
        return Err(format!("it takes {} bytes of JSON, and at most {most} are shown", text.get().len()));
    }
    convert(&text, DEEPEST).map_err(|error| error.to_string())
}

fn convert(raw: &RawValue, depth: usize) -> anyhow::Result<Json> {
    let text = raw.get();
    let nested = |raw| {
        anyhow::ensure!(depth > 0, "it nests more than {DEEPEST} deep");
        convert(raw, depth - 1)
    };
    if text.starts_with('[') {
        return serde_json::from_str::<Vec<&RawValue>>(text)?.into_iter().map(nested).collect();
    }
    if text.starts_with('{') {
        let members = serde_json::from_str::<BTreeMap<String, &RawValue>>(text)?;
        return members.into_iter().map(|(name, member)| Ok((name, nested(member)?))).collect();
    }
    let is_integer = text.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit());
    let fits = || text.parse::<i64>().is_ok() || text.parse::<u64>().is_ok();
    anyhow::ensure!(!is_integer || fits(), "it holds an integer of more than 64 bits");
    Ok(serde_json::from_str(text)?)
}
