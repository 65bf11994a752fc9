//! The steps of a commit, in their order.

use std::collections::BTreeSet;
use std::path::Path;

use fuelbox_core::{Error, random};

use super::edit::{Expected, Part, Target};
use super::error::{Aborted, RecoveryError};
use super::lock::{self, Lock, Wanted};
use super::staging::Staging;
use super::{STAGING, has_own_entry, plan, recovery};
use crate::disk::{self, Root};

/// The points at which a commit's caller can still stop it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Everything is staged, and nothing is in place yet.
    Staged,
    /// Everything is in place, and can still be undone.
    Placed,
}

pub(crate) fn commit(
    mut parts: Vec<Part<'_>>,
    confirm: &mut dyn FnMut(Phase) -> Result<(), Error>,
) -> Result<(), Aborted> {
    parts.retain(|part| !part.edits.is_empty());
    let _locks = lock_and_recover(&parts)?;

    let id = random::id(16);
    let mut stagings = Vec::new();
    for part in &parts {
        let actions = plan::actions(part)?;
        if !actions.is_empty() {
            stagings.push(Staging::new(part, actions, &id));
        }
    }
    let result = carry_out(&mut stagings, confirm);
    // The first folder holds the decision, so it goes last, and stays if another still needs to look it up.
    // Whatever is left is settled by the next start.
    if result.is_ok() {
        _ = stagings.iter().rev().try_for_each(Staging::finish);
        return result;
    }
    let undone: Vec<_> = stagings.iter_mut().rev().map(Staging::undo).collect();
    for undone in undone {
        match undone {
            Ok(None) => {}
            Ok(Some(name)) => return Err(Aborted::PartlyUndone { name }),
            Err(error) => return Err(Aborted::NotUndone(error)),
        }
    }
    result
}

/// Locks the folders, with no commit under way or half done in them, above them, or on the way to an edit.
fn lock_and_recover(parts: &[Part<'_>]) -> Result<Vec<Lock>, RecoveryError> {
    let is_written = |part: &Part<'_>| part.edits.iter().any(|edit| !matches!(edit.target, Target::Unchanged));
    let wanted: Vec<_> = parts.iter().map(|part| Wanted { root: part.root, is_written: is_written(part) }).collect();
    let is_ours = |folder: &Path| parts.iter().any(|part| part.root.path() == folder);
    let locks = loop {
        let locks = lock::acquire(&wanted)?;
        let is_interrupted = |folder: &Path| !is_ours(folder) && has_own_entry(folder, STAGING);
        let Some(part) = parts.iter().find(|part| part.root.path().ancestors().any(is_interrupted)) else {
            break locks;
        };
        // Recovering a folder above takes its lock, to which ours must give way.
        drop(locks);
        recovery::recover(part.root)?;
    };
    for part in parts {
        recovery::recover_locked(part.root)?;
        let on_the_way = part.edits.iter().flat_map(|edit| {
            let is_folder = matches!(edit.expected, Expected::Directory);
            disk::ancestors(if is_folder { &edit.path } else { disk::parent(&edit.path) })
        });
        for folder in BTreeSet::from_iter(on_the_way) {
            let path = part.root.host_path(folder);
            if is_ours(&path) {
                continue;
            }
            lock::wait_until_free(&path)?;
            if has_own_entry(&path, STAGING) {
                recovery::recover_locked(&Root::open(&path).map_err(|error| RecoveryError::journal(&path, error))?)?;
            }
        }
    }
    Ok(locks)
}

fn carry_out(stagings: &mut [Staging<'_>], confirm: &mut dyn FnMut(Phase) -> Result<(), Error>) -> Result<(), Aborted> {
    stagings.iter_mut().try_for_each(Staging::stage)?;
    let journaled = stagings.len() > 1 || !stagings.iter().all(Staging::is_atomic);
    if journaled {
        let folders: Vec<_> = stagings.iter().map(|staging| staging.root().path().as_os_str().to_owned()).collect();
        stagings.iter_mut().enumerate().try_for_each(|(index, staging)| staging.write_journal(&folders, index))?;
    }
    confirm(Phase::Staged)?;
    stagings.iter().try_for_each(Staging::rename)?;
    stagings.iter_mut().try_for_each(Staging::patch)?;
    confirm(Phase::Placed)?;
    stagings.first().filter(|_| journaled).map_or(Ok(()), Staging::decide)
}
