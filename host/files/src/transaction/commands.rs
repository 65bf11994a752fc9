//! `read_file`, `write_file` and `delete_file`, made of the same operations that code uses.

use fuelbox_core::text;

use super::parts::Transaction;
use super::walk::{Walk, names_folder};
use crate::access::Command;
use crate::attributes::FOLDER_MODE;
use crate::disk::{self, EntryKind};
use crate::errno::EEXIST;
use crate::failure::Failure;
use crate::overlay::{Content, MAX_TRANSFER, Node, OpenOptions, Resolved};
use fuelbox_core::budget::{Charge, Meter};

/// What `write_file` did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    /// It wrote the file.
    Now,
    /// The file holds these bytes already, and is not touched.
    Already,
}

impl Transaction {
    /// The first `at_most` bytes of a file. The session has seen the file only once this run commits.
    pub fn read_file(&mut self, meter: &mut dyn Meter, path: &str, at_most: u64) -> Result<Vec<u8>, Failure> {
        self.conflicts.defer_reads();
        let handle = self.open_uncounted(meter, path, OpenOptions { read: true, ..OpenOptions::default() })?;
        let mut bytes = Vec::new();
        loop {
            let wanted = (at_most - bytes.len() as u64).min(MAX_TRANSFER.into()) as u32;
            let piece = self.read_at(meter, handle, bytes.len() as u64, wanted)?;
            if piece.is_empty() {
                self.close(handle);
                return Ok(bytes);
            }
            bytes.extend(piece);
        }
    }

    /// Creates missing folders on the way. A file that is there keeps its encoding and byte order mark.
    pub fn write_file(&mut self, meter: &mut dyn Meter, path: &str, text: &[u8]) -> Result<Written, Failure> {
        self.access.check_command(meter, Command::Write, path)?;
        let target = self.walk(meter, path, Walk::Lenient)?;
        let mut bytes = std::borrow::Cow::Borrowed(text);
        if target.node.kind() == Some(EntryKind::File) {
            self.access.check_change(meter, &self.overlay, &target, 0)?;
            if let Some(content) = self.content_at(&target) {
                let start = content.read(0, content.size().min(4) as usize).unwrap_or_default();
                bytes = text::encode_like(text, &start);
                if !names_folder(path) && self.is_known_to_hold(meter, &target, &content, &bytes)? {
                    self.access.log_access("write", &target.path)?;
                    return Ok(Written::Already);
                }
            }
        } else if target.node.kind().is_none() && self.access.may_name(&target.path) {
            if path.starts_with('/') {
                self.access.check_not_host_path(meter, &target.path)?;
            }
            self.access.check_change(meter, &self.overlay, &target, 0)?;
            self.create_folders(meter, disk::parent(&target.path))?;
        }
        let options = OpenOptions { write: true, create: true, truncate: true, ..OpenOptions::default() };
        let handle = self.open_uncounted(meter, path, options)?;
        self.write_at(meter, handle, None, &bytes)?;
        self.close(handle);
        if self.overlay.mode_of(target.node).is_none_or(|mode| mode & 0o111 == 0) {
            self.conflicts.note_overwritten(target.path);
        }
        Ok(Written::Now)
    }

    /// Refuses what a command has written to `/tmp`, when no later command or run could read it.
    pub fn check_nothing_in_scratch(&mut self, meter: &mut dyn Meter) -> Result<(), Failure> {
        self.access.check_nothing_in_scratch(meter, &self.overlay)
    }

    /// Removes a file, even one that the session made, only if `delete_file` is allowed.
    pub fn delete_file(&mut self, meter: &mut dyn Meter, path: &str) -> Result<(), Failure> {
        self.access.check_command(meter, Command::Delete, path)?;
        self.remove_file(meter, path)
    }

    pub(super) fn create_folders(&mut self, meter: &mut dyn Meter, folder: &str) -> Result<(), Failure> {
        for end in folder.match_indices('/').skip(1).map(|(end, _)| end).chain([folder.len()]).filter(|&end| end > 0) {
            if self.look_up(meter, &folder[..end])?.kind().is_none() {
                match self.create_directory(meter, &folder[..end], FOLDER_MODE) {
                    // Another run has just made it.
                    Err(Failure::Errno(EEXIST)) => {}
                    other => other?,
                }
            }
        }
        Ok(())
    }

    fn content_at(&self, target: &Resolved) -> Option<Content> {
        match (target.node, self.mounts.holding(&target.path)) {
            (Node::StagedFile(id), _) => Some(self.overlay[id].clone()),
            (Node::Host(status), Some(mount)) => {
                Some(Content::of_file(&mount.root, mount.relative(&target.path), status, None))
            }
            _ => None,
        }
    }

    fn is_known_to_hold(
        &mut self,
        meter: &mut dyn Meter,
        target: &Resolved,
        content: &Content,
        bytes: &[u8],
    ) -> Result<bool, Failure> {
        meter.charge(Charge::Work(bytes.len() as u64))?;
        let holds = self.access.may_compare(&target.path)
            && content.size() == bytes.len() as u64
            && content.read(0, bytes.len()).is_ok_and(|held| held == bytes);
        if holds {
            self.access.check_match(meter, &self.overlay, target)?;
        }
        Ok(holds)
    }
}
