//! Replacement templates, as `re.sub` and `Match.expand` take them.

use super::cursor::{Cursor, Reference, invalid_reference, quote};
use super::escape::control;
use crate::Regex;
use crate::error::{Error, ErrorKind};
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Text in the pattern's encoding; never empty.
    Literal(Vec<u8>),
    /// What a group matched, or nothing if it took no part.
    Group(usize),
}

/// Splits a template, which has the encoding of its pattern, into text and references to groups.
pub fn parse_template(template: &[u8], regex: &Regex) -> Result<Vec<Piece>, Error> {
    let mut cursor = Cursor::new(template, regex.encoding());
    let pieces = read_pieces(&mut cursor, regex);
    cursor.finish(pieces)
}

fn read_pieces(cursor: &mut Cursor, regex: &Regex) -> Result<Vec<Piece>, Error> {
    let mut pieces = Vec::new();
    while let Some(character) = cursor.take() {
        let code = if character != '\\' {
            text::code_point(character.into())
        } else if let Some(group) = read_group(cursor, regex)? {
            pieces.push(Piece::Group(group));
            continue;
        } else {
            read_escape(cursor)?
        };
        if !matches!(pieces.last(), Some(Piece::Literal(_))) {
            pieces.push(Piece::Literal(Vec::new()));
        }
        if let Some(Piece::Literal(literal)) = pieces.last_mut() {
            cursor.encoding.encode(code, literal);
        }
    }
    Ok(pieces)
}

fn read_group(cursor: &mut Cursor, regex: &Regex) -> Result<Option<usize>, Error> {
    let mut start = cursor.at;
    let group = if cursor.eat('g') {
        if !cursor.eat('<') {
            return Err(Error::at(cursor.at, "missing <"));
        }
        start = cursor.at;
        Some(match cursor.reference('>')? {
            Reference::Number(group) => group,
            Reference::Name(name) => regex
                .group_index(&name)
                .ok_or_else(|| Error::new(ErrorKind::Index, format!("unknown group name {}", quote(&name))))?,
        })
    } else {
        cursor.group_number()
    };
    match group {
        Some(group) if group > regex.groups() => Err(invalid_reference(start, group)),
        _ => Ok(group),
    }
}

fn read_escape(cursor: &mut Cursor) -> Result<u32, Error> {
    let start = cursor.at - 1;
    if let Some(code) = cursor.octal(start)? {
        return Ok(code);
    }
    match cursor.take_if(|next| next == '\\' || next.is_ascii_alphabetic()) {
        // Before anything else the backslash stays, and what follows is ordinary text.
        None | Some('\\') => Ok('\\'.into()),
        Some(letter) => control(letter).ok_or_else(|| cursor.reject(start, "bad escape")),
    }
}
