//! New files that Python would load unasked because of where they lie, whatever the lists of names say.

use super::check::Access;
use super::reason::{Protection, Reason};
use crate::disk::{self, EntryKind};
use crate::failure::Failure;
use crate::mounts::Mounted;
use crate::overlay::{Node, Overlay, Resolved, Staged};
use crate::rules::names;
use crate::rules::python::{self, INITIALISER};
use fuelbox_core::budget::Meter;

const SHADOWING: &str = "the rule for new files outside a package that would shadow a standard module or a test runner";
const PATH_FILE: &str = "the rule for .pth files that Python reads at start-up";

impl Access {
    /// Why what the run is about to put at `target` is protected.
    pub(super) fn python_protection(&mut self, overlay: &Overlay, target: &Resolved) -> Option<Protection> {
        let mount = self.policy.mounts.holding(&target.path)?;
        let folder = disk::parent(&target.path);
        let name = disk::beneath(&target.path, folder);
        if names::fold(name).ends_with(".pth") && has_any(mount, folder, &python::INSTALLATION_FILES) {
            return self.policy.protection_of_kind(mount, &target.path, "path-file", PATH_FILE);
        }
        if !matches!(target.node, Node::Absent) {
            return None;
        }
        if name == INITIALISER {
            self.new_packages.insert(folder.into());
        }
        self.shadowing(overlay, &target.path, &|folder| self.new_packages.contains(folder))
    }

    /// Judges the run's new modules by the packages that it has left, since it may have removed an `__init__.py`.
    /// A path that `is_marked` as protected in the session's change set needs nothing more.
    pub fn check_new_modules(
        &mut self,
        meter: &mut dyn Meter,
        overlay: &mut Overlay,
        is_marked: impl Fn(&str) -> bool,
    ) -> Result<(), Failure> {
        let is_staged = |path: &str| matches!(overlay.result_at(path), Some(Staged::File(_)));
        // A change set holds the files of a session's earlier runs too.
        let files = overlay.entries.keys().filter(|path| imported_as(path).is_some() && is_staged(path));
        let has_initialiser = |folder: &str| is_staged(&disk::join(folder, INITIALISER));
        let judged = Vec::from_iter(files.map(|path| (path.clone(), self.shadowing(overlay, path, &has_initialiser))));
        for (path, protection) in judged {
            match protection {
                None if self.protections.get(&path).is_some_and(|rule| rule == SHADOWING) => {
                    self.protections.remove(&path);
                }
                None => {}
                Some(_) if is_marked(&path) => {}
                Some(protection) if self.policy.marks_protected(&path) => {
                    overlay.mark_changed(meter, &path)?;
                    self.protections.entry(path).or_insert(protection.rule);
                }
                Some(protection) => return Err(self.refuse(meter, &path, Reason::Protected(protection))),
            }
        }
        Ok(())
    }

    fn shadowing(&self, overlay: &Overlay, path: &str, is_new_package: &dyn Fn(&str) -> bool) -> Option<Protection> {
        let mount = self.policy.mounts.holding(path)?;
        let folder = disk::parent(imported_as(path)?);
        if is_host_file(mount, path) || is_in_package(overlay, mount, folder, is_new_package) {
            return None;
        }
        self.policy.protection_of_kind(mount, path, "shadowing", SHADOWING)
    }
}

fn is_in_package(overlay: &Overlay, mount: &Mounted, start: &str, is_new_package: &dyn Fn(&str) -> bool) -> bool {
    let mut folder = start;
    // Python is often started at a mount's top. So that counts only for its own files, and no run makes it count.
    while (folder != mount.at || (folder == start && mount.is_package))
        && folder.len() >= mount.at.len()
        && !has_any(mount, folder, &python::PROJECT_FILES)
    {
        let initialiser = disk::join(folder, INITIALISER);
        let is_package = match is_host_file(mount, &initialiser) {
            true => !matches!(overlay.result_at(&initialiser), Some(Staged::Removed)),
            // A new `__init__.py` does not stop anyone from running the scripts that were there.
            false => is_new_package(folder) && !has_scripts(mount, folder),
        };
        if is_package {
            return true;
        }
        folder = disk::parent(folder);
    }
    false
}

/// The file itself, or the package that it initialises, if that has the name of a well-known module.
fn imported_as(path: &str) -> Option<&str> {
    let (folder, name) = path.rsplit_once('/')?;
    match python::module_name(&names::fold(name))? {
        "__init__" => python::is_well_known(&names::fold(folder.rsplit_once('/')?.1)).then_some(folder),
        module => python::is_well_known(module).then_some(path),
    }
}

fn is_host_file(mount: &Mounted, path: &str) -> bool {
    mount.root.inspect(mount.relative(path)).ok().flatten().is_some_and(|status| status.kind != EntryKind::Directory)
}

fn has_any(mount: &Mounted, folder: &str, names: &[&str]) -> bool {
    names.iter().any(|name| matches!(mount.root.inspect(&disk::join(mount.relative(folder), name)), Ok(Some(_))))
}

fn has_scripts(mount: &Mounted, folder: &str) -> bool {
    let is_script = |name: &String| python::module_name(&names::fold(name)).is_some();
    mount.root.names(mount.relative(folder)).ok().is_none_or(|names| names.iter().any(is_script))
}
