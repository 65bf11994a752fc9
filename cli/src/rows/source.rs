//! Opening a file of rows as a stream of UTF-8.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::input;

/// Enough of the start to tell what kind of file it is.
const SAMPLE_SIZE: u64 = 64 << 10;

pub struct Source {
    /// The start of the text, through its first line. It has not been taken from `reader`.
    pub sample: String,
    pub reader: Box<dyn BufRead>,
    pub has_byte_order_mark: bool,
    pub is_json_lines: bool,
    /// The most that one row may take.
    pub max_size: u64,
    pub progress: ProgressBar,
}

impl Source {
    pub fn open(path: &Path, max_size: u64, shows_progress: bool) -> Result<Self> {
        let (mut raw, length): (Box<dyn Read>, _) = if input::is_stdin(path) {
            input::claim_stdin()?;
            (Box::new(io::stdin()), None)
        } else {
            let file = File::open(path).context("cannot read it")?;
            let length = file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
            (Box::new(file), length)
        };
        let mut start = Vec::new();
        raw.by_ref().take(4).read_to_end(&mut start).context("cannot read it")?;
        let has_byte_order_mark = match start[..] {
            [b'P', b'K', 3, 4] | [0xD0, 0xCF, 0x11, 0xE0] => bail!("it is a workbook or an archive; save it as CSV"),
            [0x1F, 0x8B, ..] => bail!("it is compressed; unpack it first"),
            _ if start.contains(&0) => fuelbox::decode_text(&start).map(|_| start[0] >= 0xFE)?,
            [0xEF, 0xBB, 0xBF, ..] | [0xFE | 0xFF, ..] => true,
            _ => false,
        };
        let progress = progress_bar(length, shows_progress);
        let raw = progress.wrap_read(Cursor::new(start).chain(raw));
        let mut text = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(raw));
        let (mut sample, mut limited) = (Vec::new(), text.by_ref().take(SAMPLE_SIZE));
        while sample.trim_ascii().is_empty() && limited.read_until(b'\n', &mut sample).context("cannot read it")? > 0 {}
        let is_json_lines = match path.extension().map(|it| it.to_ascii_lowercase()).as_ref().and_then(|it| it.to_str())
        {
            Some("csv" | "tsv") => false,
            Some("jsonl" | "ndjson" | "json") => true,
            _ => sample.trim_ascii().starts_with(b"{"),
        };
        let (sample, reader) =
            (String::from_utf8_lossy(&sample).into_owned(), Box::new(Cursor::new(sample).chain(text)));
        Ok(Self { sample, reader, has_byte_order_mark, is_json_lines, max_size, progress })
    }
}

fn progress_bar(length: Option<u64>, is_shown: bool) -> ProgressBar {
    let (bar, template) = match length {
        _ if !is_shown => return ProgressBar::hidden(),
        Some(length) => (ProgressBar::new(length), "{wide_bar} {percent}% of {total_bytes}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {bytes} read"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
