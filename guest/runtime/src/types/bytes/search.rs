//! The methods of `bytes` and `bytearray` that search, split and test.

use fuelbox_text::methods::{case, search, split};

use super::{Buffer, Either, to_byte};
use crate::prelude::*;
use crate::types::str::{cut_limit, window};

type Bound<'a> = Option<&'a Value>;

fn needle(value: &Value) -> PyResult<Buffer<'_>> {
    match Buffer::try_of(value)? {
        Some(buffer) => Ok(buffer),
        None if value.has_index() => Ok(Buffer::Copied(vec![to_byte(value)?])),
        None => bail!(TypeError, "argument should be integer or bytes-like object, not '{}'", value.type_name()),
    }
}

fn locate(bytes: &[u8], sub: &Value, start: Bound, end: Bound, from_end: bool) -> PyResult<Option<usize>> {
    let (range, sub) = (window(bytes.len(), start, end)?, needle(sub)?);
    let find = if from_end { search::rfind } else { search::find };
    Ok(range.and_then(|range| Some(range.start + find(&bytes[range], &sub)?)))
}

fn has_affix(bytes: &[u8], affixes: &Value, start: Bound, end: Bound, at_end: bool) -> PyResult<bool> {
    let part = window(bytes.len(), start, end)?.map(|range| &bytes[range]);
    let matches = |affix: Buffer| part.is_some_and(|part| search::has_affix(part, &affix, at_end));
    let Some(affixes) = affixes.downcast::<Tuple>() else {
        let method = if at_end { "endswith" } else { "startswith" };
        return Buffer::try_of(affixes)?.map(matches).ok_or_else(|| {
            error!(TypeError, "{method} first arg must be bytes or a tuple of bytes, not {}", affixes.type_name())
        });
    };
    for affix in affixes.iter() {
        if matches(Buffer::of(affix)?) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn refuse_empty(separator: Option<&[u8]>) -> PyResult<Option<&[u8]>> {
    if separator.is_some_and(<[u8]>::is_empty) {
        bail!(ValueError, "empty separator");
    }
    Ok(separator)
}

fn around(this: &Either, start: usize, end: usize) -> Value {
    tuple![this.like(&this[..start]), this.like(&this[start..end]), this.like(&this[end..])]
}

fn all_are(bytes: &[u8], test: fn(&u8) -> bool) -> bool {
    !bytes.is_empty() && bytes.iter().all(test)
}

#[natives("bytes")]
impl SearchMethods {
    fn find(this: Either, sub: &Value, start: Option<&Value>, end: Option<&Value>) -> PyResult<i64> {
        Ok(locate(&this, sub, start, end, false)?.map_or(-1, |at| at as i64))
    }

    fn rfind(this: Either, sub: &Value, start: Option<&Value>, end: Option<&Value>) -> PyResult<i64> {
        Ok(locate(&this, sub, start, end, true)?.map_or(-1, |at| at as i64))
    }

    fn index(this: Either, sub: &Value, start: Option<&Value>, end: Option<&Value>) -> PyResult<usize> {
        locate(&this, sub, start, end, false)?.ok_or_else(|| error!(ValueError, "subsection not found"))
    }

    fn rindex(this: Either, sub: &Value, start: Option<&Value>, end: Option<&Value>) -> PyResult<usize> {
        locate(&this, sub, start, end, true)?.ok_or_else(|| error!(ValueError, "subsection not found"))
    }

    fn count(this: Either, sub: &Value, start: Option<&Value>, end: Option<&Value>) -> PyResult<usize> {
        let (range, sub) = (window(this.len(), start, end)?, needle(sub)?);
        Ok(range.map_or(0, |range| search::count(&this[range], &sub)))
    }

    fn startswith(this: Either, prefix: &Value, start: Option<&Value>, end: Option<&Value>) -> PyResult<bool> {
        has_affix(&this, prefix, start, end, false)
    }

    fn endswith(this: Either, suffix: &Value, start: Option<&Value>, end: Option<&Value>) -> PyResult<bool> {
        has_affix(&this, suffix, start, end, true)
    }

    fn removeprefix(this: Either, prefix: Buffer) -> Value {
        this.like(this.strip_prefix(&*prefix).unwrap_or(&this))
    }

    fn removesuffix(this: Either, suffix: Buffer) -> Value {
        this.like(this.strip_suffix(&*suffix).unwrap_or(&this))
    }

    fn split(this: Either, #[named] sep: Option<Buffer>, #[default(-1)] maxsplit: i64) -> PyResult<Vec<Value>> {
        let mut pieces = Vec::new();
        split::split(&*this, refuse_empty(sep.as_deref())?, cut_limit(maxsplit), |piece| pieces.push(this.like(piece)));
        Ok(pieces)
    }

    fn rsplit(this: Either, #[named] sep: Option<Buffer>, #[default(-1)] maxsplit: i64) -> PyResult<Vec<Value>> {
        let mut pieces = Vec::new();
        split::rsplit(&*this, refuse_empty(sep.as_deref())?, cut_limit(maxsplit), |piece| {
            pieces.push(this.like(piece))
        });
        pieces.reverse();
        Ok(pieces)
    }

    fn splitlines(
        this: Either,
        #[named]
        #[default(false)]
        keepends: bool,
    ) -> Vec<Value> {
        let mut lines = Vec::new();
        split::lines(&*this, keepends, |line| lines.push(this.like(line)));
        lines
    }

    fn partition(this: Either, sep: Buffer) -> PyResult {
        refuse_empty(Some(&sep))?;
        let (start, end) = search::find(&this, &sep).map_or((this.len(), this.len()), |at| (at, at + sep.len()));
        Ok(around(&this, start, end))
    }

    fn rpartition(this: Either, sep: Buffer) -> PyResult {
        refuse_empty(Some(&sep))?;
        let (start, end) = search::rfind(&this, &sep).map_or((0, 0), |at| (at, at + sep.len()));
        Ok(around(&this, start, end))
    }

    fn strip(this: Either, bytes: Option<Buffer>) -> Value {
        this.like(split::strip_end(split::strip_start(&*this, bytes.as_deref()), bytes.as_deref()))
    }

    fn lstrip(this: Either, bytes: Option<Buffer>) -> Value {
        this.like(split::strip_start(&*this, bytes.as_deref()))
    }

    fn rstrip(this: Either, bytes: Option<Buffer>) -> Value {
        this.like(split::strip_end(&*this, bytes.as_deref()))
    }

    fn isalpha(this: Either) -> bool {
        all_are(&this, u8::is_ascii_alphabetic)
    }

    fn isalnum(this: Either) -> bool {
        all_are(&this, u8::is_ascii_alphanumeric)
    }

    fn isdigit(this: Either) -> bool {
        all_are(&this, u8::is_ascii_digit)
    }

    fn isspace(this: Either) -> bool {
        all_are(&this, |byte| matches!(byte, b'\t'..=b'\r' | b' '))
    }

    fn isascii(this: Either) -> bool {
        this.is_ascii()
    }

    fn islower(this: Either) -> bool {
        case::is_lower(case::ascii_chars(&this))
    }

    fn isupper(this: Either) -> bool {
        case::is_upper(case::ascii_chars(&this))
    }

    fn istitle(this: Either) -> bool {
        case::is_title(case::ascii_chars(&this))
    }
}
