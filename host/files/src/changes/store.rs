//! A change set on disk: `changes/<ID>/manifest.json` in the state folder, beside files named by their SHA-256.
//!
//! It is only ever changed through a commit, together with the mounts or the key that it belongs with.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use fuelbox_core::error::explain;
use fuelbox_core::report::Change;
use fuelbox_core::{Error, random};
use serde::{Deserialize, Serialize};

use super::record::{Record, Side};
use crate::attributes::Attributes;
use crate::commit::{self, Edit, Expected, Part, Source, Target};
use crate::disk::{self, Root, is_within};
use crate::state::{LIFETIME, now};

/// Format 1 is the same without a record's `attributes` and `own`.
const VERSION: u32 = 2;
const SETS: &str = "changes";
const MANIFEST: &str = "manifest.json";
/// Holds the digest of the manifest whose diff was last shown.
pub(super) const SHOWN: &str = "shown";

/// Why a change set cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("cannot list the change sets in '{}': {}", state.display(), explain(source))]
    List { state: PathBuf, source: io::Error },
    #[error("cannot read the change set in '{}': {source}", folder.display())]
    Read { folder: PathBuf, source: ManifestError },
    #[error("change set {id} has lost the bytes of {name}")]
    LostBytes { id: String, name: String },
    #[error(transparent)]
    Encode(serde_json::Error),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ManifestError {
    #[error("{}", explain(.0))]
    Io(#[from] io::Error),
    #[error("it is damaged ({0})")]
    Malformed(#[from] serde_json::Error),
    #[error("it has format {0}, and this fuelbox reads formats 1 to {VERSION}")]
    Version(u32),
    #[error("it is damaged")]
    Inconsistent,
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        Self::internal(&error).with_source(error)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    version: u32,
    pub id: String,
    /// Seconds since the Unix epoch.
    pub created: u64,
    pub expires: u64,
    pub folders: Vec<Folder>,
    /// By guest path.
    pub records: BTreeMap<String, Record>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Folder {
    pub path: PathBuf,
    pub at: String,
}

impl Manifest {
    /// The next version of `previous`, or a new change set.
    pub fn new(previous: Option<&Self>, folders: Vec<Folder>, records: BTreeMap<String, Record>) -> Self {
        let (id, created) = previous.map_or_else(|| (random::id(8), now()), |set| (set.id.clone(), set.created));
        Self { version: VERSION, id, created, expires: now() + LIFETIME.as_secs(), folders, records }
    }

    pub fn changes(&self) -> Vec<Change> {
        self.records.iter().map(|(path, record)| record.change(path)).collect()
    }

    /// The path in the state folder of one of this set's files.
    pub fn blob(&self, name: &str) -> String {
        format!("{SETS}/{}/{name}", self.id)
    }

    /// The guest path that the diff's paths are relative to, without a final `/`.
    pub fn diff_base(&self) -> &str {
        if let [only] = self.folders.as_slice() { only.at.trim_end_matches('/') } else { "" }
    }

    /// The folder that holds a guest path, and the path within it.
    fn locate<'a>(&self, path: &'a str) -> Option<(&Folder, &'a str)> {
        let folder = self.folders.iter().find(|folder| is_within(path, &folder.at))?;
        Some((folder, disk::beneath(path, &folder.at))).filter(|(_, inside)| !inside.is_empty())
    }
}

/// A manifest as it was when it was read.
#[derive(Clone, Debug)]
pub(crate) struct Stored {
    pub manifest: Manifest,
    pub digest: String,
}

impl Stored {
    /// `None` if there is no such change set, or it has expired.
    pub fn load(state: &Root, id: &str) -> Result<Option<Self>, StoreError> {
        Ok(Self::read(state, id)?.filter(|stored| stored.manifest.expires > now()))
    }

    fn read(state: &Root, id: &str) -> Result<Option<Self>, StoreError> {
        if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(None);
        }
        Self::parse(state, id).map_err(|source| StoreError::Read { folder: state.path().join(SETS).join(id), source })
    }

    fn parse(state: &Root, id: &str) -> Result<Option<Self>, ManifestError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let Some(bytes) = disk::unless_absent(state.read(&format!("{SETS}/{id}/{MANIFEST}")))? else { return Ok(None) };
        let Versioned { version } = serde_json::from_slice(&bytes)?;
        if !(1..=VERSION).contains(&version) {
            return Err(ManifestError::Version(version));
        }
        let manifest: Manifest = serde_json::from_slice(&bytes)?;
        if manifest.id != id || manifest.records.keys().any(|path| manifest.locate(path).is_none()) {
            return Err(ManifestError::Inconsistent);
        }
        Ok(Some(Self { manifest, digest: disk::digest(&bytes) }))
    }

    /// The pending change sets, oldest first. Deletes those that have expired.
    pub fn all(state: &Root) -> Result<Vec<Self>, StoreError> {
        let mut sets = Vec::new();
        for id in state.names(SETS).map_err(|error| unlistable(state, error))? {
            sets.extend(Self::read(state, &id)?.filter(|stored| !stored.delete_if_expired(state)));
        }
        sets.sort_by_key(|stored| (stored.manifest.created, stored.manifest.id.clone()));
        Ok(sets)
    }

    /// Deletes expired change sets, reading only the manifests that look old enough.
    fn purge(state: &Root) {
        let horizon = i64::try_from(now().saturating_sub(LIFETIME.as_secs())).unwrap_or(0);
        for id in state.names(SETS).unwrap_or_default() {
            let manifest = state.inspect(&format!("{SETS}/{id}/{MANIFEST}")).ok().flatten();
            if manifest.is_some_and(|status| status.modified / 1_000_000_000 <= horizon)
                && let Ok(Some(stored)) = Self::read(state, &id)
            {
                stored.delete_if_expired(state);
            }
        }
    }

    fn delete_if_expired(&self, state: &Root) -> bool {
        let expired = self.manifest.expires <= now();
        // If this fails, someone else is deleting it, or the next look will.
        if expired && let Ok(edits) = self.reduced_to(BTreeMap::new()).edits(state) {
            _ = commit::commit(vec![Part { root: state, label: String::new(), edits }], &mut |_| Ok(()));
        }
        expired
    }

    pub fn reduced_to(&self, records: BTreeMap<String, Record>) -> Revision<'_> {
        let manifest = Manifest { records, ..self.manifest.clone() };
        Revision { previous: Some(self), manifest, blobs: BTreeMap::new() }
    }
}

