//! Whether a run may create, change, move or remove what is at a path.

use std::collections::BTreeMap;

use fuelbox_core::policy::MountMode;

use super::check::Access;
use super::reason::Reason;
use super::set::Command;
use super::stray_paths;
use crate::attributes::Origin;
use crate::cost::charge_for;
use crate::disk::{self, EntryKind, Status, is_within};
use crate::errno::{EBUSY, ENOENT};
use crate::failure::Failure;
use crate::mounts::{Mounted, SCRATCH, Zone};
use crate::overlay::{Node, Overlay, Resolved};
use fuelbox_core::budget::Meter;

impl Access {
    /// Lets the run create or replace what is at `target`, with a file of this `mode`.
    pub fn check_change(
        &mut self,
        meter: &mut dyn Meter,
        overlay: &Overlay,
        target: &Resolved,
        mode: u32,
    ) -> Result<(), Failure> {
        self.check_new_name(meter, overlay, target, false)?;
        let Some(mount) = self.policy.mounts.holding(&target.path) else { return Ok(()) };
        let reason = if mount.mode == MountMode::Read {
            Some(Reason::ReadOnly { writable: self.policy.mounts.list_writable() })
        } else if target.node.kind() == Some(EntryKind::Other) {
            Some(Reason::SpecialFile)
        } else {
            self.policy.reserved.leads_through(&mount.host_names(&target.path)).then_some(Reason::Reserved)
        };
        if let Some(reason) = reason {
            return Err(self.refuse(meter, &target.path, reason));
        }
        let present_mode = match target.node {
            Node::Host(status @ Status { kind: EntryKind::File, .. }) => {
                // A review would show what the change displaces.
                self.check_content(meter, &target.path, &status)?;
                status.mode
            }
            Node::StagedFile(id) => overlay[id].mode,
            Node::Host(_) | Node::Absent | Node::Virtual | Node::StagedFolder(_) => 0,
        };
        self.check_protection(meter, overlay, target, mode | present_mode)?;
        target.spellings.iter().try_for_each(|spelling| self.note_path(meter, spelling, Some(0)))?;
        self.note_path(meter, &target.path, Some(mode | present_mode))
    }

    fn check_protection(
        &mut self,
        meter: &mut dyn Meter,
        overlay: &Overlay,
        target: &Resolved,
        mode: u32,
    ) -> Result<(), Failure> {
        let by_spelling =
            || target.spellings.iter().find_map(|spelling| Some((spelling, self.policy.protection(spelling, 0)?)));
        let found = self.policy.protection(&target.path, mode).map(|found| (&target.path, found)).or_else(by_spelling);
        match found.or_else(|| Some((&target.path, self.python_protection(overlay, target)?))) {
            Some((_, protection)) if self.policy.marks_protected(&target.path) => {
                if !self.protections.contains_key(&target.path) {
                    charge_for(meter, &target.path)?;
                }
                self.protections.insert(target.path.clone(), protection.rule);
                Ok(())
            }
            Some((path, protection)) => Err(self.refuse(meter, path, Reason::Protected(protection))),
            None => Ok(()),
        }
    }

    /// The rule that protects each path that the run was let change all the same.
    pub fn protections(&self) -> &BTreeMap<String, String> {
        &self.protections
    }

    /// Whether the policy lets anything at `path` be written, before its name is considered.
    pub fn takes_writes(&self, path: &str) -> bool {
        let mode = self.policy.mounts.mode_at(path);
        mode.map_or_else(|| is_within(path, SCRATCH), |mode| mode != MountMode::Read)
            && self.policy.commands.may_write()
    }

    pub fn check_new_folder(
        &mut self,
        meter: &mut dyn Meter,
        overlay: &Overlay,
        target: &Resolved,
    ) -> Result<(), Failure> {
        self.check_new_name(meter, overlay, target, true)?;
        self.check_change(meter, overlay, target, 0)
    }

    /// Refuses to create a name such as `~`, which was meant as something else.
    fn check_new_name(
        &mut self,
        meter: &mut dyn Meter,
        overlay: &Overlay,
        target: &Resolved,
        is_folder: bool,
    ) -> Result<(), Failure> {
        let mounts = &self.policy.mounts;
        let exists = |path: &str| {
            let is_on_host = |mount: &Mounted| matches!(mount.root.inspect(mount.relative(path)), Ok(Some(_)));
            overlay.entries.contains_key(path) || mounts.holding(path).is_some_and(is_on_host)
        };
        let reason = stray_paths::unexpanded_name(mounts, &target.path, is_folder, exists);
        reason.map_or(Ok(()), |reason| Err(self.refuse(meter, &target.path, reason)))
    }

