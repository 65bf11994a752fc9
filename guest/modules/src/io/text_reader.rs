//! The reading half of a `TextIOWrapper`: one chunk of bytes, its text, and a cursor.
//!
//! Line endings are translated on the way out, so the cursor always stands at some byte, and `tell` is that byte's offset.

use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::Buffer;

use super::buffered::Buffered;
use super::codec::Codec;
use super::newline::{Newline, Seen, after_chars};
use super::{BUFFER_SIZE, Size, builtin};

#[derive(Default)]
pub struct Reader {
    pub newline: Newline,
    pub seen: Seen,
    /// As it is after the bytes that were decoded.
    pub codec: Codec,
    /// As it was before them.
    earlier_codec: Codec,
    /// Those behind `text`, then any that wait for the next chunk.
    bytes: Vec<u8>,
    decoded: usize,
    text: String,
    cursor: usize,
    /// Whether `text` has endings to translate.
    translates: bool,
}

fn read_bytes(buffer: &Value, method: Name, arguments: &[Value], out: &mut Vec<u8>) -> PyResult<()> {
    let chunk = buffer.call_method(method, arguments)?;
    let Some(bytes) = error::ignoring(Exc::TypeError, Buffer::of(&chunk))? else {
        bail!(TypeError, "underlying {method}() should have returned a bytes-like object, not '{}'", chunk.type_name());
    };
    out.extend_from_slice(&bytes);
    Ok(())
}

impl Reader {
    pub fn has_read(&self) -> bool {
        !self.bytes.is_empty()
    }

    /// Forgets what was read ahead.
    #[inline]
    pub fn discard(&mut self) {
        self.bytes.clear();
        self.text.clear();
        (self.decoded, self.cursor) = (0, 0);
    }

    fn drop_decoded(&mut self) {
        self.bytes.drain(..self.decoded);
        self.text.clear();
        (self.decoded, self.cursor, self.earlier_codec) = (0, 0, self.codec);
    }

    /// Replaces the text with the next chunk's. False at the end.
    fn advance(&mut self, buffer: &Value) -> PyResult<bool> {
        loop {
            self.drop_decoded();
            let waiting = self.bytes.len();
            if let Some(buffered) = builtin::<Buffered>(buffer) {
                buffered.read_some(&mut self.bytes, BUFFER_SIZE)?;
            } else {
                let method =
                    if buffer.get_attr_opt(name!("read1"))?.is_some() { name!("read1") } else { name!("read") };
                read_bytes(buffer, method, &[BUFFER_SIZE.into_value()], &mut self.bytes)?;
            }
            let last = self.bytes.len() == waiting;
            match self.codec.decode(&self.bytes, last) {
                Ok((text, used)) => {
                    self.text.push_str(&text);
                    self.decoded = used;
                }
                Err(raised) => {
                    self.bytes.truncate(waiting);
                    return Err(raised);
                }
            }
            // A `\r` waits for the next chunk, which may begin with its `\n`.
            if !last && self.text.ends_with('\r') {
                let ending = self.codec.encode("\r")?;
                if self.bytes[..self.decoded].ends_with(&ending) {
                    self.text.pop();
                    self.decoded -= ending.len();
                }
            }
            if self.newline.is_universal() {
                self.seen = self.seen.with(&self.text);
            }
            self.translates =
                self.newline == Newline::Translated && memchr::memchr(b'\r', self.text.as_bytes()).is_some();
            if last || !self.text.is_empty() {
                return Ok(!self.text.is_empty());
            }
        }
    }

    /// The next line, if all of it is at hand.
    #[inline]
    pub fn line_at_hand(&mut self) -> Option<Ref<Str>> {
        let rest = &self.text[self.cursor..];
        let line = &rest[..self.newline.line_end(rest)?];
        self.cursor += line.len();
        Some(if self.translates { Str::new(&self.newline.incoming(line)) } else { Str::new(line) })
    }

    /// Up to `limit` characters, and no more than a line if `one_line`.
    pub fn read(&mut self, buffer: &Value, Size(mut limit): Size, one_line: bool) -> PyResult<String> {
        let mut out = String::new();
        while limit > 0 && (self.cursor < self.text.len() || self.advance(buffer)?) {
            let rest = &self.text[self.cursor..];
            let line_end = if one_line { self.newline.line_end(rest) } else { None };
            let mut end = after_chars(&rest[..line_end.unwrap_or(rest.len())], limit);
            if self.translates && rest[..end].ends_with('\r') && rest[end..].starts_with('\n') {
                end += 1;
            }
            let piece = self.newline.incoming(&rest[..end]);
            limit -= piece.chars().count();
            out.push_str(&piece);
            self.cursor += end;
            if line_end.is_some() {
                break;
            }
        }
        Ok(out)
    }

    pub fn read_all(&mut self, buffer: &Value) -> PyResult<Ref<Str>> {
        let at_hand = self.newline.incoming(&self.text[self.cursor..]).into_owned();
        self.drop_decoded();
        let mut bytes = std::mem::take(&mut self.bytes);
        read_bytes(buffer, name!("read"), &[], &mut bytes)?;
        let (text, _) = self.codec.decode(&bytes, true)?;
        if self.newline.is_universal() {
            self.seen = self.seen.with(&text);
        }
        let text = self.newline.incoming(&text);
        Ok(Str::from_string(if at_hand.is_empty() { text.into_owned() } else { at_hand + &text }))
    }

    /// How many bytes the buffer is ahead of the cursor.
    pub fn bytes_ahead(&self) -> PyResult<usize> {
        let used = if self.cursor == self.text.len() {
            self.decoded
        } else if self.earlier_codec.is_utf8() && self.bytes.starts_with(self.text.as_bytes()) {
            self.cursor
        } else {
            // The shortest run of bytes that gives the text before the cursor.
            let (mut low, mut high) = (0, self.decoded);
            while low < high {
                let (middle, mut codec) = (low.midpoint(high), self.earlier_codec);
                let reached = codec.decode(&self.bytes[..middle], false)?.0.len();
                (low, high) = if reached < self.cursor { (middle + 1, high) } else { (low, middle) };
            }
            low
        };
        Ok(self.bytes.len() - used)
    }
}
