//! Which version of each host file a session last saw, so that it never overwrites an edit that it has not seen.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::disk::{self, Status};
use crate::mounts::Mounted;
use crate::rules::names::fold;

/// Tells one version of a file from any other, in little room. On another machine it matches nothing, which errs
/// towards a conflict.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Version(u64);

impl Version {
    /// Of a file whose bytes came from a recording, and may be out of date.
    const UNKNOWN: Self = Self(0);

    pub fn of(status: &Status) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(status))
    }
}

/// What several sessions have seen of the host's files between them.
///
/// A session never overwrites an edit made since it last read, wrote or listed a file. Where one conversation is spread
/// over several sessions, `Session::sharing` extends that to all of them.
#[derive(Clone, Default)]
pub struct SeenFiles(Arc<Mutex<Observations>>);

/// Shared by the runs of a session, since what a failed run printed has been seen all the same.
#[derive(Clone, Default)]
pub(crate) struct SessionObservations {
    own: SeenFiles,
    /// It decides only for what the session has not seen itself.
    pub shared: Option<SeenFiles>,
}

/// What has been seen of the host's files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Observations {
    /// The files that it read or wrote, or tried to read in vain.
    files: BTreeMap<String, Observation>,
    /// The files that each folder had when it was last listed.
    listings: BTreeMap<String, BTreeSet<Version>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Observation {
    /// `None` if nothing was there.
    pub version: Option<Version>,
    /// Where it is known, it decides instead.
    pub digest: Option<String>,
    /// The digest of what a change set would put there.
    pub proposed: Option<String>,
    /// Whether the file was read, and is still believed to exist.
    pub was_read: bool,
}

impl SeenFiles {
    fn lock(&self) -> MutexGuard<'_, Observations> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for SeenFiles {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SeenFiles").finish_non_exhaustive()
    }
}

impl SessionObservations {
    pub fn own(&self) -> Observations {
        self.own.lock().clone()
    }

    pub fn set_own(&mut self, observations: Observations) {
        self.own = SeenFiles(Arc::new(Mutex::new(observations)));
    }

    pub fn fork(&self) -> Self {
        let mut fork = self.clone();
        fork.set_own(self.own());
        fork
    }

    fn all(&self) -> impl Iterator<Item = MutexGuard<'_, Observations>> {
        [&self.own].into_iter().chain(&self.shared).map(SeenFiles::lock)
    }

    /// The first that has seen what is at `path`, or that nothing is.
    fn of(&self, path: &str) -> Option<MutexGuard<'_, Observations>> {
        self.all().find(|known| known.files.contains_key(path) || known.listings.contains_key(disk::parent(path)))
    }

    pub(super) fn has_seen(&self, path: &str) -> bool {
        self.of(path).is_some()
    }

    pub(super) fn get(&self, path: &str) -> Option<Observation> {
        self.of(path)?.files.get(path).cloned()
    }

    pub(super) fn insert(&self, path: &str, observation: &Observation) {
        self.all().for_each(|mut known| _ = known.files.insert(path.into(), observation.clone()));
    }

    /// Leaves alone what has been seen at first hand.
    pub(super) fn insert_unknown(&self, path: &str) {
        let unknown = self.get(path).unwrap_or(Observation { version: Some(Version::UNKNOWN), ..Default::default() });
        self.all().for_each(|mut known| _ = known.files.entry(path.into()).or_insert_with(|| unknown.clone()));
    }

    /// Takes note that nothing is at `path`, nor beneath it.
    pub(super) fn insert_missing(&self, path: &str) {
        for mut known in self.all() {
            known.files.get_mut(path).into_iter().for_each(|seen| seen.was_read = false);
            known.files.range_mut(beneath(path)).for_each(|(_, seen)| seen.was_read = false);
        }
    }

    /// `names` are the folded names in the folder.
    pub(super) fn insert_listing(&self, folder: &str, names: &BTreeSet<String>, versions: &BTreeSet<Version>) {
        // A listing shows that a file has come, though not what it holds.
        let is_absence = |path: &String, seen: &mut Observation| {
            disk::parent(path) == folder && seen.version.is_none() && seen.proposed.is_none()
        };
        for mut known in self.all() {
            known.files.extract_if(beneath(folder), is_absence).for_each(drop);
            for (path, seen) in known.files.range_mut(beneath(folder)) {
                seen.was_read &=
                    disk::components(&path[folder.len()..]).next().is_some_and(|name| names.contains(&fold(name)));
            }
            known.listings.insert(folder.into(), versions.clone());
        }
    }

    /// Whether the file that was `found` at `path` is not the one that the session has seen there.
    pub(super) fn contradicts(&self, mount: &Mounted, path: &str, found: &Status) -> bool {
        let Some(known) = self.of(path) else { return false };
        let Some(Observation { version, digest, proposed, .. }) = known.files.get(path) else {
            return known.listings.get(disk::parent(path)).is_some_and(|files| !files.contains(&Version::of(found)));
        };
        if digest.is_none() && *version == Some(Version::of(found)) {
            return false;
        }
        let mut digests = digest.iter().chain(proposed).peekable();
        digests.peek().is_none()
            || !mount.root.digest(mount.relative(path)).is_ok_and(|now| digests.any(|it| *it == now))
    }
}

/// The paths beneath a folder. `0` is the character after `/`.
fn beneath(folder: &str) -> Range<String> {
    let folder = folder.trim_end_matches('/');
    format!("{folder}/")..format!("{folder}0")
}
