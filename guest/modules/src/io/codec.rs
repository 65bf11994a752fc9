//! An encoding partway through a stream. Valid UTF-8 is handled here, and the rest by `_codecs`.

use std::borrow::Cow;

use fuelbox_runtime::import::import;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::{Buffer, Bytes};
use fuelbox_text::codecs::find_surrogate;

#[derive(Clone, Copy)]
pub struct Codec {
    /// Changes once a byte order mark has been read or written.
    name: Name,
    pub errors: Name,
}

impl Default for Codec {
    fn default() -> Self {
        Self { name: name!("utf-8"), errors: name!("strict") }
    }
}

fn call(function: Name, arguments: &[Value]) -> PyResult {
    import("_codecs")?.get_attr(function)?.call(arguments)
}

impl Codec {
    pub fn named(encoding: &str, errors: Name) -> PyResult<Self> {
        if encoding.eq_ignore_ascii_case("utf-8") {
            return Ok(Self { errors, ..Self::default() });
        }
        match call(name!("name"), &[encoding.into_value()])?.as_str() {
            Some(name) => Ok(Self { name: Name::new(name), errors }),
            None => bail!(LookupError, "unknown encoding: {encoding}"),
        }
    }

    #[inline]
    pub fn is_utf8(self) -> bool {
        self.name == name!("utf-8")
    }

    /// Takes the name that ends a result of `_codecs`, and gives the rest.
    fn advance(&mut self, result: &Value) -> PyResult<Vec<Value>> {
        let mut parts = result.to_vec()?;
        self.name = parts.pop().as_ref().and_then(Value::as_str).map_or(self.name, Name::new);
        Ok(parts)
    }

    /// The codec for the middle of a stream, where no byte order mark belongs.
    pub fn past_mark(mut self) -> PyResult<Self> {
        self.encode("").map(|_| self)
    }

    /// The text, and how many bytes it used: all, if these are the `last`.
    pub fn decode<'a>(&mut self, bytes: &'a [u8], last: bool) -> PyResult<(Cow<'a, str>, usize)> {
        if self.is_utf8() {
            let text = match str::from_utf8(bytes) {
                Err(cut) if !last && cut.error_len().is_none() => str::from_utf8(&bytes[..cut.valid_up_to()]),
                checked => checked,
            };
            if let Some(text) = text.ok().filter(|text| find_surrogate(text).is_none()) {
                return Ok((text.into(), text.len()));
            }
        }
        let arguments = [self.name.into(), Bytes::new(bytes).into(), self.errors.into(), last.into_value()];
        let parts = self.advance(&call(name!("decode_chunk"), &arguments)?)?;
        let [text, used] = &parts[..] else { bail!(TypeError, "decoder should return a string result") };
        Ok((text.as_str().unwrap_or_default().to_owned().into(), (used.to_i64()? as usize).min(bytes.len())))
    }

    #[inline]
    pub fn encode<'a>(&mut self, text: &'a str) -> PyResult<Cow<'a, [u8]>> {
        if self.is_utf8() && (text.is_ascii() || find_surrogate(text).is_none()) {
            return Ok(text.as_bytes().into());
        }
        let arguments = [self.name.into(), text.into_value(), self.errors.into()];
        let parts = self.advance(&call(name!("encode_chunk"), &arguments)?)?;
        let [bytes] = &parts[..] else { bail!(TypeError, "encoder should return a bytes object") };
        Ok(Buffer::of(bytes)?.to_vec().into())
    }
}
