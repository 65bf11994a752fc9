//! The templates of `str.format`. After an error, the iterators here must not be used again.

use super::spec::take_number;
use crate::{Error, Result};

/// Literal text, and the replacement field that follows it.
pub struct Piece<'a> {
    pub literal: &'a str,
    pub field: Option<Field<'a>>,
}

/// `{name!conversion:spec}`
pub struct Field<'a> {
    pub name: &'a str,
    pub conversion: Option<char>,
    pub spec: &'a str,
    /// Whether `spec` is itself a template.
    pub nested: bool,
}

pub struct Pieces<'a>(pub &'a str);

impl<'a> Iterator for Pieces<'a> {
    type Item = Result<Piece<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        (!self.0.is_empty()).then(|| self.piece())
    }
}

impl<'a> Pieces<'a> {
    #[inline]
    fn piece(&mut self) -> Result<Piece<'a>> {
        let text = self.0;
        let Some(at) = text.bytes().position(|byte| byte == b'{' || byte == b'}') else {
            self.0 = "";
            return Ok(Piece { literal: text, field: None });
        };
        match text.as_bytes()[at..] {
            [brace, next, ..] if brace == next => {
                self.0 = &text[at + 2..];
                Ok(Piece { literal: &text[..=at], field: None })
            }
            [b'}', ..] => Error::value("Single '}' encountered in format string"),
            [_] => Error::value("Single '{' encountered in format string"),
            _ => Ok(Piece { literal: &text[..at], field: Some(self.field(&text[at + 1..])?) }),
        }
    }

    #[inline]
    fn field(&mut self, text: &'a str) -> Result<Field<'a>> {
        let mut in_brackets = false;
        let end = text.bytes().position(|byte| {
            in_brackets = if in_brackets { byte != b']' } else { byte == b'[' };
            !in_brackets && matches!(byte, b'{' | b'}' | b':' | b'!')
        });
        let Some(end) = end else { return Error::value("expected '}' before end of string") };
        let mut field = Field { name: &text[..end], conversion: None, spec: "", nested: false };
        let mut rest = text[end..].chars();
        let mut delimiter = rest.next();
        if delimiter == Some('{') {
            return Error::value("unexpected '{' in field name");
        }
        if delimiter == Some('!') {
            let Some(conversion) = rest.next() else {
                return Error::value("end of string while looking for conversion specifier");
            };
            field.conversion = Some(conversion).filter(|&conversion| conversion != '\0');
            delimiter = rest.next();
            if !matches!(delimiter, None | Some('}' | ':')) {
                return Error::value("expected ':' after conversion specifier");
            }
        }
        self.0 = rest.as_str();
        if delimiter != Some('}') {
            let mut depth = 1;
            let end = self.0.bytes().position(|byte| {
                field.nested |= byte == b'{';
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                depth == 0
            });
            let Some(end) = end else { return Error::value("unmatched '{' in format spec") };
            (field.spec, self.0) = (&self.0[..end], &self.0[end + 1..]);
        }
        Ok(field)
    }
}

pub enum Key<'a> {
    Index(i64),
    Name(&'a str),
}

impl<'a> Key<'a> {
    #[inline]
    fn parse(text: &'a str) -> Result<Self> {
        let mut rest = text;
        Ok(take_number(&mut rest)?.filter(|_| rest.is_empty()).map_or(Self::Name(text), Self::Index))
    }
}

pub enum Step<'a> {
    Attribute(&'a str),
    Item(Key<'a>),
}

/// The `.attribute` and `[item]` steps of a field name.
pub struct Steps<'a>(&'a str);

#[inline]
fn split_at_step(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| byte == b'.' || byte == b'[').unwrap_or(text.len()))
}

/// Splits a field name into its argument, which is an empty name when automatic, and the steps from there.
#[inline]
pub fn split_field_name(name: &str) -> Result<(Key<'_>, Steps<'_>)> {
    let (first, rest) = split_at_step(name);
    Ok((Key::parse(first)?, Steps(rest)))
}

impl<'a> Iterator for Steps<'a> {
    type Item = Result<Step<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        (!self.0.is_empty()).then(|| self.step())
    }
}

impl<'a> Steps<'a> {
    fn step(&mut self) -> Result<Step<'a>> {
        let is_attribute = self.0.starts_with('.');
        let (name, rest) = if is_attribute {
            split_at_step(&self.0[1..])
        } else if let Some(item) = self.0.strip_prefix('[') {
            item.split_once(']').map_or_else(|| Error::value("Missing ']' in format string"), Ok)?
        } else {
            return Error::value("Only '.' or '[' may follow ']' in format field specifier");
        };
        if name.is_empty() {
            return Error::value("Empty attribute in format string");
        }
        self.0 = rest;
        Ok(if is_attribute { Step::Attribute(name) } else { Step::Item(Key::parse(name)?) })
    }
}
