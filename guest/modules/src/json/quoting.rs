//! JSON's strings, in both directions.

use std::borrow::Cow;

use fuelbox_runtime::code_point;
use fuelbox_runtime::prelude::*;

use super::Malformed;

const LETTER_ESCAPES: [(u8, char); 7] =
    [(b'"', '"'), (b'\\', '\\'), (b'n', '\n'), (b't', '\t'), (b'r', '\r'), (b'b', '\u{8}'), (b'f', '\u{c}')];

const HIGH_SURROGATES: u32 = 0xD800;
const LOW_SURROGATES: u32 = 0xDC00;
const ASTRAL: u32 = 0x1_0000;

/// How a byte inside a string is treated; each level includes those before it.
const PLAIN: u8 = 0;
const BEYOND_ASCII: u8 = 1;
const CONTROL: u8 = 2;
const SYNTAX: u8 = 3;

static LEVELS: [u8; 256] = {
    let (mut levels, mut byte) = ([PLAIN; 256], 0);
    while byte < 256 {
        levels[byte] = match byte as u8 {
            b'"' | b'\\' => SYNTAX,
            ..b' ' => CONTROL,
            0x7F.. => BEYOND_ASCII,
            _ => PLAIN,
        };
        byte += 1;
    }
    levels
};

#[inline]
fn first_at_level(text: &[u8], level: u8) -> Option<usize> {
    text.iter().position(|&byte| LEVELS[usize::from(byte)] >= level)
}

pub fn push_quoted(out: &mut String, mut text: &str, only_ascii: bool) {
    out.push('"');
    while let Some(index) = first_at_level(text.as_bytes(), if only_ascii { BEYOND_ASCII } else { CONTROL }) {
        out.push_str(&text[..index]);
        let mut rest = text[index..].chars();
        rest.next().into_iter().for_each(|character| push_escape(out, character));
        text = rest.as_str();
    }
    out.push_str(text);
    out.push('"');
}

fn push_escape(out: &mut String, character: char) {
    if let Some(&(letter, _)) = LETTER_ESCAPES.iter().find(|&&(_, meant)| meant == character) {
        return out.extend(['\\', letter.into()]);
    }
    let mut push_unit = |unit: u32| {
        out.extend(['\\', 'u']);
        out.extend([12, 8, 4, 0].into_iter().filter_map(|shift| char::from_digit(unit >> shift & 15, 16)));
    };
    match code_point::from_char(character) {
        unit @ ..ASTRAL => push_unit(unit),
        code => {
            push_unit(HIGH_SURROGATES + ((code - ASTRAL) >> 10));
            push_unit(LOW_SURROGATES + (code & 0x3FF));
        }
    }
}

/// Reads from just after an opening quote. Gives the contents and the offset after the closing quote.
#[inline]
pub fn read_quoted(document: &Ref<Str>, start: usize, is_strict: bool) -> PyResult<(Cow<'_, str>, usize)> {
    let bytes = document.as_bytes();
    match first_at_level(&bytes[start..], CONTROL).map(|len| start + len) {
        Some(end) if bytes[end] == b'"' => Ok((Cow::Borrowed(&document[start..end]), end + 1)),
        _ => match unescape(document, start, is_strict) {
            Ok((text, end)) => Ok((Cow::Owned(text), end)),
            Err(malformed) => Err(malformed.raise(document)),
        },
    }
}

fn unescape(document: &str, start: usize, is_strict: bool) -> Result<(String, usize), Malformed> {
    let unterminated = || Malformed("Unterminated string starting at", start.saturating_sub(1));
    let (bytes, mut text, mut at) = (document.as_bytes(), String::new(), start);
    loop {
        let end =
            at + first_at_level(&bytes[at..], if is_strict { CONTROL } else { SYNTAX }).ok_or_else(unterminated)?;
        text.push_str(&document[at..end]);
        let letter = match bytes[end] {
            b'"' => return Ok((text, end + 1)),
            b'\\' => *bytes.get(end + 1).ok_or_else(unterminated)?,
            _ => return Err(Malformed("Invalid control character at", end)),
        };
        let (character, len) = match (letter, LETTER_ESCAPES.iter().find(|&&(known, _)| known == letter)) {
            (_, Some(&(_, character))) => (character, 2),
            (b'/', _) => ('/', 2),
            (b'u', _) => numeric_escape(bytes, end)?,
            _ => return Err(Malformed("Invalid \\escape", end)),
        };
        text.push(character);
        at = end + len;
    }
}

/// The character of the `\u` escape at an offset, or of the pair there, and how many bytes that takes.
fn numeric_escape(bytes: &[u8], at: usize) -> Result<(char, usize), Malformed> {
    let unit = |at: usize| {
        let digits = bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?))
    };
    let first = unit(at).ok_or(Malformed("Invalid \\uXXXX escape", at + 1))?;
    let (code, len) = match (first, unit(at + 6)) {
        (HIGH_SURROGATES..LOW_SURROGATES, Some(low @ LOW_SURROGATES..0xE000)) => {
            (ASTRAL + ((first - HIGH_SURROGATES) << 10) + (low - LOW_SURROGATES), 12)
        }
        _ => (first, 6),
    };
    Ok((code_point::to_char(code).ok_or(Malformed("Unsupported code point in \\uXXXX escape", at + 1))?, len))
}
