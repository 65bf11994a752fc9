//! `read_file`, `write_file` and `delete_file`, made of the same operations that code uses.

use super::Transaction;
use super::checkpoint::Command;
use super::handles::{Access, LONGEST_READ};
use super::walk::{Node, Place, Walk};
use crate::files::disk::{self, EntryKind};
use crate::files::errno::EEXIST;
use crate::files::overlay::Content;
use crate::files::{Charge, Failure, Meter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Written {
    Now,
    /// The file holds these bytes already, and is not touched.
    Already,
}

impl Transaction {
    pub fn read_file(&mut self, meter: &mut dyn Meter, path: &str, at_most: u64) -> Result<Vec<u8>, Failure> {
        let handle = self.open_uncounted(meter, path, Access { read: true, ..Access::default() })?;
        let mut bytes = Vec::new();
        loop {
            let wanted = (at_most - bytes.len() as u64).min(LONGEST_READ.into()) as u32;
            let piece = self.read_at(meter, handle, bytes.len() as u64, wanted)?;
            if piece.is_empty() {
                self.close(handle);
                return Ok(bytes);
            }
            bytes.extend(piece);
        }
    }

    /// Creates missing folders on the way.
    pub fn write_file(&mut self, meter: &mut dyn Meter, path: &str, bytes: &[u8]) -> Result<Written, Failure> {
        self.require(meter, Command::Write, path)?;
        let place = self.walk(meter, path, Walk::Lenient)?;
        if place.node.kind() == Some(EntryKind::File) {
            self.permit_change(meter, &place, 0)?;
            if !super::walk::names_folder(path) && self.holds(meter, &place, bytes)? {
                self.log_access("write", &place.path)?;
                return Ok(Written::Already);
            }
        } else if place.node.kind().is_none() && self.boundary.screen(&place.path).is_none() {
            self.permit_change(meter, &place, 0)?;
            self.create_folders(meter, disk::parent(&place.path))?;
        }
        let access = Access { write: true, create: true, truncate: true, ..Access::default() };
        let handle = self.open_uncounted(meter, path, access)?;
        self.write_at(meter, handle, None, bytes)?;
        self.close(handle);
        if self.mode_of(place.node).is_none_or(|mode| mode & 0o111 == 0) {
            self.blind.insert(place.path);
        }
        Ok(Written::Now)
    }

    pub fn delete_file(&mut self, meter: &mut dyn Meter, path: &str) -> Result<(), Failure> {
        self.require(meter, Command::Delete, path)?;
        self.remove_file(meter, path)
    }

    fn create_folders(&mut self, meter: &mut dyn Meter, folder: &str) -> Result<(), Failure> {
        for end in folder.match_indices('/').skip(1).map(|(end, _)| end).chain([folder.len()]).filter(|&end| end > 0) {
            if self.look_up(meter, &folder[..end])?.kind().is_none() {
                match self.create_directory(meter, &folder[..end]) {
                    // Another run has just made it.
                    Err(Failure::Errno(EEXIST)) => {}
                    other => other?,
                }
            }
        }
        Ok(())
    }

    fn holds(&mut self, meter: &mut dyn Meter, place: &Place, bytes: &[u8]) -> Result<bool, Failure> {
        let content = match (place.node, self.boundary.mounts.holding(&place.path)) {
            (Node::Staged(id), _) => self.overlay[id].clone(),
            (Node::Host(status), Some(mount)) => {
                let content = Content::of_file(&mount.root, mount.relative(&place.path), status, None);
                self.permit_content(meter, &place.path, &status)?;
                content
            }
            _ => return Ok(false),
        };
        meter.charge(Charge::Work(bytes.len() as u64))?;
        Ok(content.size() == bytes.len() as u64 && content.read(0, bytes.len()).is_ok_and(|held| held == bytes))
    }
}
