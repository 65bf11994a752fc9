//! An open file.

use std::sync::Arc;

use super::failure::{Result, served};
use super::metadata::{Metadata, NewTime};
use crate::wasi::shared_host::SharedHost;
use crate::wit::files::Access;

/// It is closed once neither a descriptor nor a stream holds it.
pub struct File {
    host: SharedHost,
    handle: u64,
    pub is_readable: bool,
    pub is_writable: bool,
}

impl File {
    pub(super) fn new(host: &SharedHost, handle: u64, access: Access) -> Arc<Self> {
        let (is_readable, is_writable) = (access.contains(Access::READ), access.contains(Access::WRITE));
        Arc::new(Self { host: host.clone(), handle, is_readable, is_writable })
    }

    pub fn read(&self, offset: u64, limit: u32) -> Result<Vec<u8>> {
        served(self.host.read_at(self.handle, offset, limit))
    }

    /// At `offset`, or else at the end. Returns the offset after the last byte.
    pub fn write(&self, offset: Option<u64>, bytes: Vec<u8>) -> Result<u64> {
        served(self.host.write_at(self.handle, offset, bytes))
    }

    pub fn resize(&self, size: u64) -> Result<()> {
        served(self.host.resize(self.handle, size))
    }

    pub fn stat(&self) -> Result<Metadata> {
        let metadata = Metadata::from(&served(self.host.stat_open(self.handle))?);
        // One that has been removed has no path to be told apart by.
        Ok(if metadata.links == 0 { Metadata { inode: self.handle, ..metadata } } else { metadata })
    }

    /// The time of one that has been removed is of no use to anyone, and stays.
    pub fn set_modified(&self, time: NewTime) -> Result<()> {
        let path = served(self.host.stat_open(self.handle))?.path;
        path.map_or(Ok(()), |path| time.apply(&self.host, path))
    }
}

impl Drop for File {
    fn drop(&mut self) {
        self.host.or_defer(self.host.close(self.handle));
    }
}