    /// Refuses an absolute path that `write_file` is about to create, if it was meant as one on the host.
    pub fn check_not_host_path(&mut self, meter: &mut dyn Meter, path: &str) -> Result<(), Failure> {
        let reason = stray_paths::host_path_to_write(&self.policy.mounts, path);
        reason.map_or(Ok(()), |reason| Err(self.refuse(meter, path, reason)))
    }

    /// Refuses what a command has written to `/tmp`, when no later command or run could read it.
    pub fn check_nothing_in_scratch(&mut self, meter: &mut dyn Meter, overlay: &Overlay) -> Result<(), Failure> {
        let mounts = &self.policy.mounts;
        let Some(path) = overlay.changed().iter().rfind(|path| mounts.zone(path) == Zone::Scratch) else {
            return Ok(());
        };
        let writable = mounts.list_writable();
        Err(self.refuse(meter, path, Reason::LostInScratch { writable }))
    }

    /// Lets the run take away what is at `target`. Only what `is_on_host` needs `delete_file`.
    pub fn check_removal(
        &mut self,
        meter: &mut dyn Meter,
        overlay: &Overlay,
        target: &Resolved,
        is_on_host: bool,
    ) -> Result<(), Failure> {
        self.check_command(meter, if is_on_host { Command::Delete } else { Command::Write }, &target.path)?;
        if self.policy.mounts.holds_mount_point(&target.path) {
            return Err(Failure::Errno(EBUSY));
        }
        self.check_change(meter, overlay, target, 0)
    }

    /// Lets the run move one entry. Each entry of a folder that moves is checked in its turn.
    pub fn check_move(
        &mut self,
        meter: &mut dyn Meter,
        overlay: &Overlay,
        from: &Resolved,
        to: &Resolved,
        is_on_host: bool,
    ) -> Result<(), Failure> {
        self.check_removal(meter, overlay, from, is_on_host)?;
        match from.node {
            Node::Host(status) if status.kind == EntryKind::Link => {
                return Err(self.refuse(meter, &from.path, Reason::MovedLink));
            }
            Node::Host(status) if status.kind == EntryKind::File => self.check_content(meter, &from.path, &status)?,
            Node::Absent => return Err(Failure::Errno(ENOENT)),
            _ => {}
        }
        let mode = overlay.mode_of(from.node).filter(|_| !from.node.is_directory());
        self.check_change(meter, overlay, to, mode.unwrap_or(0))
    }

    /// Refuses to move a folder that has `hidden` entries.
    pub fn check_folder_move(&mut self, meter: &mut dyn Meter, folder: &str, hidden: &[String]) -> Result<(), Failure> {
        let Some(name) = hidden.iter().min() else { return Ok(()) };
        let reason = self.policy.refusal_of(&disk::join(folder, name)).unwrap_or(Reason::Reserved);
        Err(self.refuse(meter, folder, Reason::InMovedFolder(Box::new(reason))))
    }

    /// Lets the run change an entry's times, or its permissions once [`Self::check_ownership`] has agreed.
    pub fn check_attributes(
        &mut self,
        meter: &mut dyn Meter,
        overlay: &Overlay,
        target: &Resolved,
    ) -> Result<(), Failure> {
        if matches!(target.node, Node::Virtual) || self.policy.mounts.mount_points().any(|at| at == target.path) {
            return Err(self.refuse(meter, &target.path, Reason::AttributesOfMountPoint));
        }
        self.check_change(meter, overlay, target, 0)
    }

    /// Lets the run change a mode from `present`. It may close any folder further to others.
    pub fn check_mode(
        &mut self,
        meter: &mut dyn Meter,
        overlay: &Overlay,
        target: &Resolved,
        present: u32,
        mode: u32,
    ) -> Result<(), Failure> {
        let is_narrowed_folder = target.node.is_directory() && mode & !present == 0 && mode & 0o700 == present & 0o700;
        if is_narrowed_folder { Ok(()) } else { self.check_ownership(meter, overlay, target) }
    }

    /// Code may set the permissions only of what it has made or written.
    pub fn check_ownership(
        &mut self,
        meter: &mut dyn Meter,
        overlay: &Overlay,
        target: &Resolved,
    ) -> Result<(), Failure> {
        if self.is_own(overlay, target.node) {
            return Ok(());
        }
        Err(self.refuse(meter, &target.path, Reason::AttributesOfHostEntry))
    }

    /// Whether the session made the entry, or has written it and may read all that it holds.
    pub fn is_own(&self, overlay: &Overlay, node: Node) -> bool {
        match node {
            Node::StagedFile(id) if overlay[id].is_from_host => !overlay.is_only_open(id) && self.may_read_unasked(),
            Node::StagedFile(_) => true,
            Node::StagedFolder(id) => matches!(overlay[id].attributes.origin, Origin::Created { .. }),
            Node::Absent | Node::Virtual | Node::Host(_) => false,
        }
    }
}
