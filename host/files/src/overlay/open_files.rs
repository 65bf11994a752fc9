//! The files that code has open.

use std::collections::BTreeMap;

use super::entries::Overlay;
use super::node::FileId;
use crate::errno::EBADF;
use crate::failure::Failure;

const MAX_OPEN_FILES: usize = 512;

/// How a file is opened, as in [`std::fs::OpenOptions`].
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenOptions {
    /// Whether it can be read.
    pub read: bool,
    /// Whether it can be written.
    pub write: bool,
    /// Whether it is created if it is missing.
    pub create: bool,
    /// With `create`, whether it must be missing.
    pub exclusive: bool,
    /// Whether it is emptied.
    pub truncate: bool,
    /// The mode of a file that this creates, if not the usual one.
    pub mode: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct OpenFile {
    pub file: FileId,
    /// Where the file is now, unless it was removed.
    pub path: Option<String>,
    pub options: OpenOptions,
}

/// By handle.
#[derive(Clone, Default)]
pub(crate) struct OpenFiles(BTreeMap<u64, OpenFile>);

impl OpenFiles {
    pub fn is_full(&self) -> bool {
        self.0.len() >= MAX_OPEN_FILES
    }

    pub fn insert(&mut self, handle: u64, file: OpenFile) {
        self.0.insert(handle, file);
    }

    /// The file with this handle, if it was opened in a way that `allows` the operation.
    pub fn get(&self, handle: u64, allows: impl Fn(OpenOptions) -> bool) -> Result<&OpenFile, Failure> {
        self.0.get(&handle).filter(|open| allows(open.options)).ok_or(Failure::Errno(EBADF))
    }

    pub fn close(&mut self, overlay: &mut Overlay, handle: u64) {
        let Some(OpenFile { file, path, .. }) = self.0.remove(&handle) else { return };
        if self.is_open(file) {
            return;
        }
        if path.is_some() && !overlay.is_only_open(file) {
            overlay[file].close_base();
        } else {
            path.and_then(|path| overlay.entries.remove(&path));
            overlay.forget(file);
        }
    }

    /// Tells a file's handles that it has moved, or has lost its name.
    pub fn relocate(&mut self, overlay: &mut Overlay, file: FileId, path: Option<&str>) {
        overlay.mark_modified(file);
        for open in self.0.values_mut().filter(|open| open.file == file) {
            open.path = path.map(String::from);
        }
        if path.is_none() && !self.is_open(file) {
            overlay.forget(file);
        }
    }

    fn is_open(&self, file: FileId) -> bool {
        self.0.values().any(|open| open.file == file)
    }
}
