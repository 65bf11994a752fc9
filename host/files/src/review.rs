//! The overlay of a review mount, to and from its change set.
//!
//! A session reads the set afresh for each run, so it notices when someone has applied or discarded it.

use std::collections::BTreeMap;
use std::io;

use fuelbox_core::Error;
use fuelbox_core::policy::MountMode;
use sha2::{Digest, Sha256};

use crate::attributes::{Attributes, FILE_MODE, FOLDER_MODE, Origin};
use crate::changes::{Folder, Manifest, Record, Revision, Side, StoreError, Stored};
use crate::commit::{Aborted, Source};
use crate::conflicts::Conflicts;
use crate::disk::{self, EntryKind, Permissions, Status, is_within};
use crate::mounts::{Mounted, Mounts};
use crate::overlay::{Content, Modes, Node, Overlay, Staged};
use crate::rules::names::quote;
use crate::state::StateFolder;

type Blobs<'a> = BTreeMap<String, Box<dyn Source + 'a>>;

/// The session's change set, as it was when the run began.
#[derive(Default)]
pub(crate) struct Review {
    stored: Option<Stored>,
    /// For a set that is being imported: what each change was made against, with its bytes.
    assumed: BTreeMap<String, (Side, Vec<u8>)>,
}

/// What a run has done, as far as a change set records it.
pub(crate) struct RunChanges<'a> {
    pub mounts: &'a Mounts,
    pub overlay: &'a Overlay,
    pub modes: &'a Modes,
    pub conflicts: &'a Conflicts,
    /// The rule that protects each path that has one.
    pub protections: &'a BTreeMap<String, String>,
    /// Whether the run may learn that a write changed nothing, which would confirm a guess at the file.
    pub may_compare: bool,
}

impl Review {
    /// Reads a change set into `overlay`. Its entries show the `clock`, if that is pinned.
    pub fn load(state: &StateFolder, id: &str, overlay: &mut Overlay, clock: Option<i64>) -> Result<Self, Error> {
        let state = state.open()?;
        let Some(stored) = Stored::load(&state, id)? else { return Ok(Self::default()) };
        let folder = state.folder(&stored.manifest.blob("")).ok();
        for (path, record) in &stored.manifest.records {
            let entry = match &record.after {
                Side::Absent | Side::Link { .. } => Staged::Removed,
                Side::Directory { mode } => {
                    let content = Content::created(FOLDER_MODE, clock.unwrap_or_else(disk::current_time));
                    Staged::Directory(overlay.add(as_recorded(content, mode.unwrap_or(FOLDER_MODE), record)))
                }
                Side::File { digest, mode, .. } => {
                    let blob = stored.manifest.blob(digest);
                    let status =
                        folder.as_ref().and_then(|folder| Some(Status::of(&folder.symlink_metadata(digest).ok()?)));
                    let status = status.ok_or_else(|| StoreError::LostBytes { id: id.into(), name: quote(path) })?;
                    let mut content = Content::of_file(&state, &blob, status, None);
                    content.modified = clock.unwrap_or(status.modified);
                    Staged::File(overlay.add(as_recorded(content, mode.unwrap_or(FILE_MODE), record)))
                }
            };
            overlay.entries.insert(path.clone(), entry);
        }
        Ok(Self { stored: Some(stored), ..Self::default() })
    }

    pub fn assume_before(&mut self, path: &str, before: Side, bytes: Vec<u8>) {
        self.assumed.insert(path.into(), (before, bytes));
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.stored.as_ref().map(|stored| &stored.manifest)
    }

    pub fn record_at(&self, path: &str) -> Option<&Record> {
        self.manifest()?.records.get(path)
    }

    /// The change set with this run's changes in it, if there are any.
    pub fn revise<'a>(&'a self, run: &RunChanges<'a>) -> Result<Option<Revision<'a>>, Aborted> {
        let mounts = || run.mounts.iter().filter(|mount| mount.mode == MountMode::Review);
        let mut records = self.manifest().map(|manifest| manifest.records.clone()).unwrap_or_default();
        let (mut blobs, mut revised) = (Blobs::new(), false);
        for mount in mounts() {
            for path in run.overlay.changed().iter().filter(|path| is_within(path, &mount.at)) {
                let assumed = self.assumed.get(path).map(|(before, bytes)| {
                    before.digest().and_then(|digest| blobs.insert(digest.into(), Box::new(bytes.clone())));
                    Record::new(before.clone(), Side::Absent, None)
                });
                let record = run.record(mount, path, self.record_at(path).or(assumed.as_ref()), &records, &mut blobs);
                let record = record.map_err(|source| Aborted::Review { name: quote(path), source })?;
                revised |= record.as_ref() != records.get(path);
                match record {
                    Some(record) => records.insert(path.clone(), record),
                    None => records.remove(path),
                };
            }
        }
        if !revised {
            return Ok(None);
        }
        let folders = mounts().map(|mount| Folder { path: mount.root.path().into(), at: mount.at.clone() }).collect();
        let previous = self.stored.as_ref();
        let manifest = Manifest::new(previous.map(|stored| &stored.manifest), folders, records);
        Ok(Some(Revision { previous, manifest, blobs }))
    }
}

