//! Applying a change set, or a part of it.

use std::collections::{BTreeMap, BTreeSet};

use fuelbox_core::Error;
use fuelbox_core::audit::Event;
use fuelbox_core::error::explain;
use fuelbox_core::report::Change;
use serde::Serialize;

use super::record::{Record, Side};
use super::set::ChangeSet;
use super::store::{Folder, Manifest};
use crate::commit::{Edit, Expected, Part, Phase, Target};
use crate::disk::{self, Root, is_within};
use crate::rules::names::quote;

/// Which changes of a [`ChangeSet`] to apply.
///
/// ```
/// # use fuelbox_files as fuelbox;
/// use fuelbox::Selection;
///
/// let everything = Selection::all().including_protected();
/// let some = Selection::paths(["report.txt", "/workspace/charts"]);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Selection {
    paths: Option<Vec<String>>,
    protected: bool,
}

impl Selection {
    /// Every change. If one is protected, none is applied without [`including_protected`](Self::including_protected).
    pub fn all() -> Self {
        Self { paths: None, protected: false }
    }

    /// The changes at or beneath these paths, each as in the diff or absolute. If one of them is protected, none is
    /// applied without [`including_protected`](Self::including_protected).
    pub fn paths(paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { paths: Some(paths.into_iter().map(Into::into).collect()), protected: false }
    }

    /// Takes protected changes too: files that the host or another agent may later execute or obey.
    pub fn including_protected(self) -> Self {
        Self { protected: true, ..self }
    }
}

/// What [`ChangeSet::apply`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Applied {
    /// The changes that reached the host, all at once.
    pub applied: Vec<Change>,
    /// Selected changes that are protected, or depend on one that is. They hold back all the others.
    pub held: Vec<Change>,
    /// Everything still in the change set, `held` included. With nothing, the set is gone.
    pub pending: Vec<Change>,
}

impl ChangeSet {
    /// Writes the selected changes to the host, all or none.
    ///
    /// Fails with [`ErrorKind::Conflict`](fuelbox_core::ErrorKind::Conflict) if one of their files has changed since the run.
    pub fn apply(self, selection: &Selection) -> Result<Applied, Error> {
        let manifest = self.manifest();
        let selected = select(manifest, selection)?;
        let mut taken = selected.clone();
        if !selection.protected {
            for (path, _) in manifest.records.iter().filter(|(_, record)| record.protected.is_some()) {
                hold_back(manifest, path, &mut taken);
            }
        }
        let held: BTreeSet<&str> = selected.difference(&taken).copied().collect();
        // Half of a change is rarely sound. Whoever wants that half can choose narrower paths.
        if !held.is_empty() {
            taken.clear();
        }
        let changes = |wanted: &dyn Fn(&str) -> bool| {
            let records = manifest.records.iter().filter(|(path, _)| wanted(path));
            records.map(|(path, record)| record.change(path)).collect::<Vec<_>>()
        };
        let applied = Applied {
            applied: changes(&|path| taken.contains(path)),
            held: changes(&|path| held.contains(path)),
            pending: changes(&|path| !taken.contains(path)),
        };
        if !taken.is_empty() {
            self.write(&taken, &applied.applied)?;
        }
        Ok(applied)
    }

    fn write(&self, taken: &BTreeSet<&str>, changes: &[Change]) -> Result<(), Error> {
        let manifest = self.manifest();
        let is_used = |folder: &&Folder| taken.iter().any(|path| is_within(path, &folder.at));
        let folders = manifest.folders.iter().filter(is_used).map(|folder| Ok((folder, open(folder)?)));
        let folders = folders.collect::<Result<Vec<_>, Error>>()?;
        let parts = folders.iter().map(|(folder, root)| {
            let paths = taken.iter().filter(|path| is_within(path, &folder.at));
            let edits =
                paths.map(|path| self.edit(disk::beneath(path, &folder.at), &manifest.records[*path])).collect();
            Part { root, label: folder.path.display().to_string(), edits }
        });
        let remaining = manifest.records.iter().filter(|(path, _)| !taken.contains(path.as_str()));
        let remaining: BTreeMap<_, _> = remaining.map(|(path, record)| (path.clone(), record.clone())).collect();
        let edits = self.stored.reduced_to(remaining).edits(&self.state)?;
        let log = self.audit.begin();
        self.commit(parts.collect(), edits, &mut |phase| match phase {
            Phase::Staged => log.as_ref().map_or(Ok(()), |log| log.record_changes(changes, false, Some(self.id()))),
            Phase::Placed => self.log(log.as_ref(), Event::Apply),
        })
    }

    fn edit(&self, path: &str, record: &Record) -> Edit<'_> {
        let Record { before, after, .. } = record;
        let expected = match before {
            Side::Absent => Expected::Absent,
            Side::Directory { .. } => Expected::Directory,
            Side::File { digest, .. } => {
                Expected::Content { digest: digest.clone(), executable: before.is_executable() }
            }
            Side::Link { target } => Expected::Link(target.clone()),
        };
        let target = match after {
            Side::Absent | Side::Link { .. } => Target::Absent,
            Side::Directory { .. } => Target::Directory(record.attributes()),
            Side::File { digest, .. } => {
                Target::File { source: Box::new(self.blob(digest)), attributes: record.attributes() }
            }
        };
        Edit { path: path.into(), expected, target }
    }
}

fn open(folder: &Folder) -> Result<Root, Error> {
    let unusable = |reason: &str| Error::conflict(format!("cannot open '{}': {reason}", folder.path.display()));
    let root = Root::open(&folder.path).map_err(|error| unusable(&explain(&error)).with_source(error))?;
    if root.path() == folder.path { Ok(root) } else { Err(unusable("it now leads to another folder")) }
}

/// The chosen paths, and the new folders that they lie in.
fn select<'a>(manifest: &'a Manifest, selection: &Selection) -> Result<BTreeSet<&'a str>, Error> {
    let all = manifest.records.keys().map(String::as_str);
    let Some(chosen) = &selection.paths else { return Ok(all.collect()) };
    let mut selected = BTreeSet::new();
    for wanted in chosen {
        let start = if wanted.starts_with('/') { "" } else { manifest.diff_base() };
        let wanted_path: String =
            disk::components(start).chain(disk::components(wanted)).flat_map(|name| ["/", name]).collect();
        let found: Vec<&str> = all.clone().filter(|path| is_within(path, &wanted_path)).collect();
        if found.is_empty() || wanted.is_empty() {
            return Err(Error::input(format!("change set {} changes nothing at {}", manifest.id, quote(wanted))));
        }
        selected.extend(found);
        let above = manifest.records.iter().filter(|(path, _)| is_within(&wanted_path, path));
        selected.extend(above.filter(|(_, record)| makes_folder(record)).map(|(path, _)| path.as_str()));
    }
    Ok(selected)
}

/// Leaves out a change, with those that cannot happen without it: the contents of a new folder, and the removal
/// of the folders above.
fn hold_back(manifest: &Manifest, held: &str, taken: &mut BTreeSet<&str>) {
    let is_new_folder = makes_folder(&manifest.records[held]);
    taken.retain(|&path| {
        let is_inside = path == held || (is_new_folder && is_within(path, held));
        let removes_above = is_within(held, path) && !makes_folder(&manifest.records[path]);
        !is_inside && !removes_above
    });
}

fn makes_folder(record: &Record) -> bool {
    record.after.is_directory() == Some(true)
}
