//! Changes any number of files in any number of folders, all or not at all.
//!
//! 1. Lock every folder, and check that each path still holds what its edit expects.
//! 2. Write the new files into a staging folder on their destination's file system, then a journal.
//! 3. Rename them into place, keeping what they replace in the staging folder.
//! 4. Decide, by renaming the first folder's journal. Then delete the staging folders.
//!
//! Until the decision, a failure or the next start undoes step 3. After it, they only tidy up.

mod journal;
mod lock;
mod plan;
mod recovery;
mod staging;

use std::io::{self, Write};

pub(crate) use self::plan::Expected;
pub(crate) use self::recovery::recover;
use self::staging::Staging;
use super::disk::{self, Root};
use super::rules::names::quote;
use super::state::unique_id;

/// Names that begin with this belong to commits. They are never visible to code.
pub(crate) const RESERVED_PREFIX: &str = ".fuelbox-";
const STAGING: &str = ".fuelbox-commit";

/// The bytes of a new file.
pub(crate) trait Source {
    fn write_to(&self, output: &mut dyn Write) -> io::Result<()>;

    /// The host file that holds exactly these bytes, so that a rename need not copy them.
    fn original(&self) -> Option<(&Root, &str)> {
        None
    }
}

impl Source for Vec<u8> {
    fn write_to(&self, output: &mut dyn Write) -> io::Result<()> {
        output.write_all(self)
    }
}

impl<T: Source> Source for &T {
    fn write_to(&self, output: &mut dyn Write) -> io::Result<()> {
        T::write_to(self, output)
    }

    fn original(&self) -> Option<(&Root, &str)> {
        T::original(self)
    }
}

/// What a path is to hold. Without a `mode`, a file keeps that of the one it replaces.
pub(crate) enum Target<'a> {
    /// The edit only checks its expectation.
    Unchanged,
    Absent,
    Directory {
        mode: Option<u32>,
    },
    File {
        source: Box<dyn Source + 'a>,
        mode: Option<u32>,
    },
}

pub(crate) struct Edit<'a> {
    pub path: String,
    pub expected: Expected,
    pub target: Target<'a>,
}

/// The edits of one folder.
pub(crate) struct Part<'a> {
    pub root: &'a Root,
    /// What messages call the folder.
    pub label: String,
    pub edits: Vec<Edit<'a>>,
}

impl Part<'_> {
    fn name(&self, path: &str) -> String {
        quote(&if path.is_empty() { self.label.clone() } else { disk::join(&self.label, path) })
    }

    fn conflict(&self, path: &str) -> Aborted {
        Aborted::Conflict(format!("{} has changed on the host since the run saw it", self.name(path)))
    }

    fn failure(&self, path: &str, error: &io::Error) -> Aborted {
        Aborted::Conflict(format!("cannot write {}: {}", self.name(path), disk::explain(error)))
    }
}

/// Why nothing was changed.
#[derive(Debug)]
pub(crate) enum Aborted {
    /// A file changed meanwhile, or the file system failed.
    Conflict(String),
    /// The audit log or the state folder is unusable.
    Fault(String),
}

/// The moments at which a commit's caller can still stop it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    /// Everything is staged, and nothing is in place yet.
    Staged,
    /// Everything is in place, and can still be undone.
    Placed,
}

pub(crate) fn commit(
    mut parts: Vec<Part<'_>>,
    witness: &mut dyn FnMut(Moment) -> Result<(), String>,
) -> Result<(), Aborted> {
    parts.retain(|part| !part.edits.is_empty());
    let roots: Vec<&Root> = parts.iter().map(|part| part.root).collect();
    let _locks = lock::acquire(&roots).map_err(Aborted::Conflict)?;
    roots.iter().try_for_each(|root| recovery::settle(root).map(drop)).map_err(Aborted::Conflict)?;

    let id = unique_id(32);
    let mut stagings = Vec::new();
    for part in &parts {
        let actions = plan::actions(part)?;
        if !actions.is_empty() {
            stagings.push(Staging::new(part, actions, &id));
        }
    }
    let result = carry_out(&mut stagings, witness);
    // The first folder holds the decision, so it goes last, and stays if another still needs to look it up.
    // Whatever is left is settled by the next start.
    if result.is_ok() {
        _ = stagings.iter().rev().try_for_each(Staging::tidy);
        return result;
    }
    let undone: Vec<io::Result<()>> = stagings.iter().rev().map(Staging::undo).collect();
    if let Some(error) = undone.into_iter().find_map(Result::err) {
        let reason = disk::explain(&error);
        return Err(Aborted::Fault(format!("a failed commit could not be undone ({reason}); the next run will retry")));
    }
    result
}

fn carry_out(
    stagings: &mut [Staging<'_>],
    witness: &mut dyn FnMut(Moment) -> Result<(), String>,
) -> Result<(), Aborted> {
    stagings.iter_mut().try_for_each(Staging::stage)?;
    // One rename is atomic by itself.
    let journaled = stagings.iter().map(Staging::steps).sum::<usize>() > 1;
    if journaled {
        let folders: Vec<_> = stagings.iter().map(|staging| staging.root().path().as_os_str().to_owned()).collect();
        stagings.iter_mut().enumerate().try_for_each(|(index, staging)| staging.write_journal(&folders, index))?;
    }
    witness(Moment::Staged).map_err(Aborted::Fault)?;
    stagings.iter().try_for_each(Staging::place)?;
    witness(Moment::Placed).map_err(Aborted::Fault)?;
    stagings.first().filter(|_| journaled).map_or(Ok(()), Staging::decide)
}

/// Marks a point between two changes to the disk, where tests fail or kill a commit.
#[cfg(not(test))]
fn interruptible() -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
use super::tests::interruptible;
