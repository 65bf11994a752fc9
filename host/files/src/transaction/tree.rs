//! Looking at names, and making and removing them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parts::Transaction;
use super::walk::{Walk, ends_in_dots, expect_directory, link_names, names_folder};
use crate::access::Command;
use crate::cost::CALL_FUEL;
use crate::disk::{self, EntryKind};
use crate::errno::{EEXIST, EINVAL, EISDIR, ELOOP, ENOENT, ENOTEMPTY, ESTALE};
use crate::failure::Failure;
use crate::overlay::{Content, Node, OpenFile, Resolved, Staged};
use fuelbox_core::budget::{Charge, Meter};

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
        self.locate(meter, path, follow_links).map(|(metadata, _)| metadata)
    }

    /// As [`stat`](Self::stat), with the entry's path that has no link on the way.
    pub fn locate(
        &mut self,
        meter: &mut dyn Meter,
        path: &str,
        follow_links: bool,
    ) -> Result<(Metadata, String), Failure> {
        self.access.check_stat(meter, path)?;
        let follow = follow_links || names_folder(path);
        let target = self.walk(meter, path, if follow { Walk::Follow } else { Walk::NoFollow })?;
        Ok((self.describe(&target)?, target.path))
    }

    /// As `fstat`, with the path at which the file is now, unless it has been removed.
    pub fn locate_open(&mut self, meter: &mut dyn Meter, handle: u64) -> Result<(Metadata, Option<String>), Failure> {
        meter.charge(Charge::Work(CALL_FUEL))?;
        let OpenFile { file, path, .. } = self.open_files.get(handle, |_| true)?;
        let (node, path) = (Node::StagedFile(*file), path.clone());
        let target = Resolved { path: path.clone().unwrap_or_default(), node, spellings: Vec::new() };
        Ok((self.describe(&target)?, path))
    }

    /// As `readlink`, in terms of the guest's paths. Only a link that may be followed is shown.
    pub fn read_link(&mut self, meter: &mut dyn Meter, path: &str) -> Result<String, Failure> {
        let (metadata, link) = self.locate(meter, path, false)?;
        let mounts = Arc::clone(&self.mounts);
        let mount = mounts.holding(&link).filter(|_| metadata.kind == EntryKind::Link).ok_or(Failure::Errno(EINVAL))?;
        match self.walk(meter, path, Walk::Lenient) {
            Ok(_) | Err(Failure::Errno(ELOOP)) => {}
            Err(failure) => return Err(failure),
        }
        let target = mount.root.read_link(mount.relative(&link))?;
        let (from_top, names) = link_names(mount, &target).ok_or(Failure::Errno(ESTALE))?;
        let start = if from_top { mount.at.clone() } else { String::new() };
        let shown = names.iter().fold(start, |folder, name| disk::join(&folder, name));
        Ok(if shown.is_empty() { ".".into() } else { shown })
    }

    fn describe(&mut self, target: &Resolved) -> Result<Metadata, Failure> {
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
        let writable = self.access.takes_writes(&target.path) && self.mode_allows_writing(target);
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
