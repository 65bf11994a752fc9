//! `TextIOWrapper`: text over any binary stream.

use std::cell::{Cell, RefCell, RefMut};

use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::Bytes;

use super::base::{TEXT_BASE, Uncopyable, iterable};
use super::buffered::Buffered;
use super::codec::Codec;
use super::newline::Newline;
use super::string_io::StringIo;
use super::text_reader::Reader;
use super::{Size, builtin, close_layer, closed_error, described, unsupported};

#[derive(Default, Trace)]
pub struct Wrapper {
    /// `None` once detached.
    buffer: Slot,
    /// As the program spelled it.
    encoding: Slot,
    #[untraced]
    reader: RefCell<Reader>,
    /// As it is at the start of the stream.
    codec: Cell<Codec>,
    encoder: Cell<Codec>,
    newline: Cell<Newline>,
    readable: Cell<bool>,
    writable: Cell<bool>,
    line_buffering: Cell<bool>,
    write_through: Cell<bool>,
    iterating: Cell<bool>,
}

payload!(Wrapper, WRAPPER);

pub static WRAPPER: ClassDef =
    iterable::<Wrapper>("_io.TextIOWrapper", &TEXT_BASE, &[WrapperMethods::TABLE, Uncopyable::TABLE]);

/// `stream.write(text)`, with no call and no string object if the stream is a builtin one.
pub fn write_text(stream: &Value, text: &str) -> PyResult {
    if let Some(wrapper) = builtin::<Wrapper>(stream) {
        wrapper.write(text)?;
    } else if let Some(memory) = builtin::<StringIo>(stream) {
        memory.write(text)?;
    } else {
        return stream.call_method(name!("write"), &[text.into_value()]);
    }
    Ok(text.chars().count().into_value())
}

fn parse_newline(newline: Option<&str>) -> PyResult<Newline> {
    Newline::parse(newline).ok_or_else(|| error!(ValueError, "illegal newline value: {}", newline.unwrap_or_default()))
}

impl Wrapper {
    fn buffer(&self) -> PyResult {
        self.buffer.non_none().ok_or_else(|| error!(ValueError, "underlying buffer has been detached"))
    }

    #[inline]
    fn open_buffer(&self) -> PyResult {
        let buffer = self.buffer()?;
        let closed = match builtin::<Buffered>(&buffer) {
            Some(buffered) => buffered.is_closed()?,
            None => buffer.get_attr(name!("closed"))?.is_true()?,
        };
        if closed { Err(closed_error()) } else { Ok(buffer) }
    }

    #[inline]
    fn readable_buffer(&self) -> PyResult {
        let buffer = self.open_buffer()?;
        if self.readable.get() { Ok(buffer) } else { Err(unsupported("not readable")) }
    }

    fn seekable_buffer(&self) -> PyResult {
        let buffer = self.open_buffer()?;
        let seekable = buffer.call_method(name!("seekable"), &[])?.is_true()?;
        if seekable { Ok(buffer) } else { Err(unsupported("underlying stream is not seekable")) }
    }

    /// The borrow lasts across calls to the buffer, which may come back here.
    #[inline]
    fn reader(&self) -> PyResult<RefMut<'_, Reader>> {
        self.reader.try_borrow_mut().map_err(|_| error!(RuntimeError, "reentrant call inside a text stream"))
    }

    fn set_encoding(&self, buffer: &Value, encoding: &str, errors: Name) -> PyResult<()> {
        let encoding = if encoding == "locale" { "UTF-8" } else { encoding };
        let codec = Codec::named(encoding, errors)?;
        let is_midway = self.writable.get()
            && !codec.is_utf8()
            && buffer.call_method(name!("seekable"), &[])?.is_true()?
            && buffer.call_method(name!("tell"), &[])?.is_true()?;
        self.encoder.set(if is_midway { codec.past_mark()? } else { codec });
        self.codec.set(codec);
        self.reader()?.codec = codec;
        self.encoding.set(encoding.into_value());
        Ok(())
    }

    fn set_newline(&self, newline: Newline) -> PyResult<()> {
        self.newline.set(newline);
        self.reader().map(|mut reader| reader.newline = newline)
    }

    fn write(&self, text: &str) -> PyResult<()> {
        let buffer = self.open_buffer()?;
        if !self.writable.get() {
            return Err(unsupported("not writable"));
        }
        let (text, mut encoder) = (self.newline.get().outgoing(text), self.encoder.get());
        let bytes = encoder.encode(&text)?;
        self.encoder.set(encoder);
        if self.readable.get() {
            self.reader()?.discard();
        }
        if let Some(buffered) = builtin::<Buffered>(&buffer) {
            return buffered.write(&bytes);
        }
        buffer.call_method(name!("write"), &[Bytes::new(bytes).into()])?;
        if self.line_buffering.get() && text.contains(['\n', '\r']) {
            buffer.call_method(name!("flush"), &[])?;
        }
        Ok(())
    }

    #[inline]
    fn read_line(&self) -> PyResult<Ref<Str>> {
        let (buffer, mut reader) = (self.readable_buffer()?, self.reader()?);
        match reader.line_at_hand() {
            Some(line) => Ok(line),
            None => reader.read(&buffer, Size::ALL, true).map(Str::from_string),
        }
    }

    /// Forgets what this layer and the one below have read ahead.
    pub fn discard_input(&self) -> PyResult<()> {
        if let Some(buffered) = builtin::<Buffered>(&self.buffer.get()) {
            buffered.discard();
        }
        self.reader().map(|mut reader| reader.discard())
    }

    fn ask_buffer(&self, method: Name) -> PyResult {
        let _nested = limits::nest("")?;
        self.buffer()?.call_method(method, &[])
    }
}

