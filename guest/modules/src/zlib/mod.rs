//! `zlib`. Any inflater reads what it compresses, but the bytes are zlib-ng's, which may differ from classic zlib's.

mod compressor;
mod decompressor;

use compressor::{Compressor, Settings};
use decompressor::Decompressor;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::{Buffer, Bytes};
use zlib_rs::DeflateFlush;

use crate::module_error::ModuleError;

pub static ZLIB: ModuleDef = ModuleDef::new("zlib").functions(&[ZlibFunctions::TABLE]).setup(|module| {
    for (name, value) in CONSTANTS {
        module.define(name, value);
    }
    ERROR.define(module)
});

static ERROR: ModuleError = ModuleError::new();

const CONSTANTS: [(&str, i32); 20] = [
    ("DEFLATED", 8),
    ("DEF_BUF_SIZE", 16_384),
    ("DEF_MEM_LEVEL", 8),
    ("MAX_WBITS", 15),
    ("Z_DEFAULT_COMPRESSION", -1),
    ("Z_NO_COMPRESSION", 0),
    ("Z_BEST_SPEED", 1),
    ("Z_BEST_COMPRESSION", 9),
    ("Z_DEFAULT_STRATEGY", 0),
    ("Z_FILTERED", 1),
    ("Z_HUFFMAN_ONLY", 2),
    ("Z_RLE", 3),
    ("Z_FIXED", 4),
    ("Z_NO_FLUSH", 0),
    ("Z_PARTIAL_FLUSH", 1),
    ("Z_SYNC_FLUSH", 2),
    ("Z_FULL_FLUSH", 3),
    ("Z_FINISH", 4),
    ("Z_BLOCK", 5),
    ("Z_TREES", 6),
];

const BAD_STATE: &str = "inconsistent stream state";

#[cold]
fn failure(code: i32, doing: &str, reason: &str) -> Raised {
    ERROR.raise(&format!("Error {code} while {doing}: {reason}"))
}

/// Lengthens the output by a share of its size, but not beyond `most`, and gives back the new part.
fn more_room(output: &mut Vec<u8>, most: u64) -> &mut [u8] {
    let length = output.len();
    output.resize(limits::check_size((length as u64 + length as u64 / 2 + 1024).min(most), 1), 0);
    &mut output[length..]
}

/// A running checksum may be any integer, of which the low bits count.
fn low_word(value: IBig) -> u32 {
    u32::try_from(value & IBig::from(u32::MAX)).unwrap_or_default()
}

#[natives]
impl ZlibFunctions {
    fn crc32(data: Buffer<'_>, #[default(IBig::ZERO)] value: IBig) -> u32 {
        zlib_rs::crc32::crc32(low_word(value), &data)
    }

    fn adler32(data: Buffer<'_>, #[default(IBig::ONE)] value: IBig) -> u32 {
        let word = low_word(value);
        zlib_rs::adler32::adler32((((word >> 16) % 65_521) << 16) | ((word & 0xFFFF) % 65_521), &data)
    }

    fn compress(
        data: Buffer<'_>,
        #[named]
        #[default(-1)]
        level: i64,
        #[default(15)] wbits: i64,
    ) -> PyResult<Ref<Bytes>> {
        let compressor = Compressor::new(Settings { level, wbits, memory_level: 8, strategy: 0 });
        compressor.ok_or_else(|| ERROR.raise("Bad compression level"))?.feed(&data, DeflateFlush::Finish)
    }

    fn decompress(
        data: Buffer<'_>,
        #[named]
        #[default(15)]
        wbits: i64,
        #[default(0)] bufsize: i64,
    ) -> PyResult<Ref<Bytes>> {
        if bufsize < 0 {
            bail!(ValueError, "bufsize must be non-negative");
        }
        let stream = Decompressor::new(wbits, None);
        let stream = stream.ok_or_else(|| failure(-2, "preparing to decompress data", BAD_STATE))?;
        let output = stream.feed(&data, u64::MAX)?;
        if !stream.is_finished() {
            return Err(failure(-5, "decompressing data", "incomplete or truncated stream"));
        }
        Ok(output)
    }

    fn compressobj(
        #[named]
        #[default(-1)]
        level: i64,
        #[default(8)] method: i64,
        #[default(15)] wbits: i64,
        #[default(8)] memLevel: i64,
        #[default(0)] strategy: i64,
        zdict: Maybe<Buffer<'_>>,
    ) -> PyResult<Ref<Compressor>> {
        let stream = Compressor::new(Settings { level, wbits, memory_level: memLevel, strategy });
        let stream =
            stream.filter(|_| method == 8).ok_or_else(|| error!(ValueError, "Invalid initialization option"))?;
        zdict.0.map_or(Ok(()), |dictionary| stream.set_dictionary(&dictionary))?;
        Ok(Ref::new(stream))
    }

    fn decompressobj(
        #[named]
        #[default(15)]
        wbits: i64,
        zdict: Maybe<Buffer<'_>>,
    ) -> PyResult<Ref<Decompressor>> {
        let stream = Decompressor::new(wbits, zdict.0.as_deref());
        stream.map(Ref::new).ok_or_else(|| error!(ValueError, "Invalid initialization option"))
    }
}
