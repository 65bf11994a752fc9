//! The encoding of values in `wit/sandbox.wit`. Decoding trusts nothing, and neither direction recurses.

pub mod rows;

use std::collections::HashSet;
use std::ops::Range;

use super::{BigInt, MAX_DEPTH, Value};
use crate::Error;

mod tag {
    pub const NONE: u8 = 0;
    pub const FALSE: u8 = 1;
    pub const TRUE: u8 = 2;
    pub const INT: u8 = 3;
    pub const BIG_INT: u8 = 4;
    pub const FLOAT: u8 = 5;
    pub const COMPLEX: u8 = 6;
    pub const STR: u8 = 7;
    pub const BYTES: u8 = 8;
    pub const LIST: u8 = 9;
    pub const TUPLE: u8 = 10;
    pub const DICT: u8 = 11;
    pub const SET: u8 = 12;
    pub const FROZEN_SET: u8 = 13;
    pub const DECIMAL: u8 = 14;
    pub const DATE: u8 = 15;
    pub const TIME: u8 = 16;
    pub const DATE_TIME: u8 = 17;
    pub const TIME_DELTA: u8 = 18;
    pub const DATACLASS: u8 = 19;
    pub const OBJECT: u8 = 20;
}

/// Encodes a run's inputs as a dict. Of inputs with one name, the last counts.
pub fn encode_inputs(inputs: &[(String, Value)]) -> Result<Vec<u8>, Error> {
    encode_inputs_apart(inputs).map(|inputs| inputs.bytes)
}

/// Inputs that are encoded as a dict, from which some can be chosen.
#[derive(Default)]
pub struct Inputs {
    pub bytes: Vec<u8>,
    /// Each one's name, and the place of its entry.
    pub entries: Vec<(String, Range<usize>)>,
}

impl Inputs {
    /// A dict of the `wanted` ones.
    pub fn select(&self, wanted: impl Fn(&str) -> bool) -> Vec<u8> {
        let chosen = Vec::from_iter(self.entries.iter().filter(|(name, _)| wanted(name)));
        let mut bytes = [&[tag::DICT][..], &(chosen.len() as u32).to_le_bytes()].concat();
        chosen.into_iter().for_each(|(_, place)| bytes.extend_from_slice(&self.bytes[place.clone()]));
        bytes
    }
}

pub fn encode_inputs_apart(inputs: &[(String, Value)]) -> Result<Inputs, Error> {
    let (mut seen, mut entries) = (HashSet::new(), Vec::new());
    let distinct: Vec<_> = inputs.iter().rev().filter(|(name, _)| seen.insert(name)).collect();
    let mut encoder = Encoder { bytes: Vec::with_capacity(256), is_input: true };
    encoder.tag(tag::DICT).count(distinct.len()).map_err(Error::input)?;
    for (name, value) in distinct.into_iter().rev() {
        if !is_name(name) {
            return Err(Error::input(format!("{name:?} is not a valid name for a Python variable")));
        }
        let start = encoder.bytes.len();
        let encoded = encoder.tag(tag::STR).blob(name).and_then(|encoder| encoder.value(value));
        encoded.map_err(|cause| Error::input(format!("input '{name}' {cause}")))?;
        entries.push((name.clone(), start..encoder.bytes.len()));
    }
    Ok(Inputs { bytes: encoder.bytes, entries })
}

/// Encodes a value for the guest. The error completes a sentence whose subject is the value.
pub fn encode_input(value: &Value) -> Result<Vec<u8>, String> {
    let mut encoder = Encoder { bytes: Vec::new(), is_input: true };
    encoder.value(value).map_err(|cause| cause.to_string())?;
    Ok(encoder.bytes)
}

/// Encodes any value that [`decode`] can return.
pub fn encode_result(value: &Value) -> Result<Vec<u8>, Error> {
    let mut encoder = Encoder { bytes: Vec::new(), is_input: false };
    encoder.value(value).map_err(|cause| Error::internal(format!("a result {cause}")))?;
    Ok(encoder.bytes)
}

/// Leaves characters beyond ASCII to the interpreter, which has the tables.
fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_' || character > '\u{a0}')
}

struct Encoder {
    bytes: Vec<u8>,
    is_input: bool,
}

