//! A header of JSON and a payload of bytes, compressed, with a version and a checksum.

use std::io::Read;

use fuelbox_core::Error;
use fuelbox_core::policy::units::format_size;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::deflate;

/// As in PNG, the first and last bytes show a file that has been handled as text.
const MAGIC: &[u8] = b"\x89fuelbox\r\n";
const VERSION: u8 = 1;
const CHECKSUM_SIZE: usize = 32;

/// A session's header takes several times its size once it is parsed.
const MAX_SESSION_HEADER: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Session = 1,
    Suspension = 2,
    /// What a run under a key did to its session. It never leaves the state folder.
    Advance = 3,
}

pub fn check_feature() -> Result<(), Error> {
    let missing = || Error::input("this needs the `saving` feature, and fuelbox was built without it");
    deflate::IS_BUILT.then_some(()).ok_or_else(missing)
}

/// Header and payload together may have `max_size` bytes.
pub fn pack(kind: Kind, header: &impl Serialize, payload: &[u8], max_size: u64) -> Result<Vec<u8>, Error> {
    check_feature()?;
    let header = serde_json::to_vec(header).map_err(Error::wrap)?;
    let sizes = [header.len() as u64, payload.len() as u64];
    check_sizes(kind, sizes, max_size)?;
    let mut bytes = [MAGIC, &[VERSION, kind as u8], &sizes[0].to_le_bytes(), &sizes[1].to_le_bytes()].concat();
    deflate::compress(&[&header, payload], &mut bytes).map_err(Error::wrap)?;
    bytes.extend(Sha256::digest(&bytes));
    Ok(bytes)
}

/// What the bytes hold, if they are whole. They may still be hostile.
pub fn kind_of(bytes: &[u8]) -> Result<Kind, Error> {
    check_feature()?;
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        return Err(Error::input(match bytes.windows(7).take(16).any(|word| word == b"fuelbox") {
            true => "it is damaged, perhaps because it was handled as text",
            false if bytes.is_empty() => "it is empty",
            false => "it is not something that fuelbox saved",
        }));
    };
    if let Some(version) = rest.first().filter(|version| **version > VERSION) {
        return Err(Error::input(format!("it has format {version}, and this fuelbox reads formats up to {VERSION}")));
    }
    let (body, checksum) = bytes.split_last_chunk::<CHECKSUM_SIZE>().ok_or_else(damaged)?;
    let is_named = |kind: &Kind| rest.starts_with(&[VERSION, *kind as u8]);
    let kind = [Kind::Session, Kind::Suspension, Kind::Advance].into_iter().find(is_named);
    kind.filter(|_| Sha256::digest(body)[..] == checksum[..]).ok_or_else(damaged)
}

/// The header and the payload of bytes that [`kind_of`] has found to be of this `kind`.
pub fn unpack<T: DeserializeOwned>(kind: Kind, bytes: &[u8], max_size: u64) -> Result<(T, Vec<u8>), Error> {
    let mut rest = bytes.get(MAGIC.len() + 2..bytes.len().saturating_sub(CHECKSUM_SIZE)).ok_or_else(damaged)?;
    let mut size = || Some(u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?));
    let sizes = [size().ok_or_else(damaged)?, size().ok_or_else(damaged)?];
    check_sizes(kind, sizes, max_size)?;
    let mut reader = deflate::decompress(rest);
    // Memory is taken as the bytes arrive, never on the word of a size.
    let mut read = |size: u64| {
        let mut part = Vec::new();
        reader.by_ref().take(size).read_to_end(&mut part).ok().filter(|read| *read as u64 == size).map(|_| part)
    };
    let header = serde_json::from_slice(&read(sizes[0]).ok_or_else(damaged)?).map_err(|_| damaged())?;
    Ok((header, read(sizes[1]).ok_or_else(damaged)?))
}

fn check_sizes(kind: Kind, [header, payload]: [u64; 2], max_size: u64) -> Result<(), Error> {
    if kind == Kind::Session && header > MAX_SESSION_HEADER {
        return Err(Error::input(format!("its list of files is larger than {}", format_size(MAX_SESSION_HEADER))));
    } else if header.saturating_add(payload) > max_size {
        let limit = format_size(max_size);
        return Err(Error::input(format!(
            "it holds more than the {limit} that the limits on memory and writing allow"
        )));
    }
    Ok(())
}

pub(super) fn damaged() -> Error {
    Error::input("it is damaged or cut short")
}
