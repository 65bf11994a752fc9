//! What `zlib.compressobj` returns.

use std::cell::RefCell;

use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::{Buffer, Bytes};
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Method, Status, Strategy};

use super::{BAD_STATE, failure, more_room};

/// At the middle levels, classic zlib's output for short data is nearly always its best, which only zlib-ng's top level
/// reproduces. So that level stands in for them, unless the first piece of data is longer than this.
const SHORT: usize = 1 << 16;

pub struct Settings {
    pub level: i64,
    pub wbits: i64,
    pub memory_level: i64,
    pub strategy: i64,
}

#[derive(Trace)]
pub struct Compressor {
    /// `None` once finished.
    #[untraced]
    stream: RefCell<Option<Deflate>>,
    /// The level asked for, if the top level stands in for it.
    #[untraced]
    middle_level: Option<i32>,
    wbits: i64,
}

payload!(Compressor, COMPRESSOR);

static COMPRESSOR: ClassDef = ClassDef::new::<Compressor>("zlib.Compress").methods(&[CompressorMethods::TABLE]);

impl Compressor {
    /// `None` if a setting is out of range.
    pub fn new(Settings { level, wbits, memory_level, strategy }: Settings) -> Option<Self> {
        if !matches!((level, wbits, memory_level), (-1..=9, -15..=-9 | 8..=15 | 25..=31, 1..=9)) {
            return None;
        }
        let middle_level = Some(if level == -1 { 6 } else { level as i32 }).filter(|level| (5..=8).contains(level));
        let config = DeflateConfig {
            level: if middle_level.is_some() { 9 } else { level as i32 },
            method: Method::Deflated,
            window_bits: wbits as i32,
            mem_level: memory_level as i32,
            strategy: Strategy::try_from(i32::try_from(strategy).ok()?).ok()?,
        };
        Some(Self { stream: RefCell::new(Some(Deflate::new_with_config(config))), middle_level, wbits })
    }

    pub fn set_dictionary(&self, dictionary: &[u8]) -> PyResult<()> {
        let accepted = self.stream.borrow_mut().as_mut().and_then(|stream| stream.set_dictionary(dictionary).ok());
        accepted.map(drop).ok_or_else(|| error!(ValueError, "Invalid dictionary"))
    }

    pub fn feed(&self, input: &[u8], flush: DeflateFlush) -> PyResult<Ref<Bytes>> {
        let doing = if flush == DeflateFlush::NoFlush { "compressing data" } else { "flushing" };
        self.run(input, flush).map(Bytes::new).ok_or_else(|| failure(-2, doing, BAD_STATE))
    }

    /// Makes the header name the level asked for.
    fn label(&self, output: &mut [u8], level: i32) {
        match (self.wbits, output) {
            (8..=15, [method, flags, ..]) => {
                let effort = if level < 6 { 1 } else { 2 + u8::from(level > 6) };
                *flags = (*flags & 0x20) | (*flags >> 6).min(effort) << 6;
                *flags += 31 - (u16::from_be_bytes([*method, *flags]) % 31) as u8;
            }
            (25.., [_, _, _, _, _, _, _, _, extra_flags @ 2, ..]) => *extra_flags = 0,
            _ => {}
        }
    }

    fn run(&self, mut input: &[u8], flush: DeflateFlush) -> Option<Vec<u8>> {
        let mut stream = self.stream.take()?;
        let (mut output, written_before) = (Vec::new(), stream.total_out());
        let opening_level = self.middle_level.filter(|_| written_before == 0 && stream.total_in() == 0);
        if let Some(level) = opening_level.filter(|_| input.len() > SHORT) {
            stream.set_level(level).ok()?;
        }
        loop {
            let read_before = stream.total_in();
            let status = stream.compress(input, more_room(&mut output, u64::MAX), flush).ok()?;
            input = &input[(stream.total_in() - read_before) as usize..];
            let written = (stream.total_out() - written_before) as usize;
            if written < output.len() || status == Status::StreamEnd {
                output.truncate(written);
                if let Some(level) = opening_level {
                    self.label(&mut output, level);
                }
                self.stream.replace((status != Status::StreamEnd).then_some(stream));
                return Some(output);
            }
        }
    }
}

#[natives("Compress")]
impl CompressorMethods {
    fn compress(this: &Ref<Compressor>, data: Buffer<'_>) -> PyResult<Ref<Bytes>> {
        this.feed(&data, DeflateFlush::NoFlush)
    }

    fn flush(this: &Ref<Compressor>, #[default(4)] mode: i64) -> PyResult<Ref<Bytes>> {
        match i32::try_from(mode).ok().and_then(|mode| DeflateFlush::try_from(mode).ok()) {
            Some(DeflateFlush::NoFlush) => Ok(Bytes::new([])),
            Some(flush) => this.feed(&[], flush),
            None => Err(failure(-2, "flushing", BAD_STATE)),
        }
    }
}
