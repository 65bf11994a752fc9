//! Every refusal that the file boundary makes.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::walk::{Node, Place};
use super::{Transaction, remember};
use crate::files::commit::RESERVED_PREFIX;
use crate::files::disk::{self, EntryKind};
use crate::files::errno::EBUSY;
use crate::files::mounts::{Mounted, Zone};
use crate::files::rules::names::quote;
use crate::files::rules::windows;
use crate::files::{Boundary, Charge, Failure, Meter, MountMode};
use crate::{Permission, policy};

/// Refusals beyond this many count as operations, which bounds the audit log.
const FREE_REFUSALS: u64 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Command {
    Read,
    Write,
    Delete,
}

/// A rule that stands in the way of a path.
pub(super) struct Objection {
    /// The audit log's name for the rule.
    rule: String,
    /// Completes a sentence whose subject is the path.
    predicate: String,
}

impl Objection {
    pub fn new(rule: impl Into<String>, predicate: impl Into<String>) -> Self {
        Self { rule: rule.into(), predicate: predicate.into() }
    }

    pub fn reserved() -> Self {
        Self::new("reserved", "belongs to fuelbox itself (its state, cache, policy or audit log); nothing relaxes that")
    }

    pub fn special() -> Self {
        Self::new("special-file", "is a FIFO, a socket or a device; only regular files and folders can be used")
    }

    /// The same objection, to a folder that holds the path.
    pub fn to_folder(&self) -> Self {
        Self::new(&self.rule, format!("cannot be renamed, because something in it {}", self.predicate))
    }
}

impl Boundary {
    /// Why a path may not be named at all, whether or not it exists.
    pub(super) fn screen(&self, path: &str) -> Option<Objection> {
        let mount = match self.mounts.zone(path) {
            Zone::Mount(index) => &self.mounts[index],
            Zone::Scratch | Zone::Junction => return None,
            Zone::Outside => {
                let places = self.mounts.places().collect::<Vec<_>>().join(", ");
                let remedy = "mount a folder with --read, --write or --review";
                return Some(Objection::new(
                    "mounts",
                    format!("is outside every mount (there is only {places}); {remedy}"),
                ));
            }
        };
        if let Some(reason) =
            disk::components(mount.relative(path)).filter(|_| cfg!(windows)).find_map(windows::objection)
        {
            return Some(Objection::new("windows-name", format!("is not a safe name on Windows: {reason}")));
        }
        let (names, depth) = (mount.host_names(path), mount.folded.len());
        if self.is_reserved(&names) {
            return Some(Objection::reserved());
        }
        let hidden = |names: &[String]| self.rules.hidden(names, depth);
        let rule = hidden(&names).or_else(|| mount.other_names(&names).find_map(|other| hidden(&other)))?;
        let remedy = format!("to allow it, add \"{}\" to files.unhide in a policy file", rule.pattern());
        Some(Objection::new(format!("hidden:{}", rule.pattern()), format!("is hidden by {rule}; {remedy}")))
    }

    /// Whether a listing leaves out the entry with these names, given that its folder is visible.
    pub(super) fn conceals(&self, mount: &Mounted, names: &[String]) -> bool {
        let depth = mount.folded.len();
        self.is_reserved(names)
            || self.rules.hides_entry(names, depth)
            || mount.other_names(names).any(|other| self.rules.hidden(&other, depth).is_some())
    }

    fn is_reserved(&self, names: &[String]) -> bool {
        self.guards.covers(names) || names.iter().any(|name| name.starts_with(RESERVED_PREFIX))
    }

    /// Why a path in a mount is protected, by its name or by the `mode` of the file that is or will be there.
    pub(super) fn protection(&self, path: &str, mode: u32) -> Option<(String, Objection)> {
        let mount = self.mounts.holding(path)?;
        let (names, depth) = (mount.host_names(path), mount.folded.len());
        let protected = |names: &[String]| self.rules.protected(names, depth);
        let is_executable =
            || mount.is_executable(mode) || (cfg!(windows) && windows::is_executable(mount.relative(path)));
        let (id, rule, pattern) =
            match protected(&names).or_else(|| mount.other_names(&names).find_map(|other| protected(&other))) {
                Some(rule) => (rule.pattern(), rule.to_string(), rule.pattern().into()),
                None if is_executable() && !self.rules.is_unprotected(&names, depth) => (
                    "executable",
                    "the rule for executable files".into(),
                    format!("/{}", mount.relative(path).escape_debug()),
                ),
                None => return None,
            };
        let remedy = format!("use a --review mount, or add \"{pattern}\" to files.unprotect in a policy file");
        let objection = Objection::new(format!("protected:{id}"), format!("is protected by {rule}; {remedy}"));
        Some((rule, objection))
    }
}

