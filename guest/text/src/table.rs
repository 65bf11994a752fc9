//! Readers for the files that `data/generate.py` writes.

use std::cmp::Ordering;

/// The little-endian 16-bit word at `index`.
#[inline]
pub(crate) fn word(table: &[u8], index: usize) -> u16 {
    u16::from_le_bytes(table.as_chunks().0[index])
}

/// What follows `key` and a space in a table of sorted lines.
pub(crate) fn line(mut table: &'static str, key: &str) -> Option<&'static str> {
    while !table.is_empty() {
        let start = memchr::memrchr(b'\n', &table.as_bytes()[..table.len() / 2]).map_or(0, |at| at + 1);
        let (before, rest) = table.split_at(start);
        let (line, after) = rest.split_once('\n')?;
        let (found, value) = line.split_once(' ')?;
        table = match key.cmp(found) {
            Ordering::Less => before,
            Ordering::Equal => return Some(value),
            Ordering::Greater => after,
        };
    }
    None
}
