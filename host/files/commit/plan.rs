//! Checks edits against the disk, and puts them in an order that works.

use std::io;

use super::{Aborted, Edit, Part, Target};
use crate::files::disk::{EntryKind, Root, Status};

/// What a path must hold for its edit to go ahead.
#[derive(Clone, Debug)]
pub(crate) enum Expected {
    Absent,
    Directory,
    /// The very entry that was seen. Timestamps are coarse, so a file that was new then has a digest too.
    Unchanged(Status, Option<String>),
    Content {
        digest: String,
        executable: bool,
    },
    Link(String),
    /// Nothing, or any file that is not executable: the edit does not depend on what it replaces.
    Replaceable,
}

impl Expected {
    pub fn holds(&self, root: &Root, path: &str, found: Option<&Status>) -> io::Result<bool> {
        let Some(found) = found else { return Ok(matches!(self, Self::Absent | Self::Replaceable)) };
        let (is_file, is_executable) = (found.kind == EntryKind::File, found.mode & 0o111 != 0);
        Ok(match self {
            Self::Absent => false,
            Self::Directory => found.is_directory(),
            Self::Unchanged(seen, None) => found == seen,
            Self::Unchanged(seen, Some(digest)) => found == seen && root.digest(path)? == *digest,
            Self::Content { digest, executable } => {
                is_file && is_executable == *executable && root.digest(path)? == *digest
            }
            Self::Link(target) => found.kind == EntryKind::Link && root.read_link(path)?.to_string_lossy() == **target,
            Self::Replaceable => is_file && !is_executable,
        })
    }
}

/// One rename.
pub(super) struct Action<'a> {
    pub path: &'a str,
    /// What is there at that point of the commit.
    pub found: Option<Status>,
    pub target: &'a Target<'a>,
}

/// Removals from the bottom up, then everything else from the top down.
pub(super) fn actions<'a>(part: &'a Part<'a>) -> Result<Vec<Action<'a>>, Aborted> {
    let (mut removals, mut additions) = (Vec::new(), Vec::new());
    for Edit { path, expected, target } in &part.edits {
        let failure = |error| part.failure(path, &error);
        let mut found = part.root.inspect(path).map_err(failure)?;
        let is_directory = found.is_some_and(|status| status.is_directory());
        let wants_directory = matches!(target, Target::Directory { .. });
        // Two runs that both make a folder agree.
        if is_directory && wants_directory {
            continue;
        }
        if !expected.holds(part.root, path, found.as_ref()).map_err(failure)? {
            return Err(part.conflict(path));
        }
        if matches!(target, Target::Unchanged) {
            continue;
        }
        let stays = !matches!(target, Target::Absent);
        let is_file = found.is_some_and(|status| status.kind == EntryKind::File);
        if found.is_some() && !(stays && is_file && !wants_directory) {
            removals.push(Action { path, found: found.take(), target: &Target::Absent });
        }
        if stays {
            additions.push(Action { path, found, target });
        }
    }
    removals.sort_by_key(|action| std::cmp::Reverse(action.path));
    additions.sort_by_key(|action| action.path);
    removals.append(&mut additions);
    Ok(removals)
}
