//! The record of a commit in one folder, and how to take it back.

use std::ffi::OsString;
use std::io::{self, Write};

use cap_std::fs::Dir;
use serde::{Deserialize, Serialize};

use super::{STAGING, interruptible};
use crate::files::disk::{self, EntryKind, Root, Status, unless_absent};

pub(super) const VERSION: u32 = 1;
/// In the top staging folder, followed by the commit's ID: the journal before and after the decision.
pub(super) const OPEN: &str = "journal-";
pub(super) const DECIDED: &str = "done-";
/// In the top staging folder: the folders on other file systems that have a staging folder of their own.
pub(super) const BRANCHES: &str = "branches";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Journal {
    pub version: u32,
    /// The staging folder's file number. A journal that came in an archive or a clone has the wrong one.
    pub seal: u64,
    /// Every folder of the commit. The first holds the decision.
    pub folders: Vec<OsString>,
    /// Which of them this is.
    pub index: usize,
    pub steps: Vec<Step>,
}

/// Step `n` moves `n.new` from the staging folder to `path`, and keeps what was there as `n.old`.
#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    pub path: String,
    /// The folder that holds this step's staging folder.
    pub branch: String,
    /// Whether something was at `path` before.
    pub displaces: bool,
    pub placed: Option<Placed>,
}

/// Enough to tell whether someone has changed an entry since the commit put it there.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) enum Placed {
    Directory,
    File { size: u64, modified: i64 },
}

impl Placed {
    pub fn of(status: &Status) -> Option<Self> {
        match status.kind {
            EntryKind::Directory => Some(Self::Directory),
            EntryKind::File => Some(Self::File { size: status.size, modified: status.modified }),
            EntryKind::Link | EntryKind::Other => None,
        }
    }
}

pub(super) fn staging_in(branch: &str) -> String {
    disk::join(branch, STAGING)
}

pub(super) fn is_empty(folder: &Dir) -> io::Result<bool> {
    Ok(folder.entries()?.next().is_none())
}

impl Step {
    /// Safe to repeat. Whatever someone else has put at the path since then is left alone.
    fn undo(&self, root: &Root, number: usize) -> io::Result<()> {
        let staging = root.folder(&staging_in(&self.branch))?;
        let (new, old) = (format!("{number}.new"), format!("{number}.old"));
        let found = root.inspect(&self.path)?;
        let as_left = match &self.placed {
            None => found.is_none(),
            Some(_) if unless_absent(staging.symlink_metadata(&new))?.is_some() => false,
            Some(_) if found.as_ref().and_then(Placed::of) != self.placed => false,
            Some(Placed::Directory) => is_empty(&root.folder(&self.path)?)?,
            Some(Placed::File { .. }) => true,
        };
        if !as_left {
            return Ok(());
        }
        interruptible()?;
        let undone = root.at(&self.path, |folder, name| {
            if self.displaces {
                disk::rename(&staging, &old, folder, name)
            } else {
                disk::rename(folder, name, &staging, &new)
            }?;
            disk::sync_folder(folder)
        });
        // Without an `old`, the step was never taken or is already undone.
        unless_absent(undone).map(drop)
    }
}

pub(super) fn undo(root: &Root, steps: &[Step]) -> io::Result<()> {
    steps.iter().enumerate().rev().try_for_each(|(number, step)| step.undo(root, number))
}

/// Writes a whole file or none, durably.
pub(super) fn write_record(staging: &Dir, name: &str, record: &impl Serialize) -> io::Result<()> {
    interruptible()?;
    let mut file = staging.create("draft")?;
    file.write_all(&serde_json::to_vec(record)?)?;
    file.sync_all()?;
    drop(file);
    interruptible()?;
    disk::rename(staging, "draft", staging, name)?;
    disk::sync_folder(staging)
}

/// Deletes a folder's journal, after which its commit is never undone.
pub(super) fn close(root: &Root, id: &str) -> io::Result<()> {
    interruptible()?;
    let closed = root.folder(STAGING).and_then(|staging| {
        staging.remove_file(format!("{OPEN}{id}"))?;
        disk::sync_folder(&staging)
    });
    unless_absent(closed).map(drop)
}

/// Deletes the staging folders, the top one last since it names the others.
pub(super) fn sweep<'a>(root: &Root, branches: impl Iterator<Item = &'a str>) -> io::Result<()> {
    for branch in branches.filter(|branch| !branch.is_empty()).chain([""]) {
        interruptible()?;
        unless_absent(root.at(&staging_in(branch), |folder, name| folder.remove_dir_all(name)))?;
    }
    Ok(())
}
