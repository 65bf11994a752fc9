//! Finds what a path names, one component at a time. Links are followed here, never by the system.

use std::borrow::Cow;
use std::path::{Component, Path};
use std::sync::Arc;
use std::{io, mem};

use fuelbox_core::policy::MountMode;

use super::descent::Descent;
use super::parts::Transaction;
use crate::changes::Side;
use crate::commit;
use crate::cost::{CALL_FUEL, charge_for};
use crate::disk::{self, EntryKind, MAX_PATH_LENGTH, Status};
use crate::errno::{EINVAL, ELOOP, ENAMETOOLONG, ENOENT, ENOTDIR};
use crate::failure::Failure;
use crate::mounts::{Mounted, Zone};
use crate::overlay::{Node, Resolved, Staged};
use fuelbox_core::budget::{Charge, Meter};

const MAX_LINKS: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Walk {
    Follow,
    /// A link at the end is the result.
    NoFollow,
    /// As `Follow`, taking whatever does not exist as written.
    Lenient,
}

struct Name<'a> {
    text: Cow<'a, str>,
    from_link: bool,
}

impl Transaction {
    /// Everything but the last component must exist.
    pub(super) fn walk(&mut self, meter: &mut dyn Meter, path: &str, walk: Walk) -> Result<Resolved, Failure> {
        self.prepare()?;
        // One spelling for each name, even if the caller's text spells out bytes that make a character together.
        let path = &disk::bytes_to_text(&disk::text_to_bytes(path));
        if path.is_empty() || disk::byte_length(path) > MAX_PATH_LENGTH || path.contains('\0') {
            let number = if disk::byte_length(path) > MAX_PATH_LENGTH { ENAMETOOLONG } else { EINVAL };
            return Err(Failure::Errno(if path.is_empty() { ENOENT } else { number }));
        }
        let mounts = Arc::clone(&self.mounts);
        let start = if path.starts_with('/') { "" } else { mounts.working_directory() };
        let names = disk::components(start).chain(disk::components(path));
        // The next name is last.
        let mut pending: Vec<Name> = names.rev().map(|text| Name { text: text.into(), from_link: false }).collect();
        let mut target = Resolved { path: "/".into(), node: Node::Virtual, spellings: Vec::new() };
        let mut links = 0;
        let mut spelling = self.look_ahead(meter, &target.path, &pending, walk)?;
        let known = mem::take(&mut self.known_folders);
        let resumed = spelling.as_deref().and_then(|path| Some(Descent::towards(mounts.holding(path)?, path, known)));
        let mut descent = resumed.unwrap_or_default();
        if !mounts.has_scratch() {
            target.node = self.find(meter, "/", |mount| descent.inspect(mount, "/"))?;
        }
        while let Some(name) = pending.pop() {
            if !target.node.is_directory() && walk != Walk::Lenient {
                self.conflicts.note_missing(&target.path);
                return Err(Failure::Errno(if target.node.kind().is_none() { ENOENT } else { ENOTDIR }));
            }
            if name.text == ".." {
                if name.from_link && mounts.iter().any(|mount| mount.at == target.path) {
                    return Err(self.access.refuse_escaping_link(meter, path));
                }
                target.path.truncate(disk::parent(&target.path).len().max(1));
                spelling = self.look_ahead(meter, &target.path, &pending, walk)?;
            } else {
                disk::push(&mut target.path, &name.text);
            }
            // After a step up, the folders have to be opened again from the top.
            meter.charge(if name.text == ".." { cost_from_top(&target.path) } else { Charge::Work(2 * CALL_FUEL) })?;
            let inspect = if pending.is_empty() { Descent::inspect } else { Descent::pass };
            target.node = self.find(meter, &target.path, |mount| inspect(&mut descent, mount, &target.path))?;
            if let (Some(EntryKind::Link), Some(mount)) = (target.node.kind(), mounts.holding(&target.path))
                && (walk != Walk::NoFollow || !pending.is_empty())
            {
                links += 1;
                if links > MAX_LINKS {
                    return Err(Failure::Errno(ELOOP));
                }
                let link = mount.root.read_link(mount.relative(&target.path))?;
                let Some((from_top, names)) = link_names(mount, &link) else {
                    return Err(self.access.refuse_escaping_link(meter, path));
                };
                pending.extend(names.into_iter().rev().map(|text| Name { text: text.into(), from_link: true }));
                target.path.truncate(if from_top { mount.at.len() } else { disk::parent(&target.path).len() });
                target.node = self.look_up(meter, &target.path)?;
                target.spellings.extend(spelling);
                spelling = self.look_ahead(meter, &target.path, &pending, walk)?;
            }
        }
        self.known_folders = descent.finish();
        if names_folder(path) && walk != Walk::Lenient && target.node.kind().is_some() && !target.node.is_directory() {
            return Err(Failure::Errno(ENOTDIR));
        }
        Ok(target)
    }

