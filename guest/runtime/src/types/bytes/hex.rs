//! Bytes as hexadecimal text.

use fuelbox_text::methods::repr::push_hex;

use super::Bytes;
use crate::prelude::*;

fn separator(value: &Value) -> PyResult<char> {
    if value.len()? != 1 {
        bail!(ValueError, "sep must be length 1.");
    }
    match value.as_str().map(str::as_bytes).or_else(|| value.downcast::<Bytes>().map(|bytes| &bytes[..])) {
        Some(&[byte @ ..0x80]) => Ok(byte.into()),
        Some(_) => bail!(ValueError, "sep must be ASCII."),
        None => bail!(TypeError, "sep must be str or bytes."),
    }
}

/// Groups are counted from the right, or from the left if `group` is negative.
pub fn encode(bytes: &[u8], sep: Option<&Value>, group: i64) -> PyResult<String> {
    let sep = sep.map(separator).transpose()?.filter(|_| group != 0);
    let mut text = String::with_capacity(bytes.len() * 2);
    for (at, &byte) in bytes.iter().enumerate() {
        if let Some(sep) = sep
            && at > 0
            && (if group > 0 { bytes.len() - at } else { at } as u64).is_multiple_of(group.unsigned_abs())
        {
            text.push(sep);
        }
        push_hex(&mut text, byte.into(), 2);
    }
    Ok(text)
}

pub(super) fn decode(text: &str) -> PyResult<Vec<u8>> {
    let invalid = |at| error!(ValueError, "non-hexadecimal number found in fromhex() arg at position {at}");
    if let Some(at) = text.bytes().position(|byte| !byte.is_ascii()) {
        return Err(invalid(at));
    }
    let text = text.as_bytes();
    let digit = |at: usize| text.get(at).and_then(|&byte| char::from(byte).to_digit(16)).ok_or_else(|| invalid(at));
    let (mut bytes, mut at) = (Vec::with_capacity(text.len() / 2), 0);
    while at < text.len() {
        if matches!(text[at], b'\t'..=b'\r' | b' ') {
            at += 1;
        } else {
            bytes.push((digit(at)? << 4 | digit(at + 1)?) as u8);
            at += 2;
        }
    }
    Ok(bytes)
}
