//! Encodings, with Python's names and error handlers.
//!
//! A codec runs until it meets a [`Fault`]. A standard [`Handler`] may repair it; whatever is left goes to the
//! caller, who raises an exception or asks a handler written in Python.

mod escape;
mod handler;
mod page;
mod utf;

pub use escape::NameLookup;
pub use handler::{Handler, Replacement};

use crate::code_point;
use page::Page;
use utf::Order;

/// Lines of: a normalised alias, the codec's name, and the range of its page.
static ENCODINGS: &str = include_str!("../../data/encodings.txt");

#[derive(Clone, Copy)]
pub struct Codec {
    name: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Utf8,
    Utf8Marked,
    /// Code units of two or four bytes. Without an order, a byte order mark gives it.
    Wide(usize, Option<Order>),
    /// The code points below a limit, a byte each.
    Direct(u32),
    Page(Page),
    Escape {
        raw: bool,
    },
}

/// Input that a codec cannot convert. The range is in bytes, for text too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub start: usize,
    pub end: usize,
    pub reason: &'static str,
    /// More input might make it valid.
    incomplete: bool,
}

impl Fault {
    fn invalid<T>(start: usize, size: usize, reason: &'static str) -> Result<T, Self> {
        Err(Self { start, end: start + size, reason, incomplete: false })
    }

    fn incomplete<T>(start: usize, input: &[u8], reason: &'static str) -> Result<T, Self> {
        Err(Self { start, end: input.len(), reason, incomplete: true })
    }
}

const RESERVED: &str = "code points U+DD800 to U+DDFFF are not supported";

/// What a conversion needs from its caller. `encoding` is the name that belongs in the exception.
pub trait Recovery {
    type Error;

    /// The text that stands for a fault, and the offset at which to resume.
    fn undecodable(&mut self, encoding: &str, input: &[u8], fault: Fault) -> Result<(String, usize), Self::Error>;

    /// What stands for a fault, and the offset of the character at which to resume.
    fn unencodable(&mut self, encoding: &str, text: &str, fault: Fault) -> Result<(Replacement, usize), Self::Error>;

    /// The error for a fault whose replacement cannot be encoded either.
    fn refuse(&mut self, encoding: &str, text: &str, fault: Fault) -> Self::Error;

    fn names(&self) -> NameLookup;
}

/// Lower case, with each run of punctuation as one underscore.
pub fn normalize_name(name: &str) -> String {
    let words = name.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_ascii_lowercase()
}

impl Codec {
    pub const UTF8: Self = Self { name: "utf-8", kind: Kind::Utf8 };

    pub fn lookup(name: &str) -> Option<Self> {
        if matches!(name, "utf-8" | "utf8" | "UTF-8") {
            return Some(Self::UTF8);
        }
        let mut fields = crate::table::line(ENCODINGS, &normalize_name(name))?.split(' ');
        let name = fields.next()?;
        let kind = match name {
            "utf-8" => Kind::Utf8,
            "utf-8-sig" => Kind::Utf8Marked,
            "utf-16" => Kind::Wide(2, None),
            "utf-16-le" => Kind::Wide(2, Some(Order::Little)),
            "utf-16-be" => Kind::Wide(2, Some(Order::Big)),
            "utf-32" => Kind::Wide(4, None),
            "utf-32-le" => Kind::Wide(4, Some(Order::Little)),
            "utf-32-be" => Kind::Wide(4, Some(Order::Big)),
            "ascii" => Kind::Direct(0x80),
            "iso8859-1" => Kind::Direct(0x100),
            "unicode-escape" => Kind::Escape { raw: false },
            "raw-unicode-escape" => Kind::Escape { raw: true },
            _ => Kind::Page(Page::new(name, fields.next()?.parse().ok()?..fields.next()?.parse().ok()?)),
        };
        Some(Self { name, kind })
    }

