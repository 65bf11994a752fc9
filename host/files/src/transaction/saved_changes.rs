//! A session's change set as it is saved, loaded and forked.
//!
//! Beside the state folder that holds it, a loaded session goes on with the set itself. Anywhere else, its changes are
//! made anew by the operations that code uses, so that each passes the policy that holds there.

use std::collections::BTreeMap;

use fuelbox_core::Error;
use fuelbox_core::budget::Meter;
use fuelbox_core::error::explain;
use fuelbox_core::policy::MountMode;
use serde::{Deserialize, Serialize};

use super::parts::{SessionFiles, Transaction};
use super::saved_scratch::is_normal;
use super::walk::Walk;
use crate::attributes::FOLDER_MODE;
use crate::changes::{Folder, Manifest, Revision, Side, Stored};
use crate::commit::{self, Part, Source};
use crate::disk::{self, EntryKind};
use crate::failure::Failure;
use crate::files::Files;
use crate::overlay::{Content, OpenOptions};
use crate::rules::names::quote;
use crate::state::now;

/// The bytes of each file, before and after, lie one after another in a payload.
#[derive(Serialize, Deserialize)]
pub struct SavedChanges {
    id: String,
    /// Shows which state folder the set is in, and that the ID was not put there by someone else.
    seal: String,
    expires: u64,
    records: BTreeMap<String, SavedRecord>,
}

#[derive(Serialize, Deserialize)]
struct SavedRecord {
    before: Side,
    after: Side,
    is_own: bool,
}

impl SessionFiles {
    /// The pending change set, if there is one. Its bytes are added to `payload`.
    pub fn save_changes(&self, files: &Files, payload: &mut Vec<u8>) -> Result<Option<SavedChanges>, Error> {
        let Some(id) = &self.change_set else { return Ok(None) };
        let state = files.state.open()?;
        let Some(Stored { manifest, .. }) = Stored::load(&state, id)? else { return Ok(None) };
        let mut records = BTreeMap::new();
        for (path, record) in &manifest.records {
            for digest in [&record.before, &record.after].into_iter().filter_map(Side::digest) {
                payload.extend(state.read(&manifest.blob(digest)).map_err(|error| lost(id, &error))?);
            }
            let (before, after) = (record.before.clone(), record.after.clone());
            records.insert(path.clone(), SavedRecord { before, after, is_own: record.is_own });
        }
        Ok(Some(SavedChanges { id: id.clone(), seal: files.state.seal(id)?, expires: manifest.expires, records }))
    }