impl Transaction {
    pub(super) fn require(&mut self, meter: &mut dyn Meter, command: Command, path: &str) -> Result<(), Failure> {
        let allowlist = self.boundary.commands;
        let (permission, name) = match command {
            Command::Read => (allowlist.read, "read_file"),
            Command::Write => (allowlist.write, "write_file"),
            Command::Delete => (allowlist.delete, "delete_file"),
        };
        if permission != Permission::Deny {
            self.note_command(command);
            return Ok(());
        }
        let text = policy::refusal(name, allowlist.marked[command as usize]);
        Err(self.record_refusal(meter, &format!("command:{name}"), path, text))
    }

    /// Lets the run create or replace what is at `place`, with a file of this `mode`.
    pub(super) fn permit_change(&mut self, meter: &mut dyn Meter, place: &Place, mode: u32) -> Result<(), Failure> {
        let boundary = std::sync::Arc::clone(&self.boundary);
        let Some(mount) = boundary.mounts.holding(&place.path) else { return Ok(()) };
        let (kind, present_mode) = match place.node {
            Node::Host(status) => (Some(status.kind), if status.kind == EntryKind::File { status.mode } else { 0 }),
            Node::Staged(id) => (None, self.overlay[id].mode.unwrap_or(0)),
            Node::Absent | Node::Folder { .. } => (None, 0),
        };
        let objection = if mount.mode == MountMode::Read {
            Some(Objection::new("read-only", "is on a read-only mount; mount the folder with --write or --review"))
        } else if kind == Some(EntryKind::Other) {
            Some(Objection::special())
        } else {
            boundary.guards.leads_through(&mount.host_names(&place.path)).then(Objection::reserved)
        };
        if let Some(objection) = objection {
            return Err(self.refuse(meter, &place.path, &objection));
        }
        let by_name =
            || place.spellings.iter().find_map(|spelling| Some((spelling, boundary.protection(spelling, 0)?)));
        let found = boundary.protection(&place.path, mode | present_mode).map(|found| (&place.path, found));
        match found.or_else(by_name) {
            Some((_, (rule, _)))
                if mount.mode == MountMode::Review || boundary.commands.protected != Permission::Deny =>
            {
                if !self.marks.contains_key(&place.path) {
                    remember(meter, &place.path)?;
                }
                self.marks.insert(place.path.clone(), rule);
            }
            Some((path, (_, objection))) => return Err(self.refuse(meter, path, &objection)),
            None => {}
        }
        place.spellings.iter().try_for_each(|spelling| self.note_path(meter, spelling, Some(0)))?;
        self.note_path(meter, &place.path, Some(mode | present_mode))
    }

    /// Lets the run take away what is at `place`. Only what was there before the run needs `delete_file`.
    pub(super) fn permit_removal(&mut self, meter: &mut dyn Meter, place: &Place) -> Result<(), Failure> {
        self.require(meter, if self.is_on_host(place) { Command::Delete } else { Command::Write }, &place.path)?;
        if self.boundary.mounts.places().any(|at| crate::files::is_within(at, &place.path)) {
            return Err(Failure::Errno(EBUSY));
        }
        self.permit_change(meter, place, 0)
    }

    pub(super) fn refuse(&mut self, meter: &mut dyn Meter, path: &str, objection: &Objection) -> Failure {
        self.record_refusal(meter, &objection.rule, path, format!("{} {}", quote(path), objection.predicate))
    }

    /// Refuses something that concerns no path, and that no policy allows.
    pub fn refuse_outright(&mut self, meter: &mut dyn Meter, rule: &str, reason: &str) -> Failure {
        self.record_refusal(meter, rule, "", reason.into())
    }

    pub(super) fn record_refusal(&mut self, meter: &mut dyn Meter, rule: &str, path: &str, text: String) -> Failure {
        let mut record = || {
            if let Some(audit) = &self.audit {
                let path: String = path.chars().take(super::walk::LONGEST_PATH).collect();
                let mut fields = json!({ "rule": rule, "reason": text });
                if !path.is_empty() {
                    fields["path"] = path.into();
                }
                audit.record("refusal", &fields).map_err(Failure::Fault)?;
            }
            self.refusals_made += 1;
            if self.refusals_made > FREE_REFUSALS {
                meter.charge(Charge::Operation)?;
            }
            if self.refusals.insert(text.clone()) { remember(meter, &text) } else { Ok(()) }
        };
        record().err().unwrap_or(Failure::Refused(text))
    }
}