impl NativeIterator for Wrapper {
    fn next(&self) -> PyResult<Option<Value>> {
        let line = self.read_line()?;
        self.iterating.set(!line.is_empty());
        Ok((!line.is_empty()).then(|| line.into()))
    }
}

#[natives("TextIOWrapper")]
impl WrapperMethods {
    fn __new__(class: &Ref<Class>, _args: Args) -> PyResult<Ref<Wrapper>> {
        class.instantiate(Wrapper::default())
    }

    pub fn __init__(
        this: &Ref<Wrapper>,
        #[named] buffer: &Value,
        encoding: Option<&str>,
        errors: Option<&str>,
        newline: Option<&str>,
        #[default(false)] line_buffering: bool,
        #[default(false)] write_through: bool,
    ) -> PyResult<()> {
        *this.reader()? = Reader::default();
        this.set_newline(parse_newline(newline)?)?;
        this.readable.set(buffer.call_method(name!("readable"), &[])?.is_true()?);
        this.writable.set(buffer.call_method(name!("writable"), &[])?.is_true()?);
        this.set_encoding(buffer, encoding.unwrap_or("UTF-8"), errors.map_or(name!("strict"), Name::new))?;
        this.line_buffering.set(line_buffering);
        this.write_through.set(write_through);
        this.buffer.set(buffer.clone());
        Ok(())
    }

    fn reconfigure(
        this: &Ref<Wrapper>,
        #[named]
        #[keyword]
        encoding: Option<&str>,
        errors: Option<&str>,
        newline: Maybe<Option<&str>>,
        line_buffering: Option<bool>,
        write_through: Option<bool>,
    ) -> PyResult<()> {
        let recodes = encoding.is_some() || errors.is_some();
        if (recodes || newline.0.is_some()) && this.reader()?.has_read() {
            return Err(unsupported(
                "It is not possible to set the encoding or newline of stream after the first read",
            ));
        }
        let newline = newline.0.map(parse_newline).transpose()?;
        Self::flush(this)?;
        if recodes || newline.is_some() {
            // Tells `print` that it may no longer go round this stream.
            this.as_value().set_own_attr(name!("_reconfigured"), Value::TRUE);
        }
        if recodes {
            let (current, kept) = (this.encoding.get(), this.codec.get().errors);
            let errors = errors.map_or(if encoding.is_some() { name!("strict") } else { kept }, Name::new);
            this.set_encoding(&this.buffer()?, encoding.or(current.as_str()).unwrap_or_default(), errors)?;
        }
        this.line_buffering.set(line_buffering.unwrap_or(this.line_buffering.get()));
        this.write_through.set(write_through.unwrap_or(this.write_through.get()));
        this.set_newline(newline.unwrap_or(this.newline.get()))
    }

    fn write(this: &Ref<Wrapper>, text: &Ref<Str>) -> PyResult<usize> {
        this.write(text).map(|()| text.char_count())
    }

    fn read(this: &Ref<Wrapper>, #[default(Size::ALL)] size: Size) -> PyResult<Ref<Str>> {
        let (buffer, mut reader) = (this.readable_buffer()?, this.reader()?);
        if size == Size::ALL {
            reader.read_all(&buffer)
        } else {
            reader.read(&buffer, size, false).map(Str::from_string)
        }
    }

