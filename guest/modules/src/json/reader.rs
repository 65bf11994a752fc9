//! From JSON text to values.

use std::borrow::Cow;

use fuelbox_runtime::heap::hash_bytes;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::int::INT;

use super::Malformed;
use super::quoting::read_quoted;

/// Any integer of this many digits fits an `i64`.
const SMALL_DIGITS: usize = 18;

/// The program's own ways to build values.
#[derive(Clone, Copy)]
pub struct Hooks<'a> {
    pub object: Option<&'a Value>,
    pub pairs: Option<&'a Value>,
    pub float: Option<&'a Value>,
    pub int: Option<&'a Value>,
    pub constant: Option<&'a Value>,
}

pub struct Reader<'a> {
    document: &'a Ref<Str>,
    bytes: &'a [u8],
    at: usize,
    is_strict: bool,
    hooks: Hooks<'a>,
    /// Keys seen lately, by hash, so that objects of one shape share them.
    keys: Vec<Option<Ref<Str>>>,
    /// The items of every open array, and the keys and values of every open object, so that each is sized once.
    pending: Vec<Value>,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Ref<Str>, at: usize, is_strict: bool, hooks: Hooks<'a>) -> Self {
        Self { document, bytes: document.as_bytes(), at, is_strict, hooks, keys: Vec::new(), pending: Vec::new() }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn whole_document(&mut self) -> PyResult {
        self.skip_space();
        let value = self.value()?;
        if self.skip_space().is_some() { Err(self.fail("Extra data")) } else { Ok(value) }
    }

    #[cold]
    fn fail(&self, message: &'static str) -> Raised {
        Malformed(message, self.at).raise(self.document)
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    /// Gives the byte that it stops at.
    #[inline]
    fn skip_space(&mut self) -> Option<u8> {
        loop {
            match self.peek() {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                other => return other,
            }
        }
    }

    #[inline]
    fn take(&mut self, word: &str) -> bool {
        let is_next = self.bytes[self.at..].starts_with(word.as_bytes());
        self.at += if is_next { word.len() } else { 0 };
        is_next
    }

    pub fn value(&mut self) -> PyResult {
        match self.peek() {
            Some(b'"') => Ok(match self.string()? {
                Cow::Borrowed(text) => self.document.part(text).into(),
                Cow::Owned(text) => text.into_value(),
            }),
            Some(b'{') => self.object(),
            Some(b'[') => self.array(),
            Some(b'0'..=b'9') => self.number(),
            Some(b'-') if self.has_digit_at(self.at + 1) => self.number(),
            Some(b't') if self.take("true") => Ok(Value::TRUE),
            Some(b'f') if self.take("false") => Ok(Value::FALSE),
            Some(b'n') if self.take("null") => Ok(Value::NONE),
            _ => self.constant(),
        }
    }

    fn constant(&mut self) -> PyResult {
        let constants = [("NaN", f64::NAN), ("Infinity", f64::INFINITY), ("-Infinity", f64::NEG_INFINITY)];
        let Some((word, value)) = constants.into_iter().find(|(word, _)| self.take(word)) else {
            return Err(self.fail("Expecting value"));
        };
        self.hooks.constant.map_or_else(|| Ok(Value::float(value)), |hook| hook.call1(&word.into_value()))
    }

    #[inline]
    fn string(&mut self) -> PyResult<Cow<'a, str>> {
        let (text, end) = read_quoted(self.document, self.at + 1, self.is_strict)?;
        self.at = end;
        Ok(text)
    }

    fn key(&mut self) -> PyResult {
        let text = self.string()?;
        if self.keys.is_empty() {
            self.keys.resize((self.bytes.len() / 32).clamp(1, 256).next_power_of_two(), None);
        }
        let (hash, mask) = (hash_bytes(text.as_bytes()) as usize, self.keys.len() - 1);
        let (first, second) = (hash & mask, hash >> 8 & mask);
        for slot in [first, second] {
            if let Some(key) =
                self.keys[slot].as_ref().filter(|key| key.len() == text.len() && key.bytes().eq(text.bytes()))
            {
                return Ok(key.to_value());
            }
        }
        let slot = if self.keys[first].is_none() { first } else { second };
        Ok(self.keys[slot].insert(Str::new(&text)).to_value())
    }

    #[inline]
    fn has_digit_at(&self, offset: usize) -> bool {
        self.bytes.get(offset).is_some_and(u8::is_ascii_digit)
    }

    /// Moves past a prefix of this length and the digits after it, if there are any.
    #[inline]
    fn take_digits_after(&mut self, prefix: usize) {
        if self.has_digit_at(self.at + prefix) {
            self.at += prefix + 1;
            while self.has_digit_at(self.at) {
                self.at += 1;
            }
        }
    }

    fn number(&mut self) -> PyResult {
        let (start, is_negative) = (self.at, self.take("-"));
        let first_digit = self.at;
        if !self.take("0") {
            self.take_digits_after(0);
        }
        let digits = &self.bytes[first_digit..self.at];
        if self.peek() == Some(b'.') {
            self.take_digits_after(1);
        }
        if matches!(self.peek(), Some(b'e' | b'E')) {
            self.take_digits_after(1 + usize::from(matches!(self.bytes.get(self.at + 1), Some(b'+' | b'-'))));
        }
        let is_float = self.at > first_digit + digits.len();
        let text = || &self.document[start..self.at];
        match if is_float { self.hooks.float } else { self.hooks.int } {
            Some(hook) => hook.call1(&text().into_value()),
            None if is_float => Ok(Value::float(text().parse().unwrap_or(f64::NAN))),
            None if digits.len() > SMALL_DIGITS => INT.get().into_value().call1(&text().into_value()),
            None => {
                let magnitude = digits.iter().fold(0, |total, digit| total * 10 + i64::from(digit - b'0'));
                Ok(Value::int(if is_negative { -magnitude } else { magnitude }))
            }
        }
    }

    /// Moves past an opening bracket, and tells whether an item follows.
    #[inline]
    fn open(&mut self, closer: u8) -> bool {
        self.at += 1;
        let is_empty = self.skip_space() == Some(closer);
        self.at += usize::from(is_empty);
        !is_empty
    }

    /// Moves past the comma or bracket after an item, and tells whether another follows.
    #[inline]
    fn continues(&mut self, closer: u8, trailing_comma: &'static str) -> PyResult<bool> {
        match self.skip_space() {
            Some(b',') => {
                let comma = self.at;
                if self.open(closer) { Ok(true) } else { Err(Malformed(trailing_comma, comma).raise(self.document)) }
            }
            Some(byte) if byte == closer => {
                self.at += 1;
                Ok(false)
            }
            _ => Err(self.fail("Expecting ',' delimiter")),
        }
    }

    fn array(&mut self) -> PyResult {
        let _nested = limits::nest(" while decoding a JSON array from a unicode string")?;
        let (base, mut has_item) = (self.pending.len(), self.open(b']'));
        while has_item {
            let item = self.value()?;
            self.pending.push(item);
            has_item = self.continues(b']', "Illegal trailing comma before end of array")?;
        }
        Ok(List::new(self.pending.drain(base..).collect()).into())
    }

    fn object(&mut self) -> PyResult {
        let _nested = limits::nest(" while decoding a JSON object from a unicode string")?;
        let (base, mut has_item) = (self.pending.len(), self.open(b'}'));
        while has_item {
            if self.peek() != Some(b'"') {
                return Err(self.fail("Expecting property name enclosed in double quotes"));
            }
            let key = self.key()?;
            if self.skip_space() != Some(b':') {
                return Err(self.fail("Expecting ':' delimiter"));
            }
            self.at += 1;
            self.skip_space();
            let value = self.value()?;
            self.pending.extend([key, value]);
            has_item = self.continues(b'}', "Illegal trailing comma before end of object")?;
        }
        let mut parts = self.pending.drain(base..);
        let len = parts.len() / 2;
        let mut members = std::iter::from_fn(|| parts.next().zip(parts.next()));
        if let Some(hook) = self.hooks.pairs {
            return hook.call1(&members.map(|(key, value)| tuple![key, value]).collect::<Vec<_>>().into_value());
        }
        let object = Dict::with_capacity(len);
        members.try_for_each(|(key, value)| object.set(key, value))?;
        match self.hooks.object {
            Some(hook) => hook.call1(object.as_value()),
            None => Ok(object.into()),
        }
    }
}