impl<'a> RunChanges<'a> {
    /// `earlier` is the change set's record of `path`, and `records` is up to date for the folders above it.
    fn record(
        &self,
        mount: &Mounted,
        path: &str,
        earlier: Option<&Record>,
        records: &BTreeMap<String, Record>,
        blobs: &mut Blobs<'a>,
    ) -> io::Result<Option<Record>> {
        let Some(entry) = self.overlay.result_at(path) else { return Ok(None) };
        let before = match earlier {
            Some(record) => record.before.clone(),
            None => self.host_side(mount, path, blobs)?,
        };
        let protected = self.protections.get(path).or(earlier.and_then(|record| record.protected.as_ref())).cloned();
        let (content, node) = match entry {
            Staged::Removed if before == Side::Absent => return Ok(None),
            Staged::Removed => return Ok(Some(Record::new(before, Side::Absent, protected))),
            Staged::Directory(id) => (&self.overlay[id], Node::StagedFolder(id)),
            Staged::File(id) => (&self.overlay[id], Node::StagedFile(id)),
        };
        let usual = Attributes::created(if node.is_directory() { FOLDER_MODE } else { FILE_MODE });
        let is_usual = content.attributes == usual && before.file_mode().is_none();
        let mode = (!is_usual).then(|| self.modes.shown(self.overlay, path, node));
        let after = match node {
            Node::StagedFolder(_) => Side::Directory { mode },
            _ => keep(Box::new(content), content.size(), mode, blobs)?,
        };
        let has_same_bytes = before.is_directory() == after.is_directory() && before.digest() == after.digest();
        let may_tell = node.is_directory() || self.may_compare;
        let is_in_new_folder = records.get(disk::parent(path)).is_some_and(Record::displaces);
        if has_same_bytes
            && may_tell
            && !is_in_new_folder
            && self.has_same_permissions(mount, path, node, &content.attributes)
        {
            return Ok(None);
        }
        let record = Record { is_own: !content.is_from_host, ..Record::new(before, after, protected) };
        Ok(Some(record.with_attributes(content.attributes.clone())))
    }

    /// Whether an entry of the overlay would be left with the permissions that the host's has.
    fn has_same_permissions(&self, mount: &Mounted, path: &str, node: Node, attributes: &Attributes) -> bool {
        let host = || Permissions::read(&mount.root, mount.relative(path));
        let is_alike = match &attributes.origin {
            Origin::Kept => true,
            Origin::Created { .. } => {
                host().is_ok_and(|host| host.is_plain() && host.mode == self.modes.shown(self.overlay, path, node))
            }
            Origin::Moved { permissions, .. } => host().is_ok_and(|host| host == *permissions),
        };
        is_alike && !attributes.has_settings()
    }

    /// What the host has at `path`, which must be what the run saw.
    fn host_side(&self, mount: &Mounted, path: &str, blobs: &mut Blobs<'_>) -> io::Result<Side> {
        let relative = mount.relative(path);
        let Some(seen) = self.conflicts.found_at(path) else { return Ok(Side::Absent) };
        if !self.conflicts.expected_as_found(path).holds(
            &mount.root,
            relative,
            mount.root.inspect(relative)?.as_ref(),
        )? {
            return Err(io::Error::other("it has changed on the host since the run saw it"));
        }
        match seen.kind {
            EntryKind::Directory => Ok(Side::Directory { mode: None }),
            EntryKind::Link => {
                Ok(Side::Link { target: disk::name_to_text(mount.root.read_link(relative)?.as_os_str()) })
            }
            EntryKind::File | EntryKind::Other => {
                keep(Box::new(Content::of_file(&mount.root, relative, seen, None)), seen.size, Some(seen.mode), blobs)
            }
        }
    }
}

fn as_recorded(mut content: Content, mode: u32, record: &Record) -> Content {
    (content.mode, content.attributes, content.is_from_host) = (mode, record.attributes(), !record.is_own);
    content.modified = content.attributes.modified.unwrap_or(content.modified);
    content
}

fn keep<'a>(source: Box<dyn Source + 'a>, size: u64, mode: Option<u32>, blobs: &mut Blobs<'a>) -> io::Result<Side> {
    let mut hasher = Sha256::new();
    source.write_to(&mut hasher)?;
    let digest = format!("{:x}", hasher.finalize());
    blobs.insert(digest.clone(), source);
    Ok(Side::File { digest, size, mode })
}
