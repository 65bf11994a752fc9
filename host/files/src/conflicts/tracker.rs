//! What one run found, read and overwrote, and what its commit must therefore find on the host.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fuelbox_core::policy::MountMode;

use super::seen::{Observation, SessionObservations, Version};
use crate::commit::Expected;
use crate::cost::charge_for;
use crate::disk::{self, EntryKind, Status};
use crate::failure::Failure;
use crate::mounts::{Mounted, Mounts};
use crate::rules::names;
use fuelbox_core::budget::{Charge, Meter};

/// A file this young could change again without its timestamps showing it. FAT counts in two seconds.
const YOUNG_NANOSECONDS: i64 = 2_000_000_000;
const MAX_DIGESTED_SIZE: u64 = 1024 * 1024;

/// It follows only the mounts that can change.
pub(crate) struct Conflicts {
    mounts: Arc<Mounts>,
    session: SessionObservations,
    /// False if the policy gives the session no way to catch up with an edit, or to make one.
    remembers: bool,
    /// Whether later runs will ask what this one saw, which makes it worth digesting files.
    pub has_later_runs: bool,
    /// What the run first found at each path.
    found: BTreeMap<String, Option<Status>>,
    /// The files that it read, with a digest where the status alone cannot be trusted.
    read: BTreeMap<String, (Status, Option<String>)>,
    /// The folded names in each folder that it listed.
    listed: BTreeMap<String, BTreeSet<String>>,
    /// The paths whose new bytes do not depend on anything that it read.
    overwritten: BTreeSet<String>,
    /// The host files whose bytes it destroys, and whether each holds an edit that the session has not seen.
    pub destroyed: BTreeMap<String, bool>,
    /// The files that changed while the run was suspended, and that it has not read since.
    pub outdated: BTreeSet<String>,
    /// The reads that count as seen only if the run succeeds. `None` if each counts at once.
    deferred: Option<Vec<(String, Observation)>>,
}

impl Conflicts {
    pub fn new(mounts: Arc<Mounts>, session: SessionObservations, remembers: bool) -> Self {
        Self {
            mounts,
            session,
            remembers,
            has_later_runs: false,
            found: BTreeMap::new(),
            read: BTreeMap::new(),
            listed: BTreeMap::new(),
            overwritten: BTreeSet::new(),
            destroyed: BTreeMap::new(),
            outdated: BTreeSet::new(),
            deferred: None,
        }
    }

    /// Whether the session remembers, from run to run, what it has seen at `path`.
    pub fn is_remembered(&self, path: &str) -> bool {
        self.remembers && self.can_change(path)
    }

    fn can_change(&self, path: &str) -> bool {
        self.mounts.mode_at(path).is_some_and(|mode| mode != MountMode::Read)
    }

    pub fn has_looked_up(&self, path: &str) -> bool {
        self.found.contains_key(path)
    }

    pub fn found_at(&self, path: &str) -> Option<Status> {
        self.found.get(path).copied().flatten()
    }

    pub fn lookups(&self) -> impl Iterator<Item = (&String, &Option<Status>)> {
        self.found.iter()
    }

    pub fn listings(&self) -> &BTreeMap<String, BTreeSet<String>> {
        &self.listed
    }

    pub fn note_lookup(&mut self, mount: &Mounted, path: &str, found: Option<Status>) {
        // A listing that lacked the name told the run that it was free.
        let folder = if path == mount.at { "" } else { disk::parent(path) };
        let name = disk::beneath(path, folder);
        let was_free = self.listed.get(folder).is_some_and(|listed| !listed.contains(&names::fold(name)));
        self.found.insert(path.into(), found.filter(|_| !was_free));
    }

    /// Notes that the run tried to read a file that is not there.
    pub fn note_absence(&self, path: &str) {
        if self.is_remembered(path) {
            self.session.insert(path, &Observation::default());
        }
    }

    /// Notes that the run has learnt in another way that nothing is at `path`, or does not mind.
    pub fn note_missing(&self, path: &str) {
        if self.is_remembered(path) && self.found_at(path).is_none() {
            self.session.insert_missing(path);
        }
    }

    /// Notes that a replay hands out what an earlier run read at `path`, so that it must be read anew to be replaced.
    pub fn note_replayed_read(&self, path: &str) {
        if self.is_remembered(path) {
            self.session.insert_unknown(path);
        }
    }

    /// Has reads count as seen only at [`Self::confirm_reads`]. A command that fails shows nothing of what it read.
    pub fn defer_reads(&mut self) {
        self.deferred.get_or_insert_default();
    }

    pub fn confirm_reads(&mut self) {
        for (path, observation) in self.deferred.take().unwrap_or_default() {
            self.session.insert(&path, &observation);
        }
    }

    /// Notes which version of a host file the run depends on.
    pub fn note_read(
        &mut self,
        meter: &mut dyn Meter,
        mount: &Mounted,
        path: &str,
        status: Status,
    ) -> Result<(), Failure> {
        if mount.mode == MountMode::Read || self.read.contains_key(path) {
            return Ok(());
        }
        charge_for(meter, path)?;
        self.outdated.remove(path);
        let digest = is_young_and_small(&status).then(|| mount.root.digest(mount.relative(path))).transpose()?;
        if self.remembers {
            let version = Some(Version::of(&status));
            let observation = Observation {
                version,
                digest: digest.clone().or_else(|| self.digest_for_later(mount, path, &status)),
                proposed: None,
                was_read: true,
            };
            match &mut self.deferred {
                Some(deferred) => deferred.push((path.into(), observation)),
                None => self.session.insert(path, &observation),
            }
        }
        self.read.insert(path.into(), (status, digest));
        Ok(())
    }

