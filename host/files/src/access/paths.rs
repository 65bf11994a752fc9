//! Whether a run may name a path, and use what it finds there.
//!
//! An entry can have a second name: a link, or another spelling where the file system ignores case.

use super::check::Access;
use super::reason::Reason;
use crate::cost::CALL_FUEL;
use crate::disk::{self, EntryKind, MAX_PATH_LENGTH, Status};
use crate::errno::ENAMETOOLONG;
use crate::failure::Failure;
use crate::mounts::{Mounted, Zone};
use crate::overlay::Resolved;
use crate::rules::names;
use fuelbox_core::budget::{Charge, Meter};

const MAX_NAME_LENGTH: usize = 255;
const MAX_DEPTH: usize = 128;

impl Access {
    /// Comes before the run's first path, since files are replaced and their numbers reused.
    pub fn find_reserved_files(&mut self) {
        self.aliases.reserved_files = self.policy.reserved.identities();
    }

    /// Lets the run look up a path. One that is only to be resolved `may_be_outside` every mount.
    pub fn check_lookup(&mut self, meter: &mut dyn Meter, path: &str, may_be_outside: bool) -> Result<(), Failure> {
        self.update_links(meter, path)?;
        if !(may_be_outside && self.policy.mounts.zone(path) == Zone::Outside) {
            self.check_path(meter, path)?;
        }
        self.note_path(meter, path, None)
    }

    /// Refuses a path that may not be named, whether or not it exists.
    pub fn check_path(&mut self, meter: &mut dyn Meter, path: &str) -> Result<(), Failure> {
        let depth = disk::components(path).count();
        meter.charge(Charge::Work(CALL_FUEL * (depth as u64 + 1)))?;
        if disk::byte_length(path) > MAX_PATH_LENGTH
            || depth > MAX_DEPTH
            || disk::components(path).any(|name| disk::byte_length(name) > MAX_NAME_LENGTH)
        {
            return Err(Failure::Errno(ENAMETOOLONG));
        }
        let refusal = self.policy.refusal_after(&mut self.unmatched, path);
        refusal.map_or(Ok(()), |reason| Err(self.refuse(meter, path, reason)))
    }

    pub fn may_name(&self, path: &str) -> bool {
        self.policy.refusal_of(path).is_none()
    }

    /// Whether a listing leaves out the entry with these folded host names.
    pub fn hides_entry(&self, mount: &Mounted, names: &[String]) -> bool {
        self.policy.hides_entry(mount, names)
    }

    /// No policy lets a link lead out of its mount.
    pub fn refuse_escaping_link(&mut self, meter: &mut dyn Meter, path: &str) -> Failure {
        self.refuse(meter, path, Reason::EscapingLink)
    }

    /// A WASI program could not tell the mount `at` from its `namesake` in the working directory.
    pub fn refuse_ambiguous_mount(&mut self, meter: &mut dyn Meter, at: &str, namesake: String) -> Failure {
        self.refuse(meter, at, Reason::AmbiguousMount { namesake })
    }

    /// Refuses one of fuelbox's own files or folders under another name.
    pub fn check_identity(&mut self, meter: &mut dyn Meter, path: &str, status: &Status) -> Result<(), Failure> {
        if self.aliases.reserved_files.contains(&status.identity) {
            return Err(self.refuse(meter, path, Reason::Reserved));
        }
        Ok(())
    }

    /// Refuses a second spelling, under which the run would not see what it changed under the first.
    pub fn check_spelling(&mut self, meter: &mut dyn Meter, path: &str, status: &Status) -> Result<(), Failure> {
        let first = self.aliases.first_paths.entry(status.identity).or_insert_with(|| path.into());
        if first == path || names::fold(first) != names::fold(path) {
            return Ok(());
        }
        let reason = Reason::OtherSpelling { first: first.clone() };
        Err(self.refuse(meter, path, reason))
    }

    /// Refuses what is neither a regular file nor a folder.
    pub fn check_kind(&mut self, meter: &mut dyn Meter, target: &Resolved) -> Result<(), Failure> {
        match target.node.kind() {
            Some(EntryKind::Link | EntryKind::Other) => Err(self.refuse(meter, &target.path, Reason::SpecialFile)),
            Some(EntryKind::File | EntryKind::Directory) | None => Ok(()),
        }
    }

    /// Refuses a host file that is a reserved or hidden one under another name.
    pub fn check_content(&mut self, meter: &mut dyn Meter, path: &str, status: &Status) -> Result<(), Failure> {
        self.check_identity(meter, path, status)?;
        if status.links < 2 {
            return Ok(());
        }
        if self.aliases.hidden_files.is_none() {
            self.update_links(meter, path)?;
            self.aliases.hidden_files = Some(self.policy.hidden_files(meter)?);
        }
        if self.aliases.hidden_files.as_ref().is_some_and(|hidden| hidden.contains(&status.identity)) {
            return Err(self.refuse(meter, path, Reason::HiddenHardLink));
        }
        Ok(())
    }

    /// Comes before `path` is judged. Once in a run, it takes in the links that have changed since the last.
    pub(super) fn update_links(&mut self, meter: &mut dyn Meter, path: &str) -> Result<(), Failure> {
        let policy = &self.policy;
        if !self.aliases.has_searched && policy.mounts.holding(path).is_some() {
            policy.links.update(&policy.mounts, &policy.rules, meter)?;
            self.aliases.has_searched = true;
        }
        Ok(())
    }
}
