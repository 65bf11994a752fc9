//! `unicode_escape` and `raw_unicode_escape`.

use super::{Fault, RESERVED};
use crate::code_point;
use crate::methods::repr::{push_escaped, push_numeric_escape};

/// The Unicode name database, which is large and so is the caller's to link.
#[derive(Clone, Copy)]
pub struct NameLookup {
    pub character: fn(&str) -> Option<char>,
    pub name: fn(char) -> Option<String>,
}

pub(super) fn encode(out: &mut Vec<u8>, text: &str, raw: bool) {
    let mut escape = String::new();
    for character in text.chars() {
        escape.clear();
        match u8::try_from(character) {
            Ok(byte) if raw => out.push(byte),
            _ if raw => push_numeric_escape(&mut escape, character),
            _ => push_escaped(&mut escape, character),
        }
        out.extend_from_slice(escape.as_bytes());
    }
}

pub(super) fn decode(out: &mut String, input: &[u8], mut at: usize, raw: bool, names: NameLookup) -> Result<(), Fault> {
    while at < input.len() {
        let (character, size) = match input[at..] {
            [b'\\', b'u', ..] => hexadecimal(input, at, 4, "truncated \\uXXXX escape", raw)?,
            [b'\\', b'U', ..] => hexadecimal(input, at, 8, "truncated \\UXXXXXXXX escape", raw)?,
            [b'\\', b'\\', ..] if raw => {
                out.push('\\');
                ('\\', 2)
            }
            [b'\\', b'\n', ..] if !raw => {
                at += 2;
                continue;
            }
            [b'\\', ..] if !raw => cooked(input, at, names)?,
            _ => (input[at].into(), 1),
        };
        out.push(character);
        at += size;
    }
    Ok(())
}

/// Whether the last byte is a backslash that is not itself escaped.
pub(super) fn ends_in_backslash(input: &[u8]) -> bool {
    input.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

fn cooked(input: &[u8], at: usize, names: NameLookup) -> Result<(char, usize), Fault> {
    let Some(&kind) = input.get(at + 1) else { return Fault::incomplete(at, input, "\\ at end of string") };
    let character = match kind {
        b'\\' | b'\'' | b'"' => kind.into(),
        b'a' => '\x07',
        b'b' => '\x08',
        b'f' => '\x0c',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'v' => '\x0b',
        b'x' => return hexadecimal(input, at, 2, "truncated \\xXX escape", false),
        b'N' => return named(input, at, names),
        b'0'..=b'7' => {
            let (point, digits) = number(&input[at + 1..], 8, 3);
            return Ok((char::from_u32(point).unwrap_or_default(), 1 + digits));
        }
        _ => return Ok(('\\', 1)),
    };
    Ok((character, 2))
}

/// The value of up to `most` leading digits, and how many there were.
fn number(input: &[u8], radix: u32, most: usize) -> (u32, usize) {
    let digits = input.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(value, count), digit| (value * radix + digit, count + 1))
}

fn hexadecimal(input: &[u8], at: usize, wanted: usize, short: &'static str, raw: bool) -> Result<(char, usize), Fault> {
    let (point, digits) = number(&input[at + 2..], 16, wanted);
    let size = 2 + digits;
    match code_point::to_char(point) {
        _ if digits < wanted && at + size == input.len() => Fault::incomplete(at, input, short),
        _ if digits < wanted => Fault::invalid(at, size, short),
        Some(character) => Ok((character, size)),
        None if point < 0x11_0000 => Fault::invalid(at, size, RESERVED),
        None => Fault::invalid(at, size, if raw { "\\Uxxxxxxxx out of range" } else { "illegal Unicode character" }),
    }
}

fn named(input: &[u8], at: usize, names: NameLookup) -> Result<(char, usize), Fault> {
    const MALFORMED: &str = "malformed \\N character escape";
    let rest = &input[at + 2..];
    if rest.first().is_some_and(|&byte| byte != b'{') {
        return Fault::invalid(at, 2, MALFORMED);
    }
    match memchr::memchr(b'}', rest) {
        None => Fault::incomplete(at, input, MALFORMED),
        Some(1) => Fault::invalid(at, 3, MALFORMED),
        Some(end) => match str::from_utf8(&rest[1..end]).ok().and_then(names.character) {
            Some(character) => Ok((character, end + 3)),
            None => Fault::invalid(at, end + 3, "unknown Unicode character name"),
        },
    }
}
