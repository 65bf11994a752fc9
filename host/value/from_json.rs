//! JSON as values. Each level is parsed from its raw text, since `serde_json` itself would round big integers.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{BigInt, DEEPEST, JSON_TAG, Value};
use crate::Error;

/// A tagged dict takes three levels of JSON for one of its own.
const DEEPEST_JSON: usize = 3 * DEEPEST + 1;

impl Value {
    /// Parses standard JSON, keeping the order of keys and every digit of an integer.
    /// The tagged objects that a value serialises to are understood as well, and are the way to give NaN.
    ///
    /// ```
    /// use fuelbox::Value;
    ///
    /// assert_eq!(Value::from_json("[1, 2.0]")?, Value::List(vec![Value::Int(1), Value::Float(2.0)]));
    /// assert_eq!(Value::from_json(r#"{"$python": "bytes", "value": "00ff"}"#)?, Value::Bytes(vec![0, 255]));
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let json = json.strip_prefix('\u{feff}').unwrap_or(json);
        let explained = |error: serde_json::Error| match likely_slip(json, &error) {
            Some(slip) => invalid(format_args!("{error}; {slip}")),
            None => invalid(error),
        };
        convert(serde_json::from_str(json).map_err(explained)?, 0, object)
    }

    /// With no meaning given to the tag, which a schema names in order to describe a tagged object.
    pub(crate) fn from_untagged_json(json: &str) -> Result<Self, Error> {
        let dict = |keys: Vec<String>, values| Ok(Self::Dict(keys.into_iter().map(Self::Str).zip(values).collect()));
        convert(serde_json::from_str(json).map_err(invalid)?, 0, dict)
    }
}

/// Names the habit from Python, JavaScript or a chat that stopped the parser, whose own words say only what it wanted.
fn likely_slip(json: &str, error: &serde_json::Error) -> Option<&'static str> {
    let line_start: usize = json.split_inclusive('\n').take(error.line().checked_sub(1)?).map(str::len).sum();
    let (before, found) = json.split_at_checked(line_start + error.column().checked_sub(1)?)?;
    let starts = |words: &[&str]| words.iter().any(|word| found.starts_with(word));
    Some(if !error.is_syntax() {
        return None;
    } else if starts(&["NaN", "Infinity"]) {
        r#"JSON has no NaN or Infinity, so write null, or {"$python": "float", "value": "nan"}"#
    } else if starts(&["True", "False", "None"]) {
        "JSON spells these true, false and null"
    } else if starts(&["]", "}"]) && before.trim_end().ends_with(',') {
        "JSON takes no comma before a closing bracket"
    } else if starts(&["//", "/*", "#"]) {
        "JSON has no comments"
    } else if starts(&["```"]) {
        "remove the Markdown fence"
    } else if starts(&["'", "\u{2018}", "\u{201c}"]) {
        "a string needs straight double quotes"
    } else if serde_json::from_str::<&RawValue>(before).is_err() || !starts(&["{", "["]) {
        return None;
    } else if before.ends_with('\r') {
        "a carriage return alone does not end a line"
    } else {
        "there is more than one value"
    })
}

fn invalid(cause: impl fmt::Display) -> Error {
    Error::input(format!("invalid JSON: {cause}"))
}

type MakeObject = fn(Vec<String>, Vec<Value>) -> Result<Value, Error>;

fn convert(json: &RawValue, depth: usize, object: MakeObject) -> Result<Value, Error> {
    let json = json.get();
    if depth > DEEPEST_JSON {
        return Err(Error::input(format!("the JSON nests more than {DEEPEST} deep")));
    }
    let mut children = Vec::new();
    if json.starts_with('[') {
        for item in items(json)? {
            children.push(convert(item, depth + 1, object)?);
        }
        Ok(Value::List(children))
    } else if json.starts_with('{') {
        let (keys, values) = members(json)?;
        for value in values {
            children.push(convert(value, depth + 1, object)?);
        }
        object(keys, children)
    } else {
        scalar(json)
    }
}

// These are kept out of `convert`, so that its frame is small enough to recurse on a small stack.

#[inline(never)]
fn items(json: &str) -> Result<Vec<&RawValue>, Error> {
    serde_json::from_str(json).map_err(invalid)
}