/// The next state of a change set. Without records, it is deleted.
pub(crate) struct Revision<'a> {
    pub previous: Option<&'a Stored>,
    pub manifest: Manifest,
    /// By digest, the bytes that may not be stored yet.
    pub blobs: BTreeMap<String, Box<dyn Source + 'a>>,
}

impl<'a> Revision<'a> {
    pub fn id(&self) -> Option<String> {
        (!self.manifest.records.is_empty()).then(|| self.manifest.id.clone())
    }

    /// The edits to the state folder. They conflict if the set has changed since `previous` was read.
    pub fn edits(self, state: &Root) -> Result<Vec<Edit<'a>>, StoreError> {
        let Self { previous, manifest, blobs } = self;
        if previous.is_none() {
            Stored::purge(state);
        }
        let folder = format!("{SETS}/{}", manifest.id);
        let present = BTreeSet::from_iter(state.names(&folder).map_err(|error| unlistable(state, error))?);
        let sides = manifest.records.values().flat_map(|record| [&record.before, &record.after]);
        let needed: BTreeSet<&str> = sides.filter_map(Side::digest).collect();
        let remains = !manifest.records.is_empty();
        let edit = |name: &str, expected, target| Edit { path: manifest.blob(name), expected, target };

        let expected = previous
            .map_or(Expected::Absent, |stored| Expected::Content { digest: stored.digest.clone(), executable: false });
        let json = serde_json::to_vec(&manifest).map_err(StoreError::Encode)?;
        let mut edits = vec![edit(MANIFEST, expected, if remains { private(Box::new(json)) } else { Target::Absent })];
        let is_kept = |name: &str| name == MANIFEST || needed.contains(name) || (name == SHOWN && remains);
        let stale = present.iter().filter(|name| !is_kept(name));
        edits.extend(stale.map(|name| edit(name, Expected::Replaceable, Target::Absent)));
        let new = blobs.into_iter().filter(|(digest, _)| needed.contains(digest.as_str()) && !present.contains(digest));
        edits.extend(new.map(|(digest, source)| edit(&digest, Expected::Absent, private(source))));
        if remains {
            let make =
                |path| Edit { path, expected: Expected::Absent, target: Target::Directory(Attributes::created(0o700)) };
            edits.extend([make(SETS.into()), make(folder)]);
        } else {
            edits.push(Edit { path: folder, expected: Expected::Directory, target: Target::Absent });
        }
        Ok(edits)
    }
}

pub(super) fn private(source: Box<dyn Source + '_>) -> Target<'_> {
    Target::File { source, attributes: Attributes::created(0o600) }
}

fn unlistable(state: &Root, source: io::Error) -> StoreError {
    StoreError::List { state: state.path().into(), source }
}
