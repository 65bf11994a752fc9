//! Looking at names, and making and removing them.

use serde::{Deserialize, Serialize};

use super::parts::Transaction;
use super::walk::{Walk, ends_in_dots, expect_directory, names_folder};
use crate::access::Command;
use crate::disk::{self, EntryKind};
use crate::errno::{EEXIST, EINVAL, EISDIR, ENOENT, ENOTEMPTY};
use crate::failure::Failure;
use crate::overlay::{Content, Node, Resolved, Staged};
use fuelbox_core::budget::Meter;

/// What code is told of a file or folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metadata {
    /// What it is.
    pub kind: EntryKind,
    /// In bytes.
    pub size: u64,
    /// In nanoseconds since the Unix epoch.
    pub modified: i64,
    /// The permission bits.
    pub mode: u32,
    /// Whether its mount, the commands and its permissions let code write it.
    pub writable: bool,
}

impl Transaction {
    /// As `stat`, or as `lstat` without `follow_links`.
    pub fn stat(&mut self, meter: &mut dyn Meter, path: &str, follow_links: bool) -> Result<Metadata, Failure> {
        self.access.check_stat(meter, path)?;
        let follow = follow_links || names_folder(path);
        let target = self.walk(meter, path, if follow { Walk::Follow } else { Walk::NoFollow })?;
        let (kind, size, modified) = match target.node {
            Node::Absent => {
                self.conflicts.note_missing(&target.path);
                return Err(Failure::Errno(ENOENT));
            }
            Node::Virtual => (EntryKind::Directory, 0, 0),
            Node::StagedFolder(id) => (EntryKind::Directory, 0, self.overlay[id].modified),
            Node::StagedFile(id) => (EntryKind::File, self.overlay[id].size(), self.overlay[id].modified),
            Node::Host(status) => (status.kind, status.size, status.modified),
        };
        let writable = self.access.takes_writes(&target.path) && self.mode_allows_writing(&target);
        // File systems disagree about the size of a folder.
        let size = if kind == EntryKind::Directory { 4096 } else { size };
        Ok(Metadata {
            kind,
            size,
            modified,
            mode: self.modes.shown(&self.overlay, &target.path, target.node),
            writable,
        })
    }

    /// Whether the entry's permissions let this user write it. A mode that lets nobody stops root too.
    pub(super) fn mode_allows_writing(&self, target: &Resolved) -> bool {
        match (target.node, self.mounts.holding(&target.path)) {
            (Node::Host(status), _) if cfg!(unix) && status.is_ours() && status.mode & 0o200 != 0 => true,
            (Node::Host(status), Some(mount)) if status.kind == EntryKind::File => {
                status.mode & 0o222 != 0 && disk::check_writable(&mount.root, mount.relative(&target.path)).is_ok()
            }
            _ => self.overlay.mode_of(target.node).is_none_or(|mode| mode & 0o222 != 0),
        }
    }

    /// The absolute path with its links followed, as far as it exists.
    pub fn resolve(&mut self, meter: &mut dyn Meter, path: &str) -> Result<String, Failure> {
        self.access.check_stat(meter, path)?;
        Ok(self.walk(meter, path, Walk::Lenient)?.path)
    }

    /// As `mkdir`.
    pub fn create_directory(&mut self, meter: &mut dyn Meter, path: &str, mode: u32) -> Result<(), Failure> {
        self.access.check_command(meter, Command::Write, path)?;
        let trimmed = path.trim_end_matches('/');
        let target = self.walk(meter, if trimmed.is_empty() { path } else { trimmed }, Walk::NoFollow)?;
        match target.node {
            Node::Absent if trimmed.ends_with("/.") => return Err(Failure::Errno(ENOENT)),
            Node::Absent => self.access.check_new_folder(meter, &self.overlay, &target)?,
            _ => return Err(Failure::Errno(EEXIST)),
        }
        self.overlay.mark_changed(meter, &target.path)?;
        // `mkdir` takes the sticky bit, but the setgid bit comes only from the folder above.
        let id = self.overlay.add(Content::created(mode & 0o1777, self.now()));
        self.overlay.entries.insert(target.path, Staged::Directory(id));
        Ok(())
    }

    /// As `unlink`.
    pub fn remove_file(&mut self, meter: &mut dyn Meter, path: &str) -> Result<(), Failure> {
        let target = self.walk_to_remove(meter, path)?;
        match target.node.kind() {
            None => Err(Failure::Errno(ENOENT)),
            Some(EntryKind::Directory) => Err(Failure::Errno(EISDIR)),
            Some(_) => {
                let is_on_host = self.is_on_host(&target);
                self.access.check_removal(meter, &self.overlay, &target, is_on_host)?;
                self.remove(meter, &target)
            }
        }
    }

    /// As `rmdir`.
    pub fn remove_directory(&mut self, meter: &mut dyn Meter, path: &str) -> Result<(), Failure> {
        let target = self.walk_to_remove(meter, path)?;
        expect_directory(&target)?;
        if ends_in_dots(path) {
            return Err(Failure::Errno(EINVAL));
        }
        let is_on_host = self.is_on_host(&target);
        self.access.check_removal(meter, &self.overlay, &target, is_on_host)?;
        if !self.children(meter, &target.path)?.is_empty() {
            return Err(Failure::Errno(ENOTEMPTY));
        }
        self.remove(meter, &target)
    }

    fn walk_to_remove(&mut self, meter: &mut dyn Meter, path: &str) -> Result<Resolved, Failure> {
        self.access.check_any_removal(meter, path)?;
        self.walk(meter, path, Walk::NoFollow)
    }

    fn remove(&mut self, meter: &mut dyn Meter, target: &Resolved) -> Result<(), Failure> {
        self.overlay.mark_changed(meter, &target.path)?;
        self.note_destroyed(&target.path);
        self.unlink(target);
        if let Node::StagedFile(file) | Node::StagedFolder(file) = target.node {
            self.open_files.relocate(&mut self.overlay, file, None);
        }
        Ok(())
    }

    pub(super) fn unlink(&mut self, target: &Resolved) {
        if self.is_on_host(target) {
            self.overlay.entries.insert(target.path.clone(), Staged::Removed);
        } else {
            self.overlay.entries.remove(&target.path);
        }
    }
}