    /// The digest of a small file that still has this `status`. With it, a change of times or mode is no edit.
    fn digest_for_later(&self, mount: &Mounted, path: &str, status: &Status) -> Option<String> {
        let is_wanted = self.has_later_runs && status.kind == EntryKind::File && status.size <= MAX_DIGESTED_SIZE;
        let digest = is_wanted.then(|| mount.root.digest(mount.relative(path)))?.ok()?;
        (mount.root.inspect(mount.relative(path)).ok()? == Some(*status)).then_some(digest)
    }

    /// The names of a listing as [`Self::note_listing`] takes them. Pays for those that the run has not listed before.
    pub fn fold_listing<'a>(
        &self,
        meter: &mut dyn Meter,
        folder: &str,
        listed: impl Iterator<Item = &'a String>,
    ) -> Result<BTreeSet<String>, Failure> {
        let mut folded = BTreeSet::new();
        if self.can_change(folder) {
            let known = self.listed.get(folder);
            for name in listed.map(|name| names::fold(name)) {
                if !known.is_some_and(|known| known.contains(&name)) {
                    meter.charge(Charge::Memory(name.len() as u64 + 64))?;
                }
                folded.insert(name);
            }
        }
        Ok(folded)
    }

    pub fn note_listing(&mut self, folder: &str, folded: BTreeSet<String>, versions: &BTreeSet<Version>) {
        if self.is_remembered(folder) {
            self.session.insert_listing(folder, &folded, versions);
        }
        self.listed.insert(folder.into(), folded);
    }

    /// Notes that the new bytes at `path` do not depend on anything that the run read.
    pub fn note_overwritten(&mut self, path: String) {
        self.overwritten.insert(path);
    }

    pub fn is_overwritten(&self, path: &str) -> bool {
        self.overwritten.contains(path)
    }

    /// Notes that the run is about to destroy what the host's file holds. If the session has seen another version of
    /// it, the commit will be a conflict.
    pub fn note_destroyed(&mut self, path: &str) {
        if self.outdated.contains(path) {
            self.destroyed.insert(path.into(), true);
        } else if !self.destroyed.contains_key(path) && self.is_remembered(path) {
            self.destroyed.insert(path.into(), self.is_unseen(path));
        }
    }

    /// Whether the run found at `path` another file than the session has seen there, or none where it has read one.
    fn is_unseen(&self, path: &str) -> bool {
        match (self.found_at(path), self.mounts.holding(path)) {
            (Some(found), Some(mount)) => {
                found.kind == EntryKind::File && self.session.contradicts(mount, path, &found)
            }
            _ => self.has_looked_up(path) && self.session.get(path).is_some_and(|seen| seen.was_read),
        }
    }

    /// The first file that the run would destroy unseen.
    pub fn unseen_edit(&self) -> Option<&str> {
        self.destroyed.iter().find(|(_, is_unseen)| **is_unseen).map(|(path, _)| path.as_str())
    }

    pub fn paths_read(&self) -> impl Iterator<Item = &String> {
        self.read.keys()
    }

    /// What a file that the run only read must still be.
    pub fn expected_of_read(&self, path: &str) -> Option<Expected> {
        self.read.get(path).map(|(status, digest)| Expected::Unchanged(*status, digest.clone()))
    }

    /// That the host still has what the run found at `path`.
    pub fn expected_as_found(&self, path: &str) -> Expected {
        match self.found_at(path) {
            None => Expected::Absent,
            Some(status) if status.is_directory() => Expected::Directory,
            Some(status) => Expected::Unchanged(status, self.read.get(path).and_then(|(_, digest)| digest.clone())),
        }
    }

    /// What the host must have for the run's change at `path` to go ahead.
    pub fn expected_of_change(&self, path: &str, is_appended: bool) -> Expected {
        match self.expected_as_found(path) {
            _ if self.is_overwritten(path) && !self.session.has_seen(path) => Expected::Replaceable,
            Expected::Unchanged(status, _) if is_appended && !self.read.contains_key(path) => {
                Expected::Appendable(status)
            }
            expected => expected,
        }
    }

    /// Those of the `changed` paths whose next version will hold nothing unseen. Asked before the commit.
    pub fn paths_to_remember(&self, changed: &BTreeSet<String>) -> Vec<String> {
        let is_current = |path: &&String| self.destroyed.contains_key(*path) || !self.is_unseen(path);
        changed.iter().filter(|path| self.is_remembered(path)).filter(is_current).cloned().collect()
    }

    /// Remembers the run's own change, once it is committed. On a review mount, `proposed` is the digest of the new
    /// bytes, and `was_pending` says that an earlier run had changed the path.
    pub fn remember(&self, path: &str, proposed: Option<String>, was_pending: bool) {
        let Some(mount) = self.mounts.holding(path) else { return };
        let of = |found: Option<Status>| Observation {
            version: found.as_ref().map(Version::of),
            digest: found.and_then(|status| self.digest_for_later(mount, path, &status)),
            ..Observation::default()
        };
        let observation = match mount.mode {
            MountMode::Write => of(mount.root.inspect(mount.relative(path)).ok().flatten()),
            _ if was_pending => Observation { proposed, ..self.session.get(path).unwrap_or_default() },
            _ => Observation { proposed, ..of(self.found_at(path)) },
        };
        let exists =
            if mount.mode == MountMode::Write { observation.version.is_some() } else { observation.proposed.is_some() };
        let was_read = exists && self.session.get(path).is_some_and(|seen| seen.was_read);
        self.session.insert(path, &Observation { was_read, ..observation });
    }
}

fn is_young_and_small(status: &Status) -> bool {
    status.size <= MAX_DIGESTED_SIZE && disk::current_time().saturating_sub(status.changed) < YOUNG_NANOSECONDS
}