    /// The name that `codecs.lookup` reports.
    pub fn name(self) -> &'static str {
        self.name
    }

    fn name_in_errors(self) -> &'static str {
        match self.kind {
            Kind::Utf8Marked => "utf-8",
            Kind::Direct(0x100) => "latin-1",
            Kind::Page(page) if page.is_single_byte() => "charmap",
            Kind::Escape { raw: false } => "unicodeescape",
            Kind::Escape { raw: true } => "rawunicodeescape",
            _ => self.name,
        }
    }

    fn wide(size: usize, order: Order) -> Self {
        let names = if size == 2 { ["utf-16-le", "utf-16-be"] } else { ["utf-32-le", "utf-32-be"] };
        Self { name: names[order as usize], kind: Kind::Wide(size, Some(order)) }
    }

    /// Appends the text of `input` and returns how many bytes it used: all, if this is the `last` chunk.
    /// Once a byte order mark is settled, `self` becomes the codec for the rest of the stream.
    pub fn decode<R: Recovery>(
        &mut self,
        out: &mut String,
        input: &[u8],
        last: bool,
        handler: Handler,
        recovery: &mut R,
    ) -> Result<usize, R::Error> {
        let mut at = 0;
        match self.kind {
            Kind::Utf8Marked if !last && input.len() < 3 && utf::MARK.starts_with(input) => return Ok(0),
            Kind::Utf8Marked => {
                *self = Self::UTF8;
                let body = input.strip_prefix(utf::MARK).unwrap_or(input);
                return Ok(input.len() - body.len() + self.decode(out, body, last, handler, recovery)?);
            }
            Kind::Escape { raw: true } if !last && escape::ends_in_backslash(input) => {
                return self.decode(out, &input[..input.len() - 1], last, handler, recovery);
            }
            Kind::Wide(size, None) if !last && input.len() < size => return Ok(0),
            Kind::Wide(size, None) => {
                let order = Order::of_mark(input, size);
                at = order.map_or(0, |_| size);
                *self = Self::wide(size, order.unwrap_or(Order::Little));
            }
            _ => {}
        }
        loop {
            let Err(fault) = self.decode_from(out, input, at, recovery.names()) else { return Ok(input.len()) };
            if !last && (fault.incomplete || (handler == Handler::SurrogatePass && self.may_pass(input, fault))) {
                return Ok(fault.start);
            }
            let (text, resume) = match handler.repair_decoding(Some(*self), input, fault.start..fault.end) {
                Some(repair) => repair,
                None => recovery.undecodable(self.name_in_errors(), input, fault)?,
            };
            out.push_str(&text);
            at = resume;
        }
    }

    /// Whether the input ends partway through a surrogate in UTF-8.
    fn may_pass(self, input: &[u8], fault: Fault) -> bool {
        matches!((self.kind, &input[fault.start..]), (Kind::Utf8, [0xED, 0xA0..=0xBF]))
    }

    fn decode_from(self, out: &mut String, input: &[u8], start: usize, names: NameLookup) -> Result<(), Fault> {
        match self.kind {
            Kind::Utf8 | Kind::Utf8Marked => utf::decode_utf8(out, input, start),
            Kind::Wide(size, order) => utf::decode_wide(out, input, start, size, order.unwrap_or(Order::Little)),
            Kind::Direct(limit) => {
                out.reserve(input.len() - start);
                for (at, &byte) in input.iter().enumerate().skip(start) {
                    if u32::from(byte) >= limit {
                        return Fault::invalid(at, 1, "ordinal not in range(128)");
                    }
                    out.push(byte.into());
                }
                Ok(())
            }
            Kind::Page(page) => page.decode(out, input, start),
            Kind::Escape { raw } => escape::decode(out, input, start, raw, names),
        }
    }

    /// Appends the bytes of `text`. After a byte order mark, `self` becomes the codec for the rest of the stream.
    pub fn encode<R: Recovery>(
        &mut self,
        out: &mut Vec<u8>,
        text: &str,
        handler: Handler,
        recovery: &mut R,
    ) -> Result<(), R::Error> {
        let name = self.name_in_errors();
        match self.kind {
            Kind::Utf8Marked => {
                out.extend_from_slice(utf::MARK);
                *self = Self::UTF8;
            }
            Kind::Wide(size, None) => {
                Order::Little.push(out, 0xFEFF, size);
                *self = Self::wide(size, Order::Little);
            }
            _ => {}
        }
        let mut at = 0;
        while let Err(mut fault) = self.encode_from(out, text, at) {
            if handler == Handler::SurrogateEscape && matches!(self.kind, Kind::Utf8 | Kind::Direct(_)) {
                // Python reports only what follows the escaped bytes at the start of a run.
                for character in text[fault.start..fault.end].chars() {
                    let point @ 0xDC80..=0xDCFF = code_point::from_char(character) else { break };
                    out.push(point as u8);
                    fault.start += character.len_utf8();
                }
            }
            let repair = handler.repair_encoding(Some(*self), &text[fault.start..fault.end], recovery.names());
            let (replacement, resume) = match repair {
                Some(replacement) => (replacement, fault.end),
                None => recovery.unencodable(name, text, fault)?,
            };
            match (replacement, self.kind) {
                (Replacement::Bytes(bytes), Kind::Wide(size, _)) if bytes.len() % size != 0 => {
                    return Err(recovery.refuse(name, text, fault));
                }
                (Replacement::Bytes(bytes), _) => out.extend(bytes),
                (Replacement::Text(other), _) => {
                    self.encode_from(out, &other, 0).map_err(|_| recovery.refuse(name, text, fault))?;
                }
            }
            at = resume;
        }
        Ok(())
    }

    fn encode_from(self, out: &mut Vec<u8>, text: &str, start: usize) -> Result<(), Fault> {
        out.reserve(text.len() - start);
        match self.kind {
            Kind::Utf8 | Kind::Utf8Marked => utf::encode_utf8(out, text, start),
            Kind::Wide(size, order) => encode_each(out, text, start, false, utf::NO_SURROGATES, |out, character| {
                utf::push_wide(out, character, size, order.unwrap_or(Order::Little))
            }),
            Kind::Direct(limit) => {
                let reason = if limit == 0x80 { "ordinal not in range(128)" } else { "ordinal not in range(256)" };
                encode_each(out, text, start, true, reason, |out, character| {
                    ((character as u32) < limit).then(|| out.push(character as u8))
                })
            }
            Kind::Page(page) => page.encode(out, text, start),
            Kind::Escape { raw } => {
                escape::encode(out, &text[start..], raw);
                Ok(())
            }
        }
    }
}

/// Encodes character by character. With `whole_run`, a fault covers all the adjacent characters that fail.
fn encode_each(
    out: &mut Vec<u8>,
    text: &str,
    start: usize,
    whole_run: bool,
    reason: &'static str,
    push: impl Fn(&mut Vec<u8>, char) -> Option<()>,
) -> Result<(), Fault> {
    for (offset, character) in text[start..].char_indices() {
        if push(out, character).is_none() {
            let rest = &text[start + offset..];
            let size = if whole_run {
                rest.find(|next| push(&mut Vec::new(), next).is_some()).unwrap_or(rest.len())
            } else {
                character.len_utf8()
            };
            return Fault::invalid(start + offset, size, reason);
        }
    }
    Ok(())
}

/// The offset of the first lone surrogate. Without one, a string's bytes are its UTF-8.
#[inline]
pub fn find_surrogate(text: &str) -> Option<usize> {
    memchr::memchr_iter(0xF3, text.as_bytes()).find(|&at| text[at..].starts_with(code_point::is_surrogate))
}
