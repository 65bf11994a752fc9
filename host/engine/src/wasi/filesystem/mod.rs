//! WASI's descriptors, over a host that knows only paths and open files. Nothing here decides what is allowed: a path
//! is made absolute, and the host checks it as it does Python's.

mod directory;
mod failure;
mod file;
mod metadata;

use std::sync::{Arc, Weak};

pub(super) use self::directory::{Directory, Listing};
pub(super) use self::failure::{EBADF, EINVAL, EISDIR, EMFILE, ENOTDIR, Failure, Result, error_code};
use self::failure::{EBUSY, EEXIST, ELOOP, ENOENT, served};
pub(super) use self::file::File;
pub(super) use self::metadata::{Metadata, NewTime};
use super::shared_host::SharedHost;
use super::types::{Forbidden, Status};
use crate::wit::files::{Access, EntryKind};

/// The most bytes that one call reads or writes.
pub(super) const MAX_TRANSFER: usize = 1 << 20;

#[derive(Clone)]
pub(super) enum Descriptor {
    File(Arc<File>),
    Directory(Arc<Directory>),
}

impl Descriptor {
    pub fn file(&self) -> Result<&Arc<File>> {
        if let Self::File(file) = self { Ok(file) } else { Err(Failure::Errno(EBADF)) }
    }

    pub fn directory(&self) -> Result<&Arc<Directory>> {
        if let Self::Directory(directory) = self { Ok(directory) } else { Err(Failure::Errno(ENOTDIR)) }
    }

    pub fn stat(&self) -> Result<Metadata> {
        match self {
            Self::File(file) => file.stat(),
            Self::Directory(directory) => directory.stat(),
        }
    }

    pub fn set_modified(&self, time: NewTime) -> Result<()> {
        match self {
            Self::File(file) => file.set_modified(time),
            Self::Directory(directory) => directory.set_modified(time),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct OpenOptions {
    pub read: bool,
    pub write: bool,
    pub create: bool,
    pub exclusive: bool,
    pub truncate: bool,
    pub only_directory: bool,
    pub follow_links: bool,
}

pub(super) struct Filesystem {
    host: SharedHost,
    /// By name.
    pub preopens: Vec<(String, Arc<Directory>)>,
    /// Those that the program has opened, which have to follow a rename or a removal.
    opened: Vec<Weak<Directory>>,
}

impl Filesystem {
    pub fn new(host: &SharedHost, preopens: &[(String, String)]) -> Self {
        let preopen = |(name, path): &(String, String)| (name.clone(), Directory::new(host, path.as_bytes().into()));
        Self { host: host.clone(), preopens: preopens.iter().map(preopen).collect(), opened: Vec::new() }
    }

    pub async fn open(&mut self, start: &Directory, path: &str, options: OpenOptions) -> Result<Descriptor> {
        let OpenOptions { read, write, create, exclusive, truncate, only_directory, follow_links } = options;
        if only_directory && (create || exclusive || truncate) {
            return Err(Failure::Errno(EINVAL));
        }
        if create && path.ends_with('/') && !ends_in_dots(path) {
            return start.join_entry(path).and(Err(Failure::Errno(EISDIR)));
        }
        let (path, writes) = (start.join(path)?, write || create || truncate);
        if only_directory || !follow_links {
            match served(self.host.stat(path.clone(), follow_links)) {
                Ok(_) if create && exclusive => return Err(Failure::Errno(EEXIST)),
                Ok(status) => match status.kind {
                    EntryKind::Directory if writes => return Err(Failure::Errno(EISDIR)),
                    EntryKind::Directory => return Ok(self.open_directory(status.path.unwrap_or(path))),
                    EntryKind::Link => return Err(Failure::Errno(ELOOP)),
                    _ if only_directory => return Err(Failure::Errno(ENOTDIR)),
                    _ => {}
                },
                Err(Failure::Errno(ENOENT)) if !only_directory => {}
                Err(failure) => return Err(failure),
            }
        }
        let flags = [
            (read || !write, Access::READ),
            (writes, Access::WRITE),
            (create, Access::CREATE),
            (exclusive, Access::EXCLUSIVE),
            (truncate, Access::TRUNCATE),
        ];
        let access = flags.into_iter().filter(|(is_set, _)| *is_set).fold(Access::empty(), |all, (_, flag)| all | flag);
        match served(self.host.open(path.clone(), access).await) {
            Ok(handle) => Ok(Descriptor::File(File::new(&self.host, handle, access))),
            Err(Failure::Errno(EISDIR)) if !writes => {
                let status = served(self.host.stat(path.clone(), true))?;
                Ok(self.open_directory(status.path.unwrap_or(path)))
            }
            Err(failure) => Err(failure),
        }
    }

    fn open_directory(&mut self, path: Vec<u8>) -> Descriptor {
        let directory = Directory::new(&self.host, path);
        self.opened.retain(|directory| directory.strong_count() > 0);
        self.opened.push(Arc::downgrade(&directory));
        Descriptor::Directory(directory)
    }

    /// Of several faults, it reports the one that Linux would.
    pub async fn rename(&self, from: (&Directory, &str), to: (&Directory, &str)) -> Result<()> {
        let (source, destination) = (from.0.join_entry(from.1)?, to.0.join_entry(to.1)?);
        if ends_in_dots(from.1) || ends_in_dots(to.1) {
            return Err(Failure::Errno(EBUSY));
        }
        let moved = served(self.host.stat(source.written.clone(), false))?;
        let replaced = self.folder_at(&destination.written)?.filter(|replaced| replaced.path != moved.path);
        if moved.kind != EntryKind::Directory && (from.1.ends_with('/') || to.1.ends_with('/')) {
            return Err(Failure::Errno(ENOTDIR));
        }
        served(self.host.rename(source.written, destination.written).await)?;
        self.follow_removal(replaced);
        for directory in self.opened.iter().filter_map(Weak::upgrade) {
            directory.follow_rename(&source.found, &destination.found);
        }
        Ok(())
    }

    pub fn remove_directory(&self, start: &Directory, path: &str) -> Result<()> {
        let path = start.join(path)?;
        let removed = self.folder_at(&path)?;
        served(self.host.remove_directory(path))?;
        self.follow_removal(removed);
        Ok(())
    }

    fn folder_at(&self, path: &[u8]) -> Result<Option<Status>> {
        match served(self.host.stat(path.to_vec(), false)) {
            Err(Failure::Errno(ENOENT)) => Ok(None),
            found => Ok(Some(found?).filter(|status| status.kind == EntryKind::Directory)),
        }
    }

    fn follow_removal(&self, removed: Option<Status>) {
        let Some(removed) = removed else { return };
        self.opened.iter().filter_map(Weak::upgrade).for_each(|directory| directory.follow_removal(&removed));
    }

    /// Fails, and has the attempt logged.
    pub fn make_link(&self) -> Result<()> {
        served(self.host.attempt(Forbidden::Link))
    }
}

fn ends_in_dots(path: &str) -> bool {
    matches!(path.trim_end_matches('/').rsplit('/').next(), Some("." | ".."))
}
