//! An open folder, which is only its path, and the paths that start at it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::failure::{ENAMETOOLONG, ENOENT, Failure, Result, served};
use super::metadata::{Metadata, NewTime, inode};
use crate::wasi::shared_host::SharedHost;
use crate::wasi::types::{Forbidden, Status};
use crate::wit::files::{Entry, EntryKind};

/// The host refuses a path of this length anyway, so a longer one need not be copied.
const MAX_PATH_LENGTH: usize = 4096;

/// What an entry of a listing takes besides its name.
const ENTRY_SIZE: u64 = 48;

pub struct Directory {
    host: SharedHost,
    place: Mutex<Place>,
}

#[derive(Clone)]
enum Place {
    /// Absolute, with no link on the way.
    At(Vec<u8>),
    /// What it was then. Its path may have gone to another folder since.
    Removed(Metadata),
}

pub(super) struct EntryPath {
    /// For the host, whose rules apply to the names of links too.
    pub written: Vec<u8>,
    /// With no link or dots on the way.
    pub found: Vec<u8>,
}

impl Directory {
    pub(super) fn new(host: &SharedHost, path: Vec<u8>) -> Arc<Self> {
        Arc::new(Self { host: host.clone(), place: Mutex::new(Place::At(path)) })
    }

    fn place(&self) -> MutexGuard<'_, Place> {
        self.place.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The absolute path. WASI lets none lead out of the folder at which it starts.
    pub(super) fn join(&self, path: &str) -> Result<Vec<u8>> {
        if path.is_empty() || path.len() > MAX_PATH_LENGTH {
            return Err(Failure::Errno(if path.is_empty() { ENOENT } else { ENAMETOOLONG }));
        }
        if path.starts_with('/') || path.split('/').find(|name| !matches!(*name, "" | ".")) == Some("..") {
            served(self.host.attempt(Forbidden::LeavingFolder))?;
        }
        let Place::At(own) = self.place().clone() else { return Err(Failure::Errno(ENOENT)) };
        let mut joined = own.clone();
        for name in path.split('/') {
            // After a link, the names alone do not tell where a step up starts.
            if name == ".." && beneath(&self.find_folder(&joined)?, &own).is_none_or(<[u8]>::is_empty) {
                served(self.host.attempt(Forbidden::LeavingFolder))?;
            }
            joined = child(&joined, name.as_bytes());
        }
        // A last dot asks for a folder before it, and so for a link there to be followed. The host would skip it.
        Ok(if path.trim_end_matches('/').ends_with("/.") { child(&self.find_folder(&joined)?, b".") } else { joined })
    }

    /// Fails unless the folder of the last name exists. A slash at the end is dropped.
    pub(super) fn join_entry(&self, path: &str) -> Result<EntryPath> {
        let mut written = self.join(path)?;
        while written.pop_if(|last| *last == b'/').is_some() {}
        let (folder, name) = written.split_at(written.iter().rposition(|byte| *byte == b'/').map_or(0, |at| at + 1));
        let is_lone_name = !path.trim_end_matches('/').contains('/');
        let found = if is_lone_name { written.clone() } else { child(&self.find_folder(folder)?, name) };
        Ok(EntryPath { written, found })
    }

    /// The path of a folder, with no link on the way.
    fn find_folder(&self, path: &[u8]) -> Result<Vec<u8>> {
        served(self.host.stat(child(path, b"."), true))?.path.ok_or(Failure::Errno(ENOENT))
    }

    pub(super) fn follow_rename(&self, old: &[u8], new: &[u8]) {
        if let Place::At(path) = &mut *self.place()
            && let Some(rest) = beneath(path, old)
        {
            *path = [new, rest].concat();
        }
    }

    pub(super) fn follow_removal(&self, removed: &Status) {
        let mut place = self.place();
        if matches!(&*place, Place::At(path) if removed.path.as_ref() == Some(path)) {
            *place = Place::Removed(Metadata { links: 0, ..Metadata::from(removed) });
        }
    }

    pub(super) fn stat(&self) -> Result<Metadata> {
        let place = self.place().clone();
        if let Place::Removed(metadata) = place { Ok(metadata) } else { self.stat_at(".", true) }
    }

    /// As with a file, the time of one that has been removed stays.
    pub(super) fn set_modified(&self, time: NewTime) -> Result<()> {
        let place = self.place().clone();
        if let Place::At(path) = place { time.apply(&self.host, path) } else { Ok(()) }
    }

    pub fn stat_at(&self, path: &str, follow_links: bool) -> Result<Metadata> {
        served(self.host.stat(self.join(path)?, follow_links)).map(|status| Metadata::from(&status))
    }

    pub fn set_modified_at(&self, path: &str, follow_links: bool, time: NewTime) -> Result<()> {
        if self.stat_at(path, follow_links)?.kind == EntryKind::Link {
            served(self.host.attempt(Forbidden::LinkTimes))?;
        }
        time.apply(&self.host, self.join(path)?)
    }

    pub fn read_link_at(&self, path: &str) -> Result<Vec<u8>> {
        served(self.host.read_link(self.join(path)?))
    }

    pub fn create_directory_at(&self, path: &str) -> Result<()> {
        served(self.host.create_directory(self.join(path)?))
    }

    pub fn remove_file_at(&self, path: &str) -> Result<()> {
        // A slash at the end names the folder that a link leads to.
        let path = if path.ends_with('/') { self.join(&format!("{path}."))? } else { self.join(path)? };
        served(self.host.remove_file(path))
    }

    pub async fn list(&self) -> Result<Listing> {
        let Place::At(folder) = self.place().clone() else {
            return Ok(Listing { entries: Vec::new(), folder: Vec::new(), size: 0, host: self.host.clone() });
        };
        let entries = served(self.host.list_directory(folder.clone()).await)?;
        let size = entries.iter().map(|entry| ENTRY_SIZE + entry.name.len() as u64).sum();
        self.host.charge_memory(size)?;
        Ok(Listing { entries, folder, size, host: self.host.clone() })
    }
}

/// What was in a folder. It counts against the memory limit for as long as the program keeps it open.
pub struct Listing {
    pub entries: Vec<Entry>,
    folder: Vec<u8>,
    size: u64,
    host: SharedHost,
}

impl Listing {
    pub fn own_inode(&self) -> u64 {
        inode(&self.folder)
    }

    pub fn inode_of(&self, entry: &Entry) -> u64 {
        inode(&child(&self.folder, &entry.name))
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.host.or_defer(self.host.release_memory(self.size));
    }
}

fn child(folder: &[u8], name: &[u8]) -> Vec<u8> {
    [folder.strip_suffix(b"/").unwrap_or(folder), b"/", name].concat()
}

/// The rest of a `path` that is in `folder`, which is empty for the folder itself.
fn beneath<'a>(path: &'a [u8], folder: &[u8]) -> Option<&'a [u8]> {
    path.strip_prefix(folder).filter(|rest| folder == b"/" || matches!(rest, [] | [b'/', ..]))
}