/// What is left to write of a container.
enum Pending<'a> {
    Items(&'a [Value]),
    Entries(&'a [(Value, Value)]),
    /// The first entry's key has been written.
    EntryValue(&'a [(Value, Value)]),
    Fields(&'a [(String, Value)]),
}

type Encoded<T> = Result<T, &'static str>;

impl Encoder {
    fn value(&mut self, value: &Value) -> Encoded<()> {
        let Some(children) = self.head(value)? else { return Ok(()) };
        let mut open = vec![children];
        while let Some(pending) = open.pop() {
            let (next, rest) = match pending {
                Pending::Items([item, rest @ ..]) => (item, Pending::Items(rest)),
                Pending::Entries(entries @ [(key, _), ..]) => (key, Pending::EntryValue(entries)),
                Pending::EntryValue([(_, value), rest @ ..]) => (value, Pending::Entries(rest)),
                Pending::Fields([(name, value), rest @ ..]) => {
                    self.blob(name)?;
                    (value, Pending::Fields(rest))
                }
                _ => continue,
            };
            open.push(rest);
            open.extend(self.head(next)?);
            if open.len() > MAX_DEPTH {
                return Err("nests more than 200 deep");
            }
        }
        Ok(())
    }

    /// Writes a value up to its children, and returns those.
    fn head<'a>(&mut self, value: &'a Value) -> Encoded<Option<Pending<'a>>> {
        match value {
            Value::None => self.tag(tag::NONE),
            Value::Bool(truth) => self.tag(if *truth { tag::TRUE } else { tag::FALSE }),
            Value::Int(number) => self.tag(tag::INT).raw(number.to_le_bytes()),
            Value::BigInt(number) => match i64::try_from(&number.0) {
                Ok(small) => self.tag(tag::INT).raw(small.to_le_bytes()),
                Err(_) => self.tag(tag::BIG_INT).blob(number.to_le_bytes())?,
            },
            Value::Float(number) => self.tag(tag::FLOAT).raw(number.to_le_bytes()),
            Value::Complex(real, imag) => self.tag(tag::COMPLEX).raw(real.to_le_bytes()).raw(imag.to_le_bytes()),
            Value::Str(text) => self.tag(tag::STR).blob(text)?,
            Value::Bytes(bytes) => self.tag(tag::BYTES).blob(bytes)?,
            Value::Decimal(text) => self.tag(tag::DECIMAL).blob(text)?,
            Value::Date(text) => self.tag(tag::DATE).blob(text)?,
            Value::Time(text) => self.tag(tag::TIME).blob(text)?,
            Value::DateTime { iso, zone } => self.tag(tag::DATE_TIME).blob(iso)?.blob(zone.as_deref().unwrap_or(""))?,
            Value::TimeDelta { days, seconds, microseconds } => {
                let head = self.tag(tag::TIME_DELTA).raw(days.to_le_bytes());
                head.raw(seconds.to_le_bytes()).raw(microseconds.to_le_bytes())
            }
            Value::Object { .. } if self.is_input => return Err("holds an object of which only the repr is known"),
            Value::Object { class, repr } => self.tag(tag::OBJECT).blob(class)?.blob(repr)?,
            Value::List(items) => return self.items(tag::LIST, items),
            Value::Tuple(items) => return self.items(tag::TUPLE, items),
            Value::Set(items) => return self.items(tag::SET, items),
            Value::FrozenSet(items) => return self.items(tag::FROZEN_SET, items),
            Value::Dict(entries) => {
                self.tag(tag::DICT).count(entries.len())?;
                return Ok(Some(Pending::Entries(entries)));
            }
            Value::Dataclass { class, fields } => {
                self.tag(tag::DATACLASS).blob(class)?.count(fields.len())?;
                return Ok(Some(Pending::Fields(fields)));
            }
        };
        Ok(None)
    }

    fn items<'a>(&mut self, tag: u8, items: &'a [Value]) -> Encoded<Option<Pending<'a>>> {
        self.tag(tag).count(items.len())?;
        Ok(Some(Pending::Items(items)))
    }

    fn tag(&mut self, tag: u8) -> &mut Self {
        self.raw([tag])
    }

    fn raw(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.bytes.extend_from_slice(bytes.as_ref());
        self
    }

    fn count(&mut self, count: usize) -> Encoded<&mut Self> {
        Ok(self.raw(u32::try_from(count).map_err(|_| "is too large for the sandbox")?.to_le_bytes()))
    }

    fn blob(&mut self, bytes: impl AsRef<[u8]>) -> Encoded<&mut Self> {
        Ok(self.count(bytes.as_ref().len())?.raw(bytes))
    }
}

#[derive(Debug, PartialEq)]
pub enum DecodeError {
    Malformed,
    TooDeep,
    TooLarge,
}

/// Decodes one value, whose containers may take at most `memory` bytes.
pub fn decode(bytes: &[u8], memory: u64) -> Result<Value, DecodeError> {
    let mut decoder = Decoder::new(bytes, memory);
    let value = decoder.value()?;
    if decoder.bytes.is_empty() { Ok(value) } else { Err(DecodeError::Malformed) }
}

enum Head {
    Whole(Value),
    Opens(Container),
}

