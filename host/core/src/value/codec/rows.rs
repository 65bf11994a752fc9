//! Batches: rows of inputs on their way in, and their values on the way out.

use std::collections::HashSet;

use super::{DecodeError, Decoder, Encoder, is_name};
use crate::{Error, Value};

pub fn check_columns(columns: &[String]) -> Result<(), Error> {
    let mut seen = HashSet::new();
    for column in columns {
        if !is_name(column) || column == "__builtins__" {
            return Err(Error::input(format!("{column:?} is not a valid name for a column")));
        } else if !seen.insert(column) {
            return Err(Error::input(format!("two columns are named '{column}'")));
        }
    }
    Ok(())
}

/// Appends the `used` columns of a row to a batch. `index` is its place among all the rows.
pub fn encode(
    batch: &mut Vec<u8>,
    columns: &[String],
    used: &[usize],
    index: usize,
    row: &[Value],
) -> Result<(), Error> {
    if row.len() != columns.len() {
        let (found, expected) = (row.len(), columns.len());
        return Err(Error::input(format!("row {index} has a length of {found}, but the columns number {expected}")));
    }
    let mut encoder = Encoder { bytes: std::mem::take(batch), is_input: true };
    let start = encoder.raw(0_u32.to_le_bytes()).bytes.len();
    for (column, value) in used.iter().map(|&place| (&columns[place], &row[place])) {
        encoder.value(value).map_err(|cause| Error::input(format!("'{column}' in row {index} {cause}")))?;
    }
    *batch = encoder.bytes;
    let length = u32::try_from(batch.len() - start);
    let length = length.map_err(|_| Error::input(format!("row {index} is too large for the sandbox")))?;
    batch[start - size_of::<u32>()..start].copy_from_slice(&length.to_le_bytes());
    Ok(())
}

/// Decodes a row's value, whose containers may take at most `memory` bytes. Also says how many they took.
pub fn decode(bytes: &[u8], memory: u64) -> Result<(Value, u64), DecodeError> {
    let mut decoder = Decoder::new(bytes, memory);
    let (slots, value) = (decoder.slots, decoder.value()?);
    let taken = (slots - decoder.slots) * size_of::<Value>();
    if decoder.bytes.is_empty() { Ok((value, taken as u64)) } else { Err(DecodeError::Malformed) }
}
