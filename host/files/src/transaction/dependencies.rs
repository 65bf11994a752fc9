//! What a suspended run has relied on, so that its resumption never mixes two versions of a file.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::parts::{Reads, Transaction};
use crate::changes::Side;
use crate::disk::{self, EntryKind, Status};
use crate::failure::Failure;
use crate::overlay::{Node, Resolved, Staged};
use crate::rules::names::{fold, quote};

/// A larger file is known by its size and time.
const MAX_DIGESTED_SIZE: u64 = 256 << 20;

/// By guest path.
#[derive(Serialize, Deserialize)]
pub struct Dependencies {
    /// What the run has read or replaced, which must still be as it was.
    required: BTreeMap<String, Fingerprint>,
    /// What it has only looked at. A change there matters if the run goes on to replace the file unread.
    found: BTreeMap<String, Fingerprint>,
    /// The folded names in each folder that it has listed, which count in the same way.
    listed: BTreeMap<String, BTreeSet<String>>,
    /// When the run began, in nanoseconds since the Unix epoch.
    since: i64,
    /// Those that were found to have changed during an earlier pause.
    outdated: BTreeSet<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Fingerprint {
    Absent,
    Directory,
    Digest(String),
    Status {
        size: u64,
        modified: i64,
    },
    /// It changed while the run had it, or cannot be read. Nothing matches this.
    Unknown,
}

impl Fingerprint {
    fn of(status: Option<Status>) -> Self {
        match status {
            None => Self::Absent,
            Some(status) if status.is_directory() => Self::Directory,
            Some(Status { size, modified, .. }) => Self::Status { size, modified },
        }
    }
}

impl Transaction {
    /// Keeps what [`Self::dependencies`] needs from now on.
    pub fn expect_suspension(&mut self) {
        self.reads = Some(Reads { since: disk::current_time(), opened: BTreeMap::new() });
    }

    /// Notes that the run reads what is at `target`, or finds nothing there.
    pub(super) fn note_dependency(&mut self, target: &Resolved) {
        if let Some(reads) = self.reads.as_mut().filter(|_| self.mounts.holding(&target.path).is_some()) {
            let status = if let Node::Host(status) = target.node { Some(status) } else { None };
            reads.opened.entry(target.path.clone()).or_insert(status);
        }
    }

    /// What the run has relied on so far.
    pub fn dependencies(&self) -> Dependencies {
        let (mut required, mut found) = (BTreeMap::new(), BTreeMap::new());
        for (path, status) in self.conflicts.lookups().filter(|(path, _)| self.review.record_at(path).is_none()) {
            let is_appended =
                matches!(self.overlay.result_at(path), Some(Staged::File(id)) if self.overlay[id].is_appended());
            let is_replaced = self.overlay.changed().contains(path) && !is_appended;
            if is_replaced { &mut required } else { &mut found }.insert(path.clone(), Fingerprint::of(*status));
        }
        for (path, opened) in self.reads.iter().flat_map(|reads| &reads.opened) {
            let mut fingerprint = self.fingerprint(path, true);
            // The status is taken after the digest, so that the two are of one version.
            if opened.is_some_and(|opened| self.status(path).is_none_or(|now| !now.continues(&opened))) {
                fingerprint = Fingerprint::Unknown;
            }
            required.insert(path.clone(), fingerprint);
        }
        Dependencies {
            required,
            found,
            listed: self.conflicts.listings().clone(),
            since: self.reads.as_ref().map_or(0, |reads| reads.since),
            outdated: self.conflicts.outdated.clone(),
        }
    }

    /// Takes over what a suspended run relied on. Returns the name of a file that is no longer what it required.
    pub fn resume(&mut self, earlier: &Dependencies) -> Result<Option<String>, Failure> {
        if earlier.required.is_empty() && earlier.found.is_empty() {
            return Ok(None);
        }
        self.prepare()?;
        let has_changed = |(path, known): &(&String, &Fingerprint)| {
            **known == Fingerprint::Unknown
                || **known != self.fingerprint(path, matches!(known, Fingerprint::Digest(_)))
        };
        if let Some((path, _)) = earlier.required.iter().find(has_changed) {
            return Ok(Some(quote(path)));
        }
        let mut outdated = earlier.outdated.clone();
        outdated.extend(earlier.found.iter().filter(has_changed).map(|(path, _)| path.clone()));
        for (folder, listed) in &earlier.listed {
            let names = self.mounts.holding(folder).and_then(|mount| mount.root.names(mount.relative(folder)).ok());
            for name in names.into_iter().flatten() {
                let path = disk::join(folder, &name);
                if !listed.contains(&fold(&name)) || self.status(&path).is_some_and(|now| now.changed > earlier.since) {
                    outdated.insert(path);
                }
            }
        }
        // The run's own reads and changes have just been found to stand.
        self.conflicts.outdated = outdated.into_iter().filter(|path| !earlier.required.contains_key(path)).collect();
        Ok(None)
    }

    fn status(&self, path: &str) -> Option<Status> {
        let mount = self.mounts.holding(path)?;
        mount.root.inspect(mount.relative(path)).ok()?
    }

    /// Of what a run would begin with at `path`.
    fn fingerprint(&self, path: &str, by_content: bool) -> Fingerprint {
        match (self.review.record_at(path).map(|record| &record.after), self.status(path)) {
            (Some(Side::File { digest, .. }), _) => Fingerprint::Digest(digest.clone()),
            (Some(Side::Directory { .. }), _) => Fingerprint::Directory,
            (Some(_), _) => Fingerprint::Absent,
            (None, Some(Status { kind: EntryKind::File, size: ..=MAX_DIGESTED_SIZE, .. })) if by_content => {
                let digest = self.mounts.holding(path).and_then(|mount| mount.root.digest(mount.relative(path)).ok());
                digest.map_or(Fingerprint::Unknown, Fingerprint::Digest)
            }
            (None, status) => Fingerprint::of(status),
        }
    }
}
