//! The text that is searched. The engine counts bytes, and Python counts characters.

use std::ops::Range;

use fuelbox_regex::Encoding;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::{Buffer, Bytes};

#[derive(Clone)]
pub enum Subject {
    Text(Ref<Str>),
    /// The contents, copied unless they are immutable, and the object that was given.
    Binary(Ref<Bytes>, Value),
}

impl Subject {
    #[inline]
    pub fn new(value: &Value, encoding: Encoding) -> PyResult<Self> {
        match (value.downcast::<Str>(), encoding) {
            (Some(text), Encoding::Utf8) => Ok(Self::Text(text.clone())),
            (Some(_), Encoding::Bytes) => bail!(TypeError, "cannot use a bytes pattern on a string-like object"),
            (None, _) => Self::binary(value, encoding),
        }
    }

    fn binary(value: &Value, encoding: Encoding) -> PyResult<Self> {
        let Some(buffer) = Buffer::try_of(value)? else {
            bail!(TypeError, "expected string or bytes-like object, got '{}'", value.type_name());
        };
        if encoding == Encoding::Utf8 {
            bail!(TypeError, "cannot use a string pattern on a bytes-like object");
        }
        Ok(Self::Binary(value.downcast().cloned().unwrap_or_else(|| Bytes::new(buffer.to_vec())), value.clone()))
    }

    pub fn object(&self) -> &Value {
        match self {
            Self::Text(text) => text.as_value(),
            Self::Binary(_, object) => object,
        }
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Binary(bytes, _) => bytes,
        }
    }

    /// The bytes between `pos` and `endpos`.
    #[inline]
    pub fn window(&self, positions: Range<i64>) -> Range<usize> {
        let len = self.bytes().len();
        let offset = |position: i64| match (position.clamp(0, len as i64) as usize, self) {
            (index, Self::Text(text)) if 0 < index && index < len => text.byte_offset(index),
            (index, _) => index,
        };
        offset(positions.start)..offset(positions.end)
    }

    pub fn position(&self, offset: usize) -> i64 {
        match self {
            Self::Text(text) => text.char_index(offset) as i64,
            Self::Binary(..) => offset as i64,
        }
    }

    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Value {
        match self {
            Self::Text(text) if range.len() == text.len() && text.as_value().exact::<Str>().is_some() => {
                text.to_value()
            }
            Self::Text(text) => text.part(text.get(range).unwrap_or_default()).into(),
            Self::Binary(bytes, _) => Bytes::new(&bytes[range]).into(),
        }
    }

    /// A `str` or a `bytes`, whichever this is.
    pub fn like(&self, contents: Vec<u8>) -> Value {
        match self {
            Self::Text(_) => String::from_utf8(contents).unwrap_or_default().into_value(),
            Self::Binary(..) => Bytes::new(contents).into(),
        }
    }
}
