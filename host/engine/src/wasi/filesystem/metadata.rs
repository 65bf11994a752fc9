//! What a program learns of an entry, and may set.

use xxhash_rust::xxh3::xxh3_64;

use super::failure::{Result, served};
use crate::wasi::shared_host::SharedHost;
use crate::wasi::types::Status;
use crate::wit::files::EntryKind;

/// The time of the last access is not kept.
#[derive(Clone, Copy)]
pub struct Metadata {
    pub kind: EntryKind,
    pub inode: u64,
    pub links: u64,
    pub size: u64,
    /// In nanoseconds since the Unix epoch, which is the earliest that WASI can tell.
    pub modified: u64,
}

impl From<&Status> for Metadata {
    fn from(&Status { ref path, kind, size, modified }: &Status) -> Self {
        let (inode, links) = path.as_ref().map_or((0, 0), |path| (inode(path), 1));
        Self { kind, inode, links, size, modified: modified.max(0).unsigned_abs() }
    }
}

/// The host's own numbers would differ from run to run, and a staged file has none.
pub fn inode(path: &[u8]) -> u64 {
    xxh3_64(path).max(1)
}

#[derive(Clone, Copy)]
pub enum NewTime {
    Unchanged,
    Now,
    /// In nanoseconds since the Unix epoch.
    At(u64),
}

impl NewTime {
    pub(super) fn apply(self, host: &SharedHost, path: Vec<u8>) -> Result<()> {
        match self {
            Self::Unchanged => Ok(()),
            Self::Now => served(host.set_modified(path, None)),
            Self::At(time) => served(host.set_modified(path, Some(time.try_into().unwrap_or(i64::MAX)))),
        }
    }
}
