//! Compression.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

pub const IS_BUILT: bool = true;

pub fn compress(parts: &[&[u8]], out: &mut Vec<u8>) -> io::Result<()> {
    let mut encoder = DeflateEncoder::new(out, Compression::fast());
    parts.iter().try_for_each(|part| encoder.write_all(part))?;
    encoder.try_finish()
}

pub fn decompress(bytes: &[u8]) -> impl Read {
    DeflateDecoder::new(bytes)
}
