//! What `zlib.decompressobj` returns.

use std::cell::RefCell;

use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::{Buffer, Bytes};
use zlib_rs::{Inflate, InflateError, InflateFlush, Status};

use super::{ERROR, failure, more_room};

struct Progress {
    stream: Inflate,
    dictionary: Option<Vec<u8>>,
    is_finished: bool,
    /// Input that the limit on output left unread.
    unconsumed: Vec<u8>,
    /// Input after the end of the stream.
    unused: Vec<u8>,
}

impl Progress {
    fn run(&mut self, mut input: &[u8], most: u64) -> Result<Vec<u8>, InflateError> {
        let (mut output, written_before) = (Vec::new(), self.stream.total_out());
        while !self.is_finished && (output.len() as u64) < most {
            let read_before = self.stream.total_in();
            let result = self.stream.decompress(input, more_room(&mut output, most), InflateFlush::SyncFlush);
            input = &input[(self.stream.total_in() - read_before) as usize..];
            let written = (self.stream.total_out() - written_before) as usize;
            let is_starved = written < output.len();
            output.truncate(written);
            match (result, &self.dictionary) {
                (Err(InflateError::NeedDict { .. }), Some(dictionary)) => _ = self.stream.set_dictionary(dictionary)?,
                (result, _) if result? == Status::StreamEnd => self.is_finished = true,
                _ if is_starved => break,
                _ => {}
            }
        }
        self.unconsumed.clear();
        if self.is_finished { &mut self.unused } else { &mut self.unconsumed }.extend(input);
        Ok(output)
    }
}

#[derive(Trace)]
pub struct Decompressor {
    #[untraced]
    progress: RefCell<Progress>,
}

payload!(Decompressor, DECOMPRESSOR);

static DECOMPRESSOR: ClassDef = ClassDef::new::<Decompressor>("zlib.Decompress").methods(&[DecompressorMethods::TABLE]);

impl Decompressor {
    /// `None` if `wbits` is out of range.
    pub fn new(wbits: i64, dictionary: Option<&[u8]>) -> Option<Self> {
        if !matches!(wbits, -15..=-8 | 0 | 8..=16 | 24..=32 | 40..=47) {
            return None;
        }
        let mut stream = Inflate::new(wbits >= 0, wbits.unsigned_abs() as u8);
        // A raw stream has no header to ask for it.
        if let Some(dictionary) = dictionary.filter(|_| wbits < 0) {
            stream.set_dictionary(dictionary).ok()?;
        }
        let dictionary = dictionary.map(<[u8]>::to_vec);
        let progress = Progress { stream, dictionary, is_finished: false, unconsumed: Vec::new(), unused: Vec::new() };
        Some(Self { progress: RefCell::new(progress) })
    }

    pub fn is_finished(&self) -> bool {
        self.progress.borrow().is_finished
    }

    pub fn feed(&self, input: &[u8], most: u64) -> PyResult<Ref<Bytes>> {
        let result = self.progress.borrow_mut().run(input, most);
        let reason = self.progress.borrow().stream.error_message().unwrap_or("invalid input data");
        result.map(Bytes::new).map_err(|error| match error {
            InflateError::NeedDict { .. } => ERROR.raise("Error 2 while decompressing data"),
            _ => failure(-3, "decompressing data", reason),
        })
    }
}

#[natives("Decompress")]
impl DecompressorMethods {
    fn decompress(
        this: &Ref<Decompressor>,
        data: Buffer<'_>,
        #[named]
        #[default(0)]
        max_length: i64,
    ) -> PyResult<Ref<Bytes>> {
        match max_length {
            ..0 => bail!(ValueError, "max_length must be non-negative"),
            0 => this.feed(&data, u64::MAX),
            most => this.feed(&data, most as u64),
        }
    }

    fn flush(this: &Ref<Decompressor>, #[default(1)] length: i64) -> PyResult<Ref<Bytes>> {
        if length <= 0 {
            bail!(ValueError, "length must be greater than zero");
        }
        let input = std::mem::take(&mut this.progress.borrow_mut().unconsumed);
        this.feed(&input, u64::MAX)
    }

    #[getter]
    fn eof(this: &Ref<Decompressor>) -> bool {
        this.is_finished()
    }

    #[getter]
    fn unconsumed_tail(this: &Ref<Decompressor>) -> Ref<Bytes> {
        Bytes::new(&this.progress.borrow().unconsumed[..])
    }

    #[getter]
    fn unused_data(this: &Ref<Decompressor>) -> Ref<Bytes> {
        Bytes::new(&this.progress.borrow().unused[..])
    }
}