    /// Goes on with the saved set, if this is its state folder and its mounts. If not, it has to be
    /// [imported](Transaction::import_changes).
    pub fn adopt_changes(&mut self, files: &Files, saved: &SavedChanges) -> Result<bool, Error> {
        if files.state.seal(&saved.id)? != saved.seal {
            return Ok(false);
        }
        let is_mounted = |folder: &Folder| {
            let mount = files.policy.mounts.holding(&folder.at);
            mount.is_some_and(|it| it.mode == MountMode::Review && it.at == folder.at && it.root.path() == folder.path)
        };
        match Stored::load(&*files.state.open()?, &saved.id)? {
            Some(stored) if stored.manifest.folders.iter().all(is_mounted) => self.change_set = Some(saved.id.clone()),
            // It has been applied or discarded.
            None if saved.expires > now() => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The ID of the change set that the session adds to.
    pub fn change_set(&self) -> Option<&str> {
        self.change_set.as_deref()
    }

    /// Takes the change set that a run has reported.
    pub fn set_change_set(&mut self, id: Option<String>) {
        self.change_set = id;
    }

    /// The same files, which change apart from these from now on.
    pub fn fork(&self, files: &Files) -> Result<Self, Error> {
        let change_set = self.change_set.as_deref().map(|id| copy_change_set(files, id)).transpose()?.flatten();
        Ok(Self { spool: None, change_set, observations: self.observations.fork(), ..self.clone() })
    }
}

fn copy_change_set(files: &Files, id: &str) -> Result<Option<String>, Error> {
    let state = files.state.open()?;
    let Some(Stored { manifest, .. }) = Stored::load(&state, id)? else { return Ok(None) };
    let mut blobs = BTreeMap::<_, Box<dyn Source>>::new();
    for digest in manifest.records.values().flat_map(|record| [&record.before, &record.after]).filter_map(Side::digest)
    {
        let path = manifest.blob(digest);
        let (_, status) = state.open_file(&path).map_err(|error| lost(id, &error))?;
        blobs.insert(digest.to_owned(), Box::new(Content::of_file(&state, &path, status, None)));
    }
    let revision =
        Revision { previous: None, manifest: Manifest::new(None, manifest.folders, manifest.records), blobs };
    let (id, label) = (revision.id(), state.path().display().to_string());
    commit::commit(vec![Part { root: &state, label, edits: revision.edits(&state)? }], &mut |_| Ok(()))?;
    Ok(id)
}

fn lost(id: &str, error: &std::io::Error) -> Error {
    Error::internal(format!("cannot read change set {id}: {}", explain(error)))
}

impl Transaction {
    /// Makes the saved changes, which may be hostile. An error comes with the path that it concerns.
    pub fn import_changes(
        &mut self,
        meter: &mut dyn Meter,
        saved: &SavedChanges,
        mut payload: &[u8],
    ) -> Result<(), (String, Failure)> {
        for (path, record) in saved.records.iter().rev() {
            self.import_removal(meter, path, &record.after).map_err(|failure| (quote(path), failure))?;
        }
        for (path, record) in &saved.records {
            self.import_record(meter, path, record, &mut payload).map_err(|failure| (quote(path), failure))?;
        }
        Ok(())
    }

    /// Takes away whatever is at `path`, unless it is of the kind that is to be there.
    fn import_removal(&mut self, meter: &mut dyn Meter, path: &str, after: &Side) -> Result<(), Failure> {
        let elsewhere = || Failure::fault(Error::input("it is not in a review mount here"));
        if !is_normal(path) || self.mounts.mode_at(path) != Some(MountMode::Review) {
            return Err(elsewhere());
        }
        let folder = self.walk(meter, disk::parent(path), Walk::Lenient)?;
        if folder.path != disk::parent(path) {
            return Err(elsewhere());
        } else if !folder.node.is_directory() {
            return Ok(());
        }
        match (self.walk(meter, path, Walk::NoFollow)?.node.kind(), after) {
            (None, _) => Ok(()),
            (Some(EntryKind::Directory), Side::Directory { .. }) | (Some(EntryKind::File), Side::File { .. }) => Ok(()),
            (Some(EntryKind::Directory), _) => self.remove_directory(meter, path),
            (Some(_), _) => self.remove_file(meter, path),
        }
    }

    fn import_record(
        &mut self,
        meter: &mut dyn Meter,
        path: &str,
        SavedRecord { before, after, is_own }: &SavedRecord,
        payload: &mut &[u8],
    ) -> Result<(), Failure> {
        let mut take = |side: &Side| match side {
            Side::File { digest, size, .. } => (usize::try_from(*size).ok())
                .and_then(|size| payload.split_off(..size))
                .filter(|bytes| disk::digest(bytes) == *digest)
                .ok_or_else(|| Failure::fault(Error::input("its bytes are damaged"))),
            _ => Ok(&[][..]),
        };
        let (old, new) = (take(before)?, take(after)?);
        match *after {
            Side::Absent | Side::Link { .. } => {}
            Side::Directory { mode } => {
                self.create_folders(meter, disk::parent(path))?;
                match (self.walk(meter, path, Walk::NoFollow)?.node.kind(), mode) {
                    (None, _) => self.create_directory(meter, path, mode.unwrap_or(FOLDER_MODE))?,
                    (Some(_), Some(mode)) if before.is_directory() == Some(true) => self.set_mode(meter, path, mode)?,
                    (Some(_), _) => {}
                }
            }
            Side::File { ref digest, mode, .. } => {
                let mount = self.mounts.holding(path).filter(|_| self.access.may_read_unasked());
                let is_applied = self.conflicts.found_at(path).is_some_and(|found| found.kind == EntryKind::File)
                    && before.digest() != Some(digest)
                    && mount.is_some_and(|mount| mount.root.digest(mount.relative(path)).is_ok_and(|it| it == *digest));
                if is_applied {
                    return Ok(());
                }
                self.import_file(meter, path, new, mode.filter(|_| mode != before.file_mode()), *is_own)?;
            }
        }
        // So an edit that the host's file has had since is a conflict when the set is applied.
        self.review.assume_before(path, before.clone(), old.into());
        Ok(())
    }

    fn import_file(
        &mut self,
        meter: &mut dyn Meter,
        path: &str,
        bytes: &[u8],
        mode: Option<u32>,
        is_own: bool,
    ) -> Result<(), Failure> {
        self.create_folders(meter, disk::parent(path))?;
        let options = OpenOptions { write: true, create: true, truncate: true, ..OpenOptions::default() };
        let handle = self.open_uncounted(meter, path, options)?;
        self.write_at(meter, handle, None, bytes)?;
        let file = self.open_files.get(handle, |_| true)?.file;
        self.overlay[file].is_from_host = !is_own;
        self.close(handle);
        mode.map_or(Ok(()), |mode| self.set_mode(meter, path, mode))
    }
}