struct Container {
    tag: u8,
    expected: usize,
    children: Vec<Value>,
    /// For a dataclass, the names of the class and of its fields.
    class: String,
    names: Vec<String>,
}

impl Container {
    fn close(self) -> Value {
        match self.tag {
            tag::LIST => Value::List(self.children),
            tag::TUPLE => Value::Tuple(self.children),
            tag::SET => Value::Set(self.children),
            tag::FROZEN_SET => Value::FrozenSet(self.children),
            tag::DICT => {
                let mut children = self.children.into_iter();
                Value::Dict(std::iter::from_fn(|| Some((children.next()?, children.next()?))).collect())
            }
            _ => Value::Dataclass { class: self.class, fields: self.names.into_iter().zip(self.children).collect() },
        }
    }
}

struct Decoder<'a> {
    bytes: &'a [u8],
    /// How many more children there is memory for.
    slots: usize,
}

impl<'a> Decoder<'a> {
    fn new(bytes: &'a [u8], memory: u64) -> Self {
        Self { bytes, slots: usize::try_from(memory).unwrap_or(usize::MAX) / size_of::<Value>() }
    }

    fn value(&mut self) -> Result<Value, DecodeError> {
        let mut open: Vec<Container> = Vec::new();
        loop {
            let finished = match open.pop_if(|container| container.children.len() == container.expected) {
                Some(container) => container.close(),
                None => {
                    if let Some(parent) = open.last_mut().filter(|parent| parent.tag == tag::DATACLASS) {
                        parent.names.push(self.text()?);
                    }
                    match self.head()? {
                        Head::Whole(value) => value,
                        Head::Opens(_) if open.len() == MAX_DEPTH => return Err(DecodeError::TooDeep),
                        Head::Opens(container) => {
                            open.push(container);
                            continue;
                        }
                    }
                }
            };
            match open.last_mut() {
                Some(parent) => parent.children.push(finished),
                None => return Ok(finished),
            }
        }
    }

    fn head(&mut self) -> Result<Head, DecodeError> {
        let [tag] = self.array()?;
        Ok(Head::Whole(match tag {
            tag::NONE => Value::None,
            tag::FALSE => Value::Bool(false),
            tag::TRUE => Value::Bool(true),
            tag::INT => Value::Int(i64::from_le_bytes(self.array()?)),
            tag::BIG_INT => BigInt::from_le_bytes(self.blob()?).into(),
            tag::FLOAT => Value::Float(f64::from_le_bytes(self.array()?)),
            tag::COMPLEX => Value::Complex(f64::from_le_bytes(self.array()?), f64::from_le_bytes(self.array()?)),
            tag::STR => Value::Str(self.text()?),
            tag::BYTES => Value::Bytes(self.blob()?.to_vec()),
            tag::DECIMAL => Value::Decimal(self.text()?),
            tag::DATE => Value::Date(self.text()?),
            tag::TIME => Value::Time(self.text()?),
            tag::DATE_TIME => Value::DateTime { iso: self.text()?, zone: Some(self.text()?).filter(|z| !z.is_empty()) },
            tag::TIME_DELTA => Value::TimeDelta {
                days: i32::from_le_bytes(self.array()?),
                seconds: u32::from_le_bytes(self.array()?),
                microseconds: u32::from_le_bytes(self.array()?),
            },
            tag::OBJECT => Value::Object { class: self.text()?, repr: self.text()? },
            tag::LIST..=tag::FROZEN_SET | tag::DATACLASS => return self.container(tag).map(Head::Opens),
            _ => return Err(DecodeError::Malformed),
        }))
    }

    fn container(&mut self, tag: u8) -> Result<Container, DecodeError> {
        let class = if tag == tag::DATACLASS { self.text()? } else { String::new() };
        let expected = self.count()?.saturating_mul(if tag == tag::DICT { 2 } else { 1 });
        if expected > self.bytes.len() {
            return Err(DecodeError::Malformed);
        }
        self.slots = self.slots.checked_sub(expected).ok_or(DecodeError::TooLarge)?;
        Ok(Container { tag, expected, children: Vec::with_capacity(expected), class, names: Vec::new() })
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let (array, rest) = self.bytes.split_first_chunk().ok_or(DecodeError::Malformed)?;
        self.bytes = rest;
        Ok(*array)
    }

    fn count(&mut self) -> Result<usize, DecodeError> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }

    fn blob(&mut self) -> Result<&'a [u8], DecodeError> {
        let length = self.count()?;
        self.bytes.split_off(..length).ok_or(DecodeError::Malformed)
    }

    fn text(&mut self) -> Result<String, DecodeError> {
        str::from_utf8(self.blob()?).map(str::to_owned).map_err(|_| DecodeError::Malformed)
    }
}

#[cfg(test)]
mod tests;
