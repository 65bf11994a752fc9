//! Finishes or undoes a commit whose process died.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::journal::{self, BRANCHES, DECIDED, Journal, OPEN, VERSION};
use super::{STAGING, lock};
use crate::files::disk::{self, Root, Status, unless_absent};

/// Costs one system call when there is nothing to do. Waits for a commit that is still under way.
pub(crate) fn recover(root: &Root) -> Result<(), String> {
    if !matches!(root.inspect(STAGING), Ok(Some(_))) {
        return Ok(());
    }
    let folders = lock::acquire(&[root]).and_then(|_locks| settle(root))?;
    // The commit's other folders need not wait until someone opens them. If this fails, they still can.
    for other in folders.iter().filter_map(|folder| Root::open(Path::new(folder)).ok()) {
        if other.path() != root.path() {
            _ = recover(&other);
        }
    }
    Ok(())
}

/// As [`recover`], for a caller that holds the lock. Returns every folder of the commit.
pub(super) fn settle(root: &Root) -> Result<Vec<OsString>, String> {
    try_settle(root).map_err(|error| {
        let (path, reason) = (root.path().join(STAGING), disk::explain(&error));
        format!("cannot settle the interrupted commit in '{}': {reason}", path.display())
    })
}

fn try_settle(root: &Root) -> io::Result<Vec<OsString>> {
    let mut folders = Vec::new();
    let Some(staging) = root.inspect(STAGING)? else { return Ok(folders) };
    if !staging.is_directory() {
        return Err(foreign());
    }
    for name in root.names(STAGING)? {
        if let Some(id) = name.strip_prefix(OPEN) {
            let Some(journal) = read(root, &name, &staging)? else { continue };
            // The deciding folder closes this journal before it forgets the decision, hence the order of looking.
            if !was_decided(&journal, id)? && root.inspect(&disk::join(STAGING, &name))?.is_some() {
                journal::undo(root, &journal.steps)?;
            }
            journal::close(root, id)?;
            folders.extend(journal.folders);
        } else if let Some(id) = name.strip_prefix(DECIDED) {
            let Some(journal) = read(root, &name, &staging)? else { continue };
            for folder in journal.folders.iter().skip(1) {
                unless_absent(Root::open(Path::new(folder)).and_then(|other| journal::close(&other, id)))?;
            }
            folders.extend(journal.folders);
        }
    }
    let branches = unless_absent(root.read(&disk::join(STAGING, BRANCHES)))?;
    let branches: Vec<String> = branches.map_or(Ok(Vec::new()), |bytes| serde_json::from_slice(&bytes))?;
    journal::sweep(root, branches.iter().map(String::as_str))?;
    Ok(folders)
}

fn was_decided(journal: &Journal, id: &str) -> io::Result<bool> {
    match journal.folders.first() {
        Some(first) if journal.index > 0 => Path::new(first).join(STAGING).join(format!("{DECIDED}{id}")).try_exists(),
        _ => Ok(false),
    }
}

/// A journal moves files past every rule, so only one that this user wrote in this very folder is obeyed.
fn read(root: &Root, name: &str, staging: &Status) -> io::Result<Option<Journal>> {
    let Some(bytes) = unless_absent(root.read(&disk::join(STAGING, name)))? else { return Ok(None) };
    match serde_json::from_slice::<Journal>(&bytes) {
        Ok(journal) if journal.version == VERSION && journal.seal == staging.identity.1 && staging.is_ours() => {
            Ok(Some(journal))
        }
        _ => Err(foreign()),
    }
}

fn foreign() -> io::Error {
    io::Error::other("it was made elsewhere, by another user or by another version; look it over, then delete it")
}
