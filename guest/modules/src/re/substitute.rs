//! `sub` and `expand`.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use fuelbox_regex::{Encoding, Mode, Piece, parse_template};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::Buffer;

use super::compile::raise;
use super::found::Match;
use super::pattern::Pattern;
use super::scan::Cursor;
use super::subject::Subject;
use super::{END, not_text};

/// The text and pieces of the template that a pattern was last used with.
pub type LastTemplate = RefCell<Option<(Vec<u8>, Rc<[Piece]>)>>;

enum Replacement<'a> {
    Template(Rc<[Piece]>),
    Function(&'a Value),
    /// `bytes` for a `str` pattern or the reverse, which is an error only once something matches.
    Mismatched(&'a Value),
}

/// A value's bytes, if it is the kind of text that the pattern works on.
fn contents<'a>(pattern: &Pattern, value: &'a Value) -> PyResult<Option<Buffer<'a>>> {
    match pattern.regex.encoding() {
        Encoding::Utf8 => Ok(value.as_str().map(|text| Buffer::Fixed(text.as_bytes()))),
        Encoding::Bytes => Buffer::try_of(value),
    }
}

/// `index` counts the parts of the result before this one.
fn mismatch(pattern: &Pattern, value: &Value, index: usize) -> Raised {
    let expected = if pattern.regex.encoding() == Encoding::Utf8 { "str instance" } else { "a bytes-like object" };
    error!(TypeError, "sequence item {index}: expected {expected}, {} found", value.type_name())
}

fn read_template<'a>(pattern: &Pattern, template: &'a Value) -> PyResult<Replacement<'a>> {
    let Some(text) = contents(pattern, template)? else {
        let is_text = template.as_str().is_some() || Buffer::try_of(template)?.is_some();
        return if is_text { Ok(Replacement::Mismatched(template)) } else { Err(not_text(template)) };
    };
    if let Some((known, pieces)) = &*pattern.last_template.borrow()
        && known.iter().eq(text.iter())
    {
        return Ok(Replacement::Template(pieces.clone()));
    }
    // Raising runs Python code, so the buffer is let go first.
    let text = { text }.to_vec();
    let pieces: Rc<[Piece]> = parse_template(&text, &pattern.regex).map_err(|error| raise(&error, template))?.into();
    pattern.last_template.replace(Some((text, pieces.clone())));
    Ok(Replacement::Template(pieces))
}

#[inline]
fn fill(out: &mut Vec<u8>, pieces: &[Piece], subject: &[u8], group: impl Fn(usize) -> Option<Range<usize>>) {
    for piece in pieces {
        out.extend_from_slice(match piece {
            Piece::Literal(text) => text,
            Piece::Group(number) => &subject[group(*number).unwrap_or_default()],
        });
    }
}

pub fn expand(
    pattern: &Pattern,
    template: &Value,
    subject: &Subject,
    group: impl Fn(usize) -> Option<Range<usize>>,
) -> PyResult {
    let Replacement::Template(pieces) = read_template(pattern, template)? else {
        return Err(mismatch(pattern, template, 0));
    };
    let mut out = Vec::new();
    fill(&mut out, &pieces, subject.bytes(), group);
    Ok(subject.like(out))
}

/// The new text and the number of replacements.
pub fn substitute(pattern: &Ref<Pattern>, replacement: &Value, string: &Value, most: i64) -> PyResult<(Value, i64)> {
    let replacement = if replacement.exact::<Str>().is_none() && replacement.is_callable() {
        Replacement::Function(replacement)
    } else {
        read_template(pattern, replacement)?
    };
    let subject = pattern.subject(string)?;
    let (text, most) = (subject.bytes(), if most == 0 { END } else { most });
    let (mut cursor, mut out) = (Cursor::new(0..text.len()), Vec::new());
    let (mut copied, mut count, mut parts) = (0, 0, 0);
    while count < most
        && let Some(captures) = cursor.next(&pattern.regex, &subject, Mode::Search)
    {
        let whole = captures.whole();
        out.reserve(if count == 0 { text.len() + 16 } else { 0 });
        out.extend_from_slice(&text[copied..whole.start]);
        parts += usize::from(copied < whole.start);
        (copied, count) = (whole.end, count + 1);
        match &replacement {
            Replacement::Template(pieces) => fill(&mut out, pieces, text, |number| captures.group(number)),
            Replacement::Mismatched(template) => return Err(mismatch(pattern, template, parts)),
            Replacement::Function(function) => {
                let part = function.call1(Match::new(pattern, subject.clone(), 0..text.len(), captures).as_value())?;
                if !part.is_none() {
                    out.extend_from_slice(&contents(pattern, &part)?.ok_or_else(|| mismatch(pattern, &part, parts))?);
                    parts += 1;
                }
            }
        }
    }
    if count == 0 {
        return Ok((subject.slice(0..text.len()), 0));
    }
    out.extend_from_slice(&text[copied..]);
    Ok((subject.like(out), count))
}
