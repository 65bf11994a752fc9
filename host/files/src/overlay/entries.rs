//! The staged files and folders, by path.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::content::Content;
use super::node::{FileId, Node};
use super::spool::{MAX_RESIDENT, Spool};
use crate::attributes::Origin;
use crate::cost::{CALL_FUEL, charge_for};
use crate::disk;
use crate::failure::Failure;
use fuelbox_core::budget::{Charge, Meter};

/// The most bytes that are read or written in one step.
pub(crate) const MAX_TRANSFER: u32 = 1024 * 1024;

/// What the overlay has at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Staged {
    File(FileId),
    /// The host's entries show through it, unless each is `Removed`. Its content has no bytes.
    Directory(FileId),
    Removed,
}

#[derive(Clone, Default)]
pub(crate) struct Overlay {
    /// By absolute guest path.
    pub entries: BTreeMap<String, Staged>,
    contents: BTreeMap<FileId, Content>,
    added: usize,
    /// The paths that this run changed.
    changed: BTreeSet<String>,
    /// Host files that are here only because they are open.
    only_open: BTreeSet<FileId>,
    /// How many of this run's staged bytes have been charged as memory.
    resident: u64,
}

impl Overlay {
    pub fn add(&mut self, content: Content) -> FileId {
        self.added += 1;
        self.contents.insert(FileId(self.added), content);
        FileId(self.added)
    }

    /// Adds a host file that stays as it is until [`Self::mark_modified`].
    pub fn add_opened(&mut self, content: Content) -> FileId {
        let id = self.add(content);
        self.only_open.insert(id);
        id
    }

    pub fn is_only_open(&self, id: FileId) -> bool {
        self.only_open.contains(&id)
    }

    pub fn mark_modified(&mut self, id: FileId) {
        self.only_open.remove(&id);
    }

    pub fn changed(&self) -> &BTreeSet<String> {
        &self.changed
    }

    /// Counts `path` as changed. Comes before the change, so that a limit leaves nothing half done.
    pub fn mark_changed(&mut self, meter: &mut dyn Meter, path: &str) -> Result<(), Failure> {
        if !self.changed.contains(path) {
            meter.charge(Charge::Entry)?;
            charge_for(meter, path)?;
            self.changed.insert(path.into());
            // A folder that has moved keeps its time only until something in it changes.
            if let Some(&Staged::Directory(folder)) = self.entries.get(disk::parent(path))
                && matches!(self[folder].attributes.origin, Origin::Moved { .. })
            {
                self[folder].attributes.modified = None;
            }
        }
        Ok(())
    }

    /// What the session has left at a path, if anything but the host's own entry.
    pub fn result_at(&self, path: &str) -> Option<Staged> {
        self.entries.get(path).copied().filter(|entry| !matches!(entry, Staged::File(id) if self.is_only_open(*id)))
    }

    pub fn mode_of(&self, node: Node) -> Option<u32> {
        match node {
            Node::Absent | Node::Virtual => None,
            Node::StagedFile(id) | Node::StagedFolder(id) => Some(self[id].mode),
            Node::Host(status) => Some(status.mode),
        }
    }

    /// Pays for the memory and the work as it goes.
    pub fn write(
        &mut self,
        meter: &mut dyn Meter,
        spool: &Arc<Spool>,
        id: FileId,
        mut offset: u64,
        bytes: &[u8],
    ) -> Result<(), Failure> {
        let resident = (MAX_RESIDENT - self.resident).min(bytes.len() as u64);
        meter.charge(Charge::Memory(resident))?;
        self.resident += resident;
        for piece in bytes.chunks(MAX_TRANSFER as usize) {
            meter.charge(Charge::Work(CALL_FUEL + piece.len() as u64))?;
            self[id].write(spool, offset, piece)?;
            offset += piece.len() as u64;
        }
        Ok(())
    }

    /// Frees a file that has neither a name nor a handle any more.
    pub fn forget(&mut self, id: FileId) {
        self.contents.remove(&id);
        self.only_open.remove(&id);
    }

    /// The entries directly in a folder, by name.
    pub fn children(&self, folder: &str) -> impl Iterator<Item = (&str, Staged)> {
        let folder = folder.trim_end_matches('/');
        let skipped = folder.len() + 1;
        // `0` is the character after `/`.
        let beneath = self.entries.range(format!("{folder}/")..format!("{folder}0"));
        beneath.map(move |(path, entry)| (&path[skipped..], *entry)).filter(|(name, _)| !name.contains('/'))
    }

    /// In fuel.
    pub fn cost_of_cloning(&self) -> u64 {
        self.contents.values().map(|content| CALL_FUEL + content.size() / 256).sum()
    }

    /// Becomes an `earlier` clone again, but for the memory that has been charged.
    pub fn revert_to(&mut self, earlier: Self) {
        *self = Self { resident: self.resident, ..earlier };
    }

    pub fn close_bases(&mut self) {
        self.contents.values_mut().for_each(Content::close_base);
    }

    /// An overlay of only the entries whose paths are `wanted`.
    pub fn keep(mut self, wanted: impl Fn(&str) -> bool) -> Self {
        let mut kept = Self::default();
        for (path, entry) in std::mem::take(&mut self.entries).into_iter().filter(|(path, _)| wanted(path)) {
            let entry = match entry {
                Staged::File(id) => Staged::File(kept.add(std::mem::take(&mut self[id]))),
                Staged::Directory(id) => Staged::Directory(kept.add(std::mem::take(&mut self[id]))),
                Staged::Removed => Staged::Removed,
            };
            kept.entries.insert(path, entry);
        }
        kept
    }
}

impl std::ops::Index<FileId> for Overlay {
    type Output = Content;

    fn index(&self, id: FileId) -> &Content {
        &self.contents[&id]
    }
}

impl std::ops::IndexMut<FileId> for Overlay {
    fn index_mut(&mut self, id: FileId) -> &mut Content {
        self.contents.get_mut(&id).expect("a file is forgotten only once nothing refers to it")
    }
}
