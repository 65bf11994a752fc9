//! The standard error handlers. A repair of `None` means that the fault stands.

use std::ops::Range;

use super::utf::Order;
use super::{Codec, Kind, NameLookup};
use crate::code_point;
use crate::methods::repr::push_numeric_escape;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handler {
    Strict,
    Ignore,
    Replace,
    BackslashReplace,
    XmlCharRefReplace,
    NameReplace,
    SurrogateEscape,
    SurrogatePass,
    /// Registered by the program, or unknown.
    Other,
}

pub enum Replacement {
    Text(String),
    Bytes(Vec<u8>),
}

impl Handler {
    pub fn named(name: &str) -> Self {
        match name {
            "strict" => Self::Strict,
            "ignore" => Self::Ignore,
            "replace" => Self::Replace,
            "backslashreplace" => Self::BackslashReplace,
            "xmlcharrefreplace" => Self::XmlCharRefReplace,
            "namereplace" => Self::NameReplace,
            "surrogateescape" => Self::SurrogateEscape,
            "surrogatepass" => Self::SurrogatePass,
            _ => Self::Other,
        }
    }

    /// The text that stands for `input[fault]`, and the offset at which to resume.
    pub fn repair_decoding(self, codec: Option<Codec>, input: &[u8], fault: Range<usize>) -> Option<(String, usize)> {
        let bytes = input.get(fault.clone())?;
        let mut text = String::new();
        match self {
            Self::Ignore => {}
            Self::Replace => text.push(char::REPLACEMENT_CHARACTER),
            Self::BackslashReplace => bytes.iter().for_each(|&byte| push_numeric_escape(&mut text, byte.into())),
            Self::SurrogateEscape => {
                let count = bytes.iter().take(4).take_while(|byte| !byte.is_ascii()).count();
                text.extend(bytes[..count].iter().filter_map(|&byte| code_point::to_char(0xDC00 + u32::from(byte))));
                return (count > 0).then_some((text, fault.start + count));
            }
            Self::SurrogatePass => {
                let (point, size) = match (codec?.kind, &input[fault.start..]) {
                    (Kind::Utf8, &[0xED, high @ 0xA0..=0xBF, low @ 0x80..=0xBF, ..]) => {
                        (0xD000 | u32::from(high & 0x3F) << 6 | u32::from(low & 0x3F), 3)
                    }
                    (Kind::Wide(size, order), rest) => (order.unwrap_or(Order::Little).read(rest, 0, size)?, size),
                    _ => return None,
                };
                let surrogate = code_point::to_char(point).filter(|&found| code_point::is_surrogate(found))?;
                return Some((surrogate.into(), fault.start + size));
            }
            _ => return None,
        }
        Some((text, fault.end))
    }

    /// What stands for the characters of `fault`.
    pub fn repair_encoding(self, codec: Option<Codec>, fault: &str, names: NameLookup) -> Option<Replacement> {
        let (mut text, mut bytes) = (String::new(), Vec::new());
        for character in fault.chars() {
            let point = code_point::from_char(character);
            match self {
                Self::Ignore => {}
                Self::Replace => text.push('?'),
                Self::BackslashReplace => push_numeric_escape(&mut text, character),
                Self::XmlCharRefReplace => text += &format!("&#{point};"),
                Self::NameReplace => match (names.name)(character) {
                    Some(name) => text.extend(["\\N{", &name, "}"]),
                    None => push_numeric_escape(&mut text, character),
                },
                Self::SurrogateEscape if matches!(point, 0xDC80..=0xDCFF) => bytes.push(point as u8),
                Self::SurrogatePass if code_point::is_surrogate(character) => match codec?.kind {
                    Kind::Utf8 => bytes.extend([0xED, 0x80 | (point >> 6 & 0x3F) as u8, 0x80 | (point & 0x3F) as u8]),
                    Kind::Wide(size, order) => order.unwrap_or(Order::Little).push(&mut bytes, point, size),
                    _ => return None,
                },
                _ => return None,
            }
        }
        Some(if bytes.is_empty() { Replacement::Text(text) } else { Replacement::Bytes(bytes) })
    }
}
