//! Entries with a second name: a hard link, or another spelling where the file system ignores case.

use std::collections::BTreeSet;

use super::Transaction;
use super::checkpoint::Objection;
use crate::files::disk::{self, EntryKind, Identity, Status};
use crate::files::rules::names;
use crate::files::{Charge, Failure, Meter};

impl Transaction {
    /// Refuses a second spelling, under which the run would not see what it changed under the first.
    pub(super) fn permit_spelling(
        &mut self,
        meter: &mut dyn Meter,
        path: &str,
        status: &Status,
    ) -> Result<(), Failure> {
        let first = self.found_at.entry(status.identity).or_insert_with(|| path.into());
        if first == path || names::fold(first) != names::fold(path) {
            return Ok(());
        }
        let predicate =
            format!("is another spelling of {} on this file system; use only that one", names::quote(first));
        Err(self.refuse(meter, path, &Objection::new("spelling", predicate)))
    }

    /// Refuses a host file that is a guarded or hidden one under another name. Only a search of the mounts can tell.
    pub(super) fn permit_content(&mut self, meter: &mut dyn Meter, path: &str, status: &Status) -> Result<(), Failure> {
        if self.guarded.contains(&status.identity) {
            return Err(self.refuse(meter, path, &Objection::reserved()));
        }
        if status.links < 2 {
            return Ok(());
        }
        if self.aliased.is_none() {
            self.aliased = Some(self.hidden_files_with_aliases(meter)?);
        }
        if self.aliased.as_ref().is_some_and(|aliased| aliased.contains(&status.identity)) {
            let predicate =
                "is a hard link to a hidden file; to allow it, add that file to files.unhide in a policy file";
            return Err(self.refuse(meter, path, &Objection::new("hidden:hard-link", predicate)));
        }
        Ok(())
    }

    /// Burns no fuel, since how much it has to search is not the guest's to know. The deadline still holds.
    fn hidden_files_with_aliases(&self, meter: &mut dyn Meter) -> Result<BTreeSet<Identity>, Failure> {
        let mut found = BTreeSet::new();
        for mount in self.boundary.mounts.iter() {
            let mut folders = vec![(mount.at.clone(), false)];
            while let Some((folder, hidden)) = folders.pop() {
                let Ok(entries) = mount.root.folder(mount.relative(&folder)).and_then(|dir| dir.entries()) else {
                    continue;
                };
                let mut names = mount.host_names(&folder);
                for entry in entries.flatten() {
                    meter.charge(Charge::Work(0))?;
                    let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
                    // A commit under way has second names for ordinary files.
                    if name.starts_with(crate::files::commit::RESERVED_PREFIX) {
                        continue;
                    }
                    names.push(names::fold(&name));
                    let hidden = hidden || self.boundary.conceals(mount, &names);
                    names.pop();
                    let path = disk::join(&folder, &name);
                    match EntryKind::from(kind) {
                        EntryKind::Directory => folders.push((path, hidden)),
                        EntryKind::File if hidden && self.boundary.screen(&path).is_some() => {
                            let status = mount.root.inspect(mount.relative(&path)).ok().flatten();
                            found.extend(status.filter(|status| status.links > 1).map(|status| status.identity));
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(found)
    }
}
