//! Quoting and escaping, for `repr` and `ascii`.

use crate::{code_point, unicode};

/// Appends the last `digits` hexadecimal digits of `value`.
pub fn push_hex(out: &mut String, value: u32, digits: u32) {
    out.extend((0..digits).rev().filter_map(|place| char::from_digit(value >> (4 * place) & 15, 16)));
}

/// Appends `\xNN`, `\uNNNN` or `\UNNNNNNNN`.
pub fn push_numeric_escape(out: &mut String, character: char) {
    let point = code_point::from_char(character);
    let (prefix, digits) = match point {
        0..0x100 => ("\\x", 2),
        0x100..0x1_0000 => ("\\u", 4),
        _ => ("\\U", 8),
    };
    out.push_str(prefix);
    push_hex(out, point, digits);
}

/// Appends `character` as printable ASCII.
pub(crate) fn push_escaped(out: &mut String, character: char) {
    match character {
        '\\' => out.push_str("\\\\"),
        '\t' => out.push_str("\\t"),
        '\n' => out.push_str("\\n"),
        '\r' => out.push_str("\\r"),
        ' '..='~' => out.push(character),
        _ => push_numeric_escape(out, character),
    }
}

fn quote_for(text: &[u8]) -> char {
    if text.contains(&b'\'') && !text.contains(&b'"') { '"' } else { '\'' }
}

pub fn push_str_repr(out: &mut String, text: &str) {
    out.reserve(text.len() + 2);
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'\'' && byte != b'\\') {
        out.push('\'');
        out.push_str(text);
        return out.push('\'');
    }
    let quote = quote_for(text.as_bytes());
    out.push(quote);
    for character in text.chars() {
        if character == quote {
            out.push('\\');
        }
        if !character.is_ascii() && unicode::is_printable(character) {
            out.push(character);
        } else {
            push_escaped(out, character);
        }
    }
    out.push(quote);
}

pub fn str_repr(text: &str) -> String {
    let mut out = String::new();
    push_str_repr(&mut out, text);
    out
}

/// Appends `b'...'`. A `bytearray` escapes apostrophes even between double quotes.
pub fn push_bytes_repr(out: &mut String, bytes: &[u8], always_escape_apostrophes: bool) {
    let quote = quote_for(bytes);
    out.extend(['b', quote]);
    for &byte in bytes {
        if byte == b'\'' && (quote == '\'' || always_escape_apostrophes) {
            out.push('\\');
        }
        push_escaped(out, byte.into());
    }
    out.push(quote);
}

/// Escapes what is beyond ASCII, which turns a `repr` into what `ascii` returns.
pub fn escape_non_ascii(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_ascii() { out.push(character) } else { push_numeric_escape(&mut out, character) }
    }
    out
}
