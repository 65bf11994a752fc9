//! The identities of the hidden files, by which a hard link to one is told.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use super::aliases::Aliases;
use super::index::{self, Index};
use super::lock;
use crate::disk::{self, EntryKind, Identity, Status};
use crate::failure::Failure;
use crate::mounts::{Mounted, Mounts};
use crate::rules::names;
use fuelbox_core::budget::{Charge, Meter};

pub(crate) type Identities = Arc<HashSet<Identity>>;

/// Whether the entry with these folded host names is hidden. The flag says that its folder is known to be visible.
pub(crate) type IsHidden<'a> = &'a dyn Fn(&Mounted, &[String], bool) -> bool;

#[derive(Default)]
pub(super) struct HiddenFiles {
    /// What decided which files are hidden.
    aliases: Option<Arc<Aliases>>,
    /// By guest path: the folder's version when it was searched, and its hidden files.
    folders: HashMap<String, (u64, Vec<Identity>)>,
    /// All of them, with the version of each index, if every folder is watched.
    all: Option<(Vec<u64>, Identities)>,
}

impl HiddenFiles {
    pub fn update(
        &mut self,
        mounts: &Mounts,
        aliases: Option<Arc<Aliases>>,
        is_hidden: IsHidden<'_>,
        indexes: &[Arc<Mutex<Index>>],
        meter: &mut dyn Meter,
    ) -> Result<Identities, Failure> {
        if aliases.as_ref().map(Arc::as_ptr) != self.aliases.as_ref().map(Arc::as_ptr) {
            *self = Self { aliases, ..Self::default() };
        }
        let version = |index: &Mutex<Index>| lock(index, meter).map(|index| index.version);
        let versions = indexes.iter().map(Arc::as_ref).map(version).collect::<Result<Vec<_>, _>>()?;
        if let Some((_, all)) = self.all.as_ref().filter(|(known, _)| *known == versions) {
            return Ok(Arc::clone(all));
        }
        let (mut present, mut is_watched) = (HashSet::new(), true);
        for (mount, index) in mounts.iter().zip(indexes) {
            let index = lock(index, meter)?;
            is_watched &= index.unwatched.is_empty();
            for (relative, folder) in &index.folders {
                let path = disk::join(&mount.at, relative);
                // A file system that cannot be watched may also number its files anew.
                let is_current = |(version, files): &(u64, Vec<Identity>)| {
                    *version == folder.version && (files.is_empty() || !index.unwatched.contains(relative))
                };
                if !self.folders.get(&path).is_some_and(is_current) {
                    match search(is_hidden, mount, &path, meter) {
                        Ok(files) => _ = self.folders.insert(path.clone(), (folder.version, files)),
                        Err(Failure::Errno(_)) => {}
                        Err(failure) => return Err(failure),
                    }
                }
                present.insert(path);
            }
        }
        self.folders.retain(|path, _| present.contains(path));
        let all: Identities = Arc::new(self.folders.values().flat_map(|(_, files)| files).copied().collect());
        self.all = is_watched.then(|| (versions, Arc::clone(&all)));
        Ok(all)
    }
}

fn search(
    is_hidden: IsHidden<'_>,
    mount: &Mounted,
    folder: &str,
    meter: &mut dyn Meter,
) -> Result<Vec<Identity>, Failure> {
    meter.charge(Charge::Work(0))?;
    let dir = index::open(&mount.root, mount.relative(folder)).map_err(index::failure)?;
    let (mut names, mut files) = (mount.host_names(folder), Vec::new());
    let is_folder_visible = !is_hidden(mount, &names, false);
    index::for_each_entry(&dir, meter, |name, kind| {
        names.push(names::fold(&name));
        let is_hidden_file = kind == EntryKind::File && is_hidden(mount, &names, is_folder_visible);
        names.pop();
        if is_hidden_file {
            files.push(Status::of(&dir.symlink_metadata(disk::text_to_name(&name))?).identity);
        }
        Ok(())
    })?;
    Ok(files)
}