    /// Checks the names up to the next `..` before any is looked up, so that a refusal reveals nothing.
    /// Returns their path if they are all that is left.
    fn look_ahead(
        &mut self,
        meter: &mut dyn Meter,
        reached: &str,
        pending: &[Name],
        walk: Walk,
    ) -> Result<Option<String>, Failure> {
        let ahead = pending.iter().rev().take_while(|name| name.text != "..");
        let mut path = reached.to_owned();
        ahead.clone().for_each(|name| disk::push(&mut path, &name.text));
        self.access.check_lookup(meter, &path, walk == Walk::Lenient)?;
        Ok((ahead.count() == pending.len()).then_some(path))
    }

    /// What is at a path that has been checked and has no link on the way.
    pub(super) fn look_up(&mut self, meter: &mut dyn Meter, path: &str) -> Result<Node, Failure> {
        meter.charge(cost_from_top(path))?;
        self.find(meter, path, |mount| mount.root.inspect(mount.relative(path)))
    }

    /// As [`Self::look_up`], with `inspect` to ask the host.
    fn find(
        &mut self,
        meter: &mut dyn Meter,
        path: &str,
        inspect: impl FnOnce(&Mounted) -> io::Result<Option<Status>>,
    ) -> Result<Node, Failure> {
        let mount = match (self.overlay.entries.get(path), self.mounts.zone(path)) {
            (Some(&Staged::File(id)), _) => return Ok(Node::StagedFile(id)),
            (Some(&Staged::Directory(id)), _) => return Ok(Node::StagedFolder(id)),
            (Some(Staged::Removed), _) | (None, Zone::Scratch | Zone::Outside) => return Ok(Node::Absent),
            (None, Zone::Virtual) => return Ok(Node::Virtual),
            (None, Zone::Mount(index)) => &self.mounts[index],
        };
        let found = inspect(mount)?;
        found.map_or(Ok(()), |status| self.access.check_identity(meter, path, &status))?;
        // A sandbox that mounted this very folder may have died in a commit.
        if let Some(folder) = found.filter(|status| status.is_directory() && path != mount.at)
            && self.recovered.insert(folder.identity)
        {
            meter.charge(Charge::Memory(32))?;
            commit::recover_within(&mount.root, mount.relative(path)).map_err(Failure::fault)?;
        }
        if mount.mode != MountMode::Read && !self.conflicts.has_looked_up(path) {
            charge_for(meter, path)?;
            found.map_or(Ok(()), |status| self.access.check_spelling(meter, path, &status))?;
            self.conflicts.note_lookup(mount, path, found);
        }
        Ok(found.map_or(Node::Absent, Node::Host))
    }

    /// Whether the host has something at `target`, beneath whatever the run has put there.
    pub(super) fn is_on_host(&self, target: &Resolved) -> bool {
        match (target.node, self.review.record_at(&target.path)) {
            (Node::Host(_), _) => true,
            (Node::StagedFile(id), _) if self.overlay.is_only_open(id) => true,
            (_, Some(record)) => record.before != Side::Absent,
            (_, None) => self.conflicts.found_at(&target.path).is_some(),
        }
    }
}

fn cost_from_top(path: &str) -> Charge {
    Charge::Work(CALL_FUEL * disk::components(path).count() as u64)
}

/// Whether a path ends in a way that only a folder's can.
pub(super) fn names_folder(path: &str) -> bool {
    path.ends_with('/') || path.ends_with("/.")
}

/// The names in a link's target, and whether they start at the top of the mount. `None` if it points elsewhere.
pub(super) fn link_names(mount: &Mounted, target: &Path) -> Option<(bool, Vec<String>)> {
    let from_top = target.has_root();
    let inside = if from_top {
        // The folders above the mount may be spelled with links of their own, as `/tmp` is on macOS.
        let top = mount.root.status().ok()?.identity;
        let is_top = |above: &&Path| *above == mount.root.path() || disk::identity_of(above) == Some(top);
        target.strip_prefix(target.ancestors().filter(is_top).last()?).ok()?
    } else {
        target
    };
    let names =
        inside.components().filter(|component| *component != Component::CurDir).map(|component| match component {
            Component::Normal(_) | Component::ParentDir => Some(disk::name_to_text(component.as_os_str())),
            _ => None,
        });
    Some((from_top, names.collect::<Option<_>>()?))
}

pub(super) fn ends_in_dots(path: &str) -> bool {
    matches!(path.trim_end_matches('/').rsplit('/').next(), Some("." | ".."))
}

pub(super) fn expect_directory(target: &Resolved) -> Result<(), Failure> {
    match target.node.kind() {
        Some(EntryKind::Directory) => Ok(()),
        Some(_) => Err(Failure::Errno(ENOTDIR)),
        None => Err(Failure::Errno(ENOENT)),
    }
}
