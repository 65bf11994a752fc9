//! UTF-8, UTF-16 and UTF-32.

use super::{Fault, RESERVED, find_surrogate};
use crate::code_point;

pub(super) const MARK: &[u8] = b"\xEF\xBB\xBF";
pub(super) const NO_SURROGATES: &str = "surrogates not allowed";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Little,
    Big,
}

impl Order {
    pub(super) fn of_mark(input: &[u8], size: usize) -> Option<Self> {
        [Self::Little, Self::Big].into_iter().find(|order| order.read(input, 0, size) == Some(0xFEFF))
    }

    pub(super) fn read(self, input: &[u8], at: usize, size: usize) -> Option<u32> {
        let bytes = input.get(at..at + size)?.iter();
        let append = |unit, &byte| unit << 8 | u32::from(byte);
        Some(if self == Self::Big { bytes.fold(0, append) } else { bytes.rfold(0, append) })
    }

    pub(super) fn push(self, out: &mut Vec<u8>, unit: u32, size: usize) {
        match self {
            Self::Little => out.extend_from_slice(&unit.to_le_bytes()[..size]),
            Self::Big => out.extend_from_slice(&unit.to_be_bytes()[4 - size..]),
        }
    }
}

pub(super) fn decode_utf8(out: &mut String, input: &[u8], start: usize) -> Result<(), Fault> {
    let rest = &input[start..];
    let (valid, error) = match str::from_utf8(rest) {
        Ok(valid) => (valid, None),
        Err(error) => (str::from_utf8(&rest[..error.valid_up_to()]).unwrap_or_default(), Some(error)),
    };
    if let Some(at) = find_surrogate(valid) {
        out.push_str(&valid[..at]);
        return Fault::invalid(start + at, 4, RESERVED);
    }
    out.push_str(valid);
    let at = start + valid.len();
    match error.map(|error| error.error_len()) {
        None => Ok(()),
        Some(None) => Fault::incomplete(at, input, "unexpected end of data"),
        Some(Some(size)) if matches!(input[at], 0xC2..=0xF4) => Fault::invalid(at, size, "invalid continuation byte"),
        Some(Some(size)) => Fault::invalid(at, size, "invalid start byte"),
    }
}

pub(super) fn encode_utf8(out: &mut Vec<u8>, text: &str, start: usize) -> Result<(), Fault> {
    let rest = &text[start..];
    let (valid, rest) = rest.split_at(find_surrogate(rest).unwrap_or(rest.len()));
    out.extend_from_slice(valid.as_bytes());
    match rest.len() - rest.trim_start_matches(code_point::is_surrogate).len() {
        0 => Ok(()),
        size => Fault::invalid(start + valid.len(), size, NO_SURROGATES),
    }
}

pub(super) fn decode_wide(
    out: &mut String,
    input: &[u8],
    mut at: usize,
    size: usize,
    order: Order,
) -> Result<(), Fault> {
    while at < input.len() {
        let Some(unit) = order.read(input, at, size) else { return Fault::incomplete(at, input, "truncated data") };
        let (point, used) = match (unit, size) {
            (0xD800..=0xDFFF, 4) => {
                return Fault::invalid(at, 4, "code point in surrogate code point range(0xd800, 0xe000)");
            }
            (0x11_0000.., _) => return Fault::invalid(at, 4, "code point not in range(0x110000)"),
            (0xDC00..=0xDFFF, _) => return Fault::invalid(at, 2, "illegal encoding"),
            (0xD800..=0xDBFF, _) => match order.read(input, at + 2, 2) {
                Some(low @ 0xDC00..=0xDFFF) => (0x1_0000 + ((unit & 0x3FF) << 10 | low & 0x3FF), 4),
                Some(_) => return Fault::invalid(at, 2, "illegal UTF-16 surrogate"),
                None => return Fault::incomplete(at, input, "unexpected end of data"),
            },
            _ => (unit, size),
        };
        let Some(character) = code_point::to_char(point) else { return Fault::invalid(at, used, RESERVED) };
        out.push(character);
        at += used;
    }
    Ok(())
}

pub(super) fn push_wide(out: &mut Vec<u8>, character: char, size: usize, order: Order) -> Option<()> {
    if code_point::is_surrogate(character) {
        return None;
    }
    if size == 4 {
        order.push(out, character.into(), 4);
    } else {
        character.encode_utf16(&mut [0; 2]).iter().for_each(|&unit| order.push(out, unit.into(), 2));
    }
    Some(())
}
