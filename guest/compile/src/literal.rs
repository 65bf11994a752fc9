//! The values of literals.
//!
//! The parser keeps carriage returns and replaces escaped surrogates, so literals with either are decoded again.

use std::borrow::Cow;

use ruff_python_ast::{
    ExprBytesLiteral, ExprNumberLiteral, ExprStringLiteral, InterpolatedStringLiteralElement, Number, StringLiteral,
};

use crate::bytecode::Constant;
use crate::code_point;

pub fn number(node: &ExprNumberLiteral, source: &str) -> Constant {
    match &node.value {
        Number::Float(value) => Constant::Float(*value),
        Number::Complex { imag, .. } => Constant::Imaginary(*imag),
        Number::Int(value) => value.as_i64().map_or_else(|| big_integer(&source[node.range]), Constant::Int),
    }
}

fn big_integer(text: &str) -> Constant {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'o' | b'O', ..] => (8, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    Constant::BigInt { digits: digits.replace('_', ""), radix }
}

pub fn string(node: &ExprStringLiteral, source: &str) -> String {
    node.value.iter().map(|part| string_part(part, source)).collect()
}

pub fn string_part<'a>(part: &'a StringLiteral, source: &str) -> Cow<'a, str> {
    if !may_differ(&part.value) {
        return Cow::Borrowed(&part.value);
    }
    decode(&source[part.content_range()], if part.flags.prefix().is_raw() { Escapes::None } else { Escapes::Text })
        .into()
}

/// The text between the replacement fields of an f-string.
pub fn f_string_text<'a>(element: &'a InterpolatedStringLiteralElement, is_raw: bool, source: &str) -> Cow<'a, str> {
    if !may_differ(&element.value) {
        return Cow::Borrowed(&element.value);
    }
    let text = source[element.range].replace("{{", "{").replace("}}", "}");
    decode(&text, if is_raw { Escapes::None } else { Escapes::Text }).into()
}

pub fn bytes(node: &ExprBytesLiteral, source: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for part in &node.value {
        if source[part.range].contains('\r') {
            let escapes = if part.flags.prefix().is_raw() { Escapes::None } else { Escapes::Bytes };
            bytes.extend(decode(&source[part.content_range()], escapes).chars().map(|character| character as u8));
        } else {
            bytes.extend_from_slice(&part.value);
        }
    }
    bytes
}

fn may_differ(value: &str) -> bool {
    value.contains(['\r', '\\', char::REPLACEMENT_CHARACTER])
}

#[derive(Clone, Copy, PartialEq)]
enum Escapes {
    None,
    Bytes,
    Text,
}

fn decode(text: &str, escapes: Escapes) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if escapes == Escapes::None {
        return text;
    }
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some((plain, escape)) = rest.split_once('\\') {
        decoded.push_str(plain);
        let (character, length) = unescape(escape, escapes).unwrap_or((Some('\\'), 0));
        decoded.extend(character);
        rest = &escape[length..];
    }
    decoded + rest
}

/// What the text after a backslash stands for, and how much of it belongs to the escape.
fn unescape(text: &str, escapes: Escapes) -> Option<(Option<char>, usize)> {
    let digits = |start: usize, end: usize, radix: u32| {
        let value = u32::from_str_radix(text.get(start..end)?, radix).ok()?;
        Some((code_point::to_char(value).or(char::from_u32(value)), end))
    };
    let character = match text.chars().next()? {
        '\n' => return Some((None, 1)),
        '0'..='7' => return digits(0, text.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count(), 8),
        'x' => return digits(1, 3, 16),
        'u' if escapes == Escapes::Text => return digits(1, 5, 16),
        'U' if escapes == Escapes::Text => return digits(1, 9, 16),
        'N' if escapes == Escapes::Text => {
            let end = text.find('}')?;
            return Some((unicode_names2::character(text.get(2..end)?), end + 1));
        }
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        itself @ ('\\' | '\'' | '"') => itself,
        _ => return None,
    };
    Some((Some(character), 1))
}

/// A docstring, with tabs expanded and the indentation of its source removed.
pub fn docstring(node: &ExprStringLiteral, source: &str) -> String {
    let text = expand_tabs(&string(node, source));
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut lines = text.split_inclusive('\n');
    let mut cleaned = lines.next().unwrap_or("").trim_start_matches(' ').to_owned();
    let margin = lines
        .clone()
        .filter(|line| !matches!(line.trim_start_matches(' '), "" | "\n"))
        .map(indentation)
        .min()
        .unwrap_or(0);
    cleaned.extend(lines.map(|line| &line[indentation(line).min(margin)..]));
    cleaned
}

fn expand_tabs(text: &str) -> String {
    let mut expanded = String::with_capacity(text.len());
    let mut column = 0;
    for character in text.chars() {
        let (character, count) = if character == '\t' { (' ', 8 - column % 8) } else { (character, 1) };
        expanded.extend(std::iter::repeat_n(character, count));
        column = if matches!(character, '\n' | '\r') { 0 } else { column + count };
    }
    expanded
}
