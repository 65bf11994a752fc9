//! Moving bytes between a program's buffers and its descriptors.

use wasmtime_wasi::p1::types::{CiovecArray, Errno, Fd, Fdflags, IovecArray, Size};
use wiggle::{GuestMemory, GuestPtr};

use super::descriptors::{Entry, OpenFile};
use super::{Preview1, Result};
use crate::wasi::filesystem::{Failure, MAX_TRANSFER};

/// As on Linux.
const MAX_BUFFERS: u32 = 1024;

impl Preview1 {
    /// From `offset`, or else from the descriptor's position, which then moves on.
    pub(super) fn read(
        &mut self,
        memory: &mut GuestMemory<'_>,
        fd: Fd,
        into: IovecArray,
        offset: Option<u64>,
    ) -> Result<Size> {
        let buffers = buffers(into.len(), into.iter().map(|it| Ok(memory.read(it?).map(|it| (it.buf, it.buf_len))?)))?;
        let limit = buffers.iter().map(|buffer| buffer.len()).sum();
        let bytes = match (self.descriptors.get(fd)?, offset) {
            (Entry::Stdin, None) => self.host.read(limit).map_err(Failure::from)?,
            (Entry::Stdin, Some(_)) => return Err(Errno::Spipe.into()),
            (Entry::File(open), Some(offset)) => open.file.read(offset, limit)?,
            (Entry::File(open), None) => {
                open.file.read(open.position, limit).inspect(|bytes| open.position += bytes.len() as u64)?
            }
            (Entry::Console(_) | Entry::Directory(_), _) => return Err(Errno::Badf.into()),
        };
        let mut rest = bytes.as_slice();
        for buffer in buffers {
            let copied = copy_out(memory, rest, buffer.as_ptr(), buffer.len())?;
            rest = &rest[copied as usize..];
        }
        Ok(bytes.len() as Size)
    }

    /// At `offset`, or else at the descriptor's position. As on Linux, one that appends does so in either case.
    pub(super) fn write(
        &mut self,
        memory: &GuestMemory<'_>,
        fd: Fd,
        from: CiovecArray,
        offset: Option<u64>,
    ) -> Result<Size> {
        let mut bytes = Vec::new();
        for buffer in buffers(from.len(), from.iter().map(|it| Ok(memory.read(it?).map(|it| (it.buf, it.buf_len))?)))? {
            bytes.extend_from_slice(&memory.as_cow(buffer)?);
        }
        let length = bytes.len() as Size;
        match (self.descriptors.get(fd)?, offset) {
            (Entry::Console(channel), None) => self.host.write(*channel, bytes).map_err(Failure::from)?,
            (Entry::Console(_), Some(_)) => return Err(Errno::Spipe.into()),
            (Entry::File(OpenFile { file, position, flags }), _) => {
                let start = (!flags.contains(Fdflags::APPEND)).then_some(offset.unwrap_or(*position));
                let end = file.write(start, bytes)?;
                *position = if offset.is_none() { end } else { *position };
            }
            (Entry::Stdin | Entry::Directory(_), _) => return Err(Errno::Badf.into()),
        }
        Ok(length)
    }
}

/// The buffers that are not empty, cut off where they come to more than one call moves.
fn buffers(count: u32, all: impl Iterator<Item = Result<(GuestPtr<u8>, Size)>>) -> Result<Vec<GuestPtr<[u8]>>> {
    if count > MAX_BUFFERS {
        return Err(Errno::Inval.into());
    }
    let (mut buffers, mut room) = (Vec::new(), MAX_TRANSFER as Size);
    for buffer in all {
        let (start, length) = buffer.map(|(start, length)| (start, length.min(room)))?;
        buffers.extend((length > 0).then(|| start.as_array(length)));
        room -= length;
    }
    Ok(buffers)
}

/// Copies as much as there is `room` for, and returns how much that was.
pub fn copy_out(memory: &mut GuestMemory<'_>, bytes: &[u8], to: GuestPtr<u8>, room: Size) -> Result<Size> {
    let length = bytes.len().min(room as usize);
    memory.copy_from_slice(&bytes[..length], to.as_array(length as Size))?;
    Ok(length as Size)
}