    fn readline(this: &Ref<Wrapper>, #[default(-1)] size: i64) -> PyResult<Ref<Str>> {
        let Ok(size) = usize::try_from(size) else { return this.read_line() };
        this.reader()?.read(&this.readable_buffer()?, Size(size), true).map(Str::from_string)
    }

    fn tell(this: &Ref<Wrapper>) -> PyResult<i64> {
        let buffer = this.seekable_buffer()?;
        if this.iterating.get() {
            bail!(OSError, "telling position disabled by next() call");
        }
        let ahead = this.reader()?.bytes_ahead()?;
        Ok(buffer.call_method(name!("tell"), &[])?.to_i64()?.saturating_sub(ahead as i64))
    }

    fn seek(this: &Ref<Wrapper>, cookie: i64, #[default(0)] whence: i64) -> PyResult {
        let buffer = this.seekable_buffer()?;
        match (whence, cookie) {
            (1, 0) => return Self::seek(this, Self::tell(this)?, 0),
            (0, 0..) | (2, 0) => {}
            (0, _) => bail!(ValueError, "negative seek position {cookie}"),
            (1, _) => return Err(unsupported("can't do nonzero cur-relative seeks")),
            (2, _) => return Err(unsupported("can't do nonzero end-relative seeks")),
            _ => bail!(ValueError, "invalid whence ({whence}, should be 0, 1 or 2)"),
        }
        Self::flush(this)?;
        let mut reader = this.reader()?;
        let reached = buffer.call_method(name!("seek"), &[cookie.into_value(), whence.into_value()])?;
        let position = if whence == 0 { cookie.into_value() } else { reached };
        reader.discard();
        let (at_start, fresh) = (!position.is_true()?, this.codec.get());
        reader.codec = if at_start { fresh } else { reader.codec.past_mark()? };
        this.encoder.set(reader.codec);
        Ok(position)
    }

    fn truncate(this: &Ref<Wrapper>, #[default(Value::NONE)] size: Value) -> PyResult {
        Self::flush(this)?;
        this.buffer()?.call_method(name!("truncate"), &[size])
    }

    fn flush(this: &Ref<Wrapper>) -> PyResult<()> {
        this.iterating.set(false);
        this.open_buffer()?.call_method(name!("flush"), &[]).map(drop)
    }

    fn close(this: &Ref<Wrapper>) -> PyResult<()> {
        close_layer(this.as_value(), &this.buffer()?)
    }

    fn detach(this: &Ref<Wrapper>) -> PyResult {
        Self::flush(this).map(|()| this.buffer.replace(Value::NONE))
    }

    fn readable(this: &Ref<Wrapper>) -> PyResult {
        this.ask_buffer(name!("readable"))
    }

    fn writable(this: &Ref<Wrapper>) -> PyResult {
        this.ask_buffer(name!("writable"))
    }

    fn seekable(this: &Ref<Wrapper>) -> PyResult {
        this.ask_buffer(name!("seekable"))
    }

    fn fileno(this: &Ref<Wrapper>) -> PyResult {
        this.ask_buffer(name!("fileno"))
    }

    fn isatty(this: &Ref<Wrapper>) -> PyResult {
        this.ask_buffer(name!("isatty"))
    }

    #[getter]
    fn closed(this: &Ref<Wrapper>) -> PyResult {
        let _nested = limits::nest("")?;
        this.buffer()?.get_attr(name!("closed"))
    }

    #[getter]
    fn name(this: &Ref<Wrapper>) -> PyResult {
        let _nested = limits::nest("")?;
        this.buffer()?.get_attr(name!("name"))
    }

    #[getter]
    fn buffer(this: &Ref<Wrapper>) -> Value {
        this.buffer.get()
    }

    #[getter]
    fn encoding(this: &Ref<Wrapper>) -> Value {
        this.encoding.get()
    }

    #[getter]
    fn errors(this: &Ref<Wrapper>) -> Name {
        this.codec.get().errors
    }

    #[getter]
    fn newlines(this: &Ref<Wrapper>) -> PyResult {
        Ok(this.reader()?.seen.to_value())
    }

    #[getter]
    fn line_buffering(this: &Ref<Wrapper>) -> bool {
        this.line_buffering.get()
    }

    #[getter]
    fn write_through(this: &Ref<Wrapper>) -> bool {
        this.write_through.get()
    }

    fn __repr__(this: &Value) -> PyResult<String> {
        let details = [name!("name"), name!("mode"), name!("encoding")];
        let details = details.iter().map(|name| described(this, *name)).collect::<PyResult<String>>()?;
        Ok(format!("<{}{details}>", this.type_name()))
    }
}
