//! `/tmp` as it is saved: a list of entries, with the files' bytes one after another in a payload.

use std::io;
use std::sync::Arc;

use fuelbox_core::Error;
use fuelbox_core::error::explain;
use serde::{Deserialize, Serialize};

use super::parts::{SessionFiles, Transaction};
use crate::attributes::FILE_MODE;
use crate::commit::Source;
use crate::disk::{self, MAX_PATH_LENGTH};
use crate::files::Files;
use crate::mounts::{SCRATCH, Zone};
use crate::overlay::{Content, Overlay, Staged};
use crate::rules::names::quote;

/// All of `/tmp`, or what one run changed there.
#[derive(Default, Serialize, Deserialize)]
pub struct SavedScratch {
    /// In order, so that a folder comes before what is in it.
    entries: Vec<SavedEntry>,
    last_handle: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedEntry {
    path: String,
    kind: Kind,
    size: u64,
    mode: u32,
    modified: i64,
    /// Whether code set the mode, and the time. Only then does a move to a mount keep them.
    settings: (bool, bool),
    is_from_host: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    File,
    Directory,
    Removed,
}

impl SavedScratch {
    fn of<'a>(
        overlay: &Overlay,
        paths: impl Iterator<Item = &'a String>,
        last_handle: u64,
        payload: &mut Vec<u8>,
    ) -> Result<Self, Error> {
        let nothing = Content::default();
        let entry = |path: &String| {
            let (kind, content) = match overlay.result_at(path) {
                Some(Staged::File(id)) => (Kind::File, &overlay[id]),
                Some(Staged::Directory(id)) => (Kind::Directory, &overlay[id]),
                Some(Staged::Removed) | None => (Kind::Removed, &nothing),
            };
            content.write_to(payload).map_err(|error| unusable(path, &error))?;
            let Content { mode, modified, is_from_host, ref attributes, .. } = *content;
            let settings = (attributes.mode.is_some(), attributes.modified.is_some());
            Ok(SavedEntry { path: path.clone(), kind, size: content.size(), mode, modified, settings, is_from_host })
        };
        Ok(Self { entries: paths.map(entry).collect::<Result<_, Error>>()?, last_handle })
    }
}

impl SessionFiles {
    /// All of `/tmp`. The bytes are added to `payload`.
    pub fn save_scratch(&self, payload: &mut Vec<u8>) -> Result<SavedScratch, Error> {
        let overlay = self.scratch.clone().unwrap_or_default();
        SavedScratch::of(&overlay, overlay.entries.keys(), self.last_handle, payload)
    }

    /// Lays `saved` over `/tmp`, taking the bytes from the front of `payload`. Both may be hostile.
    pub fn load_scratch(&mut self, files: &Files, saved: &SavedScratch, payload: &mut &[u8]) -> Result<(), Error> {
        let damaged = || Error::input("the files of its /tmp are damaged");
        if !saved.entries.is_sorted_by(|one, next| one.path < next.path) || saved.last_handle > u64::MAX / 2 {
            return Err(damaged());
        }
        let (mut overlay, spool) = (self.scratch.as_deref().cloned().unwrap_or_default(), self.spool(files));
        for &SavedEntry { ref path, kind, size, mode, modified, settings, is_from_host } in &saved.entries {
            let bytes = usize::try_from(size).ok().and_then(|size| payload.split_off(..size)).ok_or_else(damaged)?;
            if kind == Kind::Removed {
                overlay.entries.remove(path);
                continue;
            }
            let folder = disk::parent(path);
            if !is_normal(path)
                || !(folder == SCRATCH || matches!(overlay.result_at(folder), Some(Staged::Directory(_))))
            {
                return Err(damaged());
            } else if files.policy.mounts.zone(path) != Zone::Scratch {
                return Err(Error::input(format!("it has a file {}, where this policy has a mount", quote(path))));
            }
            // No file gains an execute bit, here as anywhere.
            let mode = mode & if kind == Kind::File { FILE_MODE } else { 0o1777 };
            let mut content = Content::created(mode, modified);
            (content.attributes.mode, content.attributes.modified) =
                (settings.0.then_some(mode), settings.1.then_some(modified));
            content.is_from_host = is_from_host;
            let entry = if kind == Kind::File {
                content.write(&spool, 0, bytes).map_err(|error| unusable(path, &error))?;
                Staged::File(overlay.add(content))
            } else {
                Staged::Directory(overlay.add(content))
            };
            overlay.entries.insert(path.clone(), entry);
        }
        self.scratch = Some(Arc::new(overlay.keep(|_| true)));
        self.last_handle = self.last_handle.max(saved.last_handle);
        Ok(())
    }
}

impl Transaction {
    /// What the run has changed in `/tmp`. The bytes are added to `payload`.
    pub fn save_scratch_changes(&self, payload: &mut Vec<u8>) -> Result<SavedScratch, Error> {
        let changed = self.overlay.changed().iter().filter(|path| self.mounts.zone(path) == Zone::Scratch);
        SavedScratch::of(&self.overlay, changed, self.session.last_handle, payload)
    }
}

/// Whether it is absolute, and spelt as a walk would spell it.
pub(super) fn is_normal(path: &str) -> bool {
    let is_name = |name: &str| !["", ".", ".."].contains(&name);
    path.strip_prefix('/').is_some_and(|names| names.split('/').all(is_name))
        && !path.contains('\0')
        && disk::byte_length(path) <= MAX_PATH_LENGTH
        && disk::bytes_to_text(&disk::text_to_bytes(path)) == path
}

fn unusable(path: &str, error: &io::Error) -> Error {
    Error::input(format!("cannot copy {}: {}", quote(path), explain(error)))
}
