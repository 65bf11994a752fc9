//! In place of compression, in a build without the `saving` feature.

use std::io::{self, ErrorKind, Read};

pub const IS_BUILT: bool = false;

pub fn compress(_: &[&[u8]], _: &mut Vec<u8>) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

pub fn decompress(_: &[u8]) -> impl Read {
    io::empty()
}