#[inline(never)]
fn members(json: &str) -> Result<(Vec<String>, Vec<&RawValue>), Error> {
    serde_json::Deserializer::from_str(json).deserialize_map(Members).map_err(invalid)
}

#[inline(never)]
fn scalar(json: &str) -> Result<Value, Error> {
    match json {
        "null" => Ok(Value::None),
        "true" | "false" => Ok(Value::Bool(json == "true")),
        _ if json.starts_with('"') => serde_json::from_str(json).map(Value::Str).map_err(invalid),
        _ if json.contains(['.', 'e', 'E']) => json.parse().map(Value::Float).map_err(invalid),
        _ => json.parse().map(Value::Int).or_else(|_| json.parse::<BigInt>().map(Value::from)),
    }
}

#[inline(never)]
fn object(keys: Vec<String>, values: Vec<Value>) -> Result<Value, Error> {
    let mut members: Vec<_> = keys.into_iter().zip(values).collect();
    let mut take = |key| members.iter().position(|member| member.0 == key).map(|index| members.remove(index).1);
    let Some(tag) = take(JSON_TAG) else {
        return Ok(Value::Dict(members.into_iter().map(|(key, value)| (Value::Str(key), value)).collect()));
    };
    let tag = tag.as_str().unwrap_or_default();
    let detail = take(if tag == "datetime" { "zone" } else { "class" }).and_then(into_text);
    let value = take("value").and_then(|value| untag(tag, value, detail)).filter(|_| members.is_empty());
    value.ok_or_else(|| Error::input(format!("the object with \"{JSON_TAG}\": {tag:?} is not a valid tagged value")))
}

fn untag(tag: &str, value: Value, detail: Option<String>) -> Option<Value> {
    Some(match (tag, value) {
        ("int", Value::Str(text)) => {
            let (sign, magnitude) = text.split_once("0x")?;
            BigInt(num_bigint::BigInt::parse_bytes(format!("{sign}{magnitude}").as_bytes(), 16)?).into()
        }
        ("float", Value::Str(text)) => Value::Float(text.parse().ok()?),
        ("complex", Value::List(parts)) => match parts[..] {
            [Value::Float(real), Value::Float(imag)] => Value::Complex(real, imag),
            _ => return None,
        },
        ("bytes", Value::Str(text)) => Value::Bytes(hex::decode(text).ok()?),
        ("tuple", Value::List(items)) => Value::Tuple(items),
        ("set", Value::List(items)) => Value::Set(items),
        ("frozenset", Value::List(items)) => Value::FrozenSet(items),
        ("dict", Value::List(pairs)) => Value::Dict(pairs.into_iter().map(into_pair).collect::<Option<_>>()?),
        ("decimal", Value::Str(text)) => Value::Decimal(text),
        ("date", Value::Str(text)) => Value::Date(text),
        ("time", Value::Str(text)) => Value::Time(text),
        ("datetime", Value::Str(iso)) => Value::DateTime { iso, zone: detail },
        ("timedelta", Value::List(parts)) => match parts[..] {
            [Value::Int(days), Value::Int(seconds), Value::Int(microseconds)] => Value::TimeDelta {
                days: days.try_into().ok()?,
                seconds: seconds.try_into().ok()?,
                microseconds: microseconds.try_into().ok()?,
            },
            _ => return None,
        },
        ("dataclass", Value::Dict(entries)) => {
            let fields = entries.into_iter().map(|(name, value)| Some((into_text(name)?, value)));
            Value::Dataclass { class: detail?, fields: fields.collect::<Option<_>>()? }
        }
        ("object", Value::Str(repr)) => Value::Object { class: detail?, repr },
        _ => return None,
    })
}

fn into_text(value: Value) -> Option<String> {
    if let Value::Str(text) = value { Some(text) } else { None }
}

fn into_pair(value: Value) -> Option<(Value, Value)> {
    let Value::List(items) = value else { return None };
    <[Value; 2]>::try_from(items).ok().map(Into::into)
}

/// An object's keys and raw values, in their order.
struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = (Vec<String>, Vec<&'de RawValue>);

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| object.next_entry::<String, &RawValue>().transpose()).collect()
    }
}
