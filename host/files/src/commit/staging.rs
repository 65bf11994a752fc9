//! One folder's share of a commit, from staging to tidying up.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::iter;

use super::edit::{Part, Target};
use super::error::Aborted;
use super::journal::{self, DECIDED, Journal, OPEN, TEMPORARIES};
use super::plan::Action;
use super::preparation::{Names, PatchStep, Preparation};
use super::{STAGING, in_staging, interruptible};
use crate::attributes::Attributes;
use crate::disk::{self, Root, Status};

/// With more actions than this, flushing the whole file system once beats flushing each file.
const MANY_ACTIONS: usize = 64;

pub(super) struct Staging<'a> {
    part: &'a Part<'a>,
    actions: Vec<Action<'a>>,
    id: &'a str,
    journal: Journal,
    /// For each rename, what it should find at its path.
    checked: Vec<Option<Status>>,
    /// For each patch, the attributes that it sets and whether its file may grow meanwhile.
    settings: Vec<(Attributes, bool)>,
    patches_begun: usize,
    /// `None` until something may have been written.
    temporaries: Option<Vec<String>>,
}

impl<'a> Staging<'a> {
    pub fn new(part: &'a Part<'a>, actions: Vec<Action<'a>>, id: &'a str) -> Self {
        let journal = Journal { version: journal::VERSION, ..Journal::default() };
        Self {
            part,
            actions,
            id,
            journal,
            checked: Vec::new(),
            settings: Vec::new(),
            patches_begun: 0,
            temporaries: None,
        }
    }

    pub fn root(&self) -> &'a Root {
        self.part.root
    }

    /// Whether it is one rename, which needs no journal.
    pub fn is_atomic(&self) -> bool {
        match (self.journal.renames.as_slice(), self.journal.patches.len()) {
            // Where no second name can be made, the old file is first moved away.
            ([only], 0) if only.displaces && only.placed.is_some() => only.keep_old(self.root()),
            (renames, patches) => renames.len() <= 1 && patches == 0,
        }
    }

    pub fn stage(&mut self) -> Result<(), Aborted> {
        let (part, root) = (self.part, self.root());
        let names = Names::of_all(root, &self.actions, self.id);
        self.begin(&names).map_err(|error| part.failure("", error))?;
        let in_bulk = cfg!(target_os = "linux") && self.actions.len() > MANY_ACTIONS;
        let (mut preparation, mut patches) = (Preparation::new(root, in_bulk), Vec::new());
        for (action, names) in self.actions.iter().zip(&names) {
            let steps = interruptible().and_then(|()| preparation.steps(action, names));
            let (rename, patch) = steps.map_err(|error| part.failure(action.path, error))?;
            self.checked.extend(rename.is_some().then_some(action.found));
            self.journal.renames.extend(rename);
            patches.extend(patch);
        }
        // A folder's mode may shut us out of it, and an append cannot be undone once another program follows it.
        patches.reverse();
        patches.sort_by_key(|step| step.patch.appends());
        for PatchStep { patch, sets, may_grow } in patches {
            self.journal.patches.push(patch);
            self.settings.push((sets, may_grow));
        }
        if in_bulk {
            return root.sync_file_systems(self.folders()).map_err(|error| part.failure("", error));
        }
        self.flush_drives()
    }

    /// Those that hold what changes.
    fn folders(&self) -> BTreeSet<&'a str> {
        self.actions.iter().map(|action| disk::parent(action.path)).collect()
    }

    fn flush_drives(&self) -> Result<(), Aborted> {
        // The staging folder comes first, since code cannot have closed it.
        let folders = iter::once(STAGING).chain(iter::once_with(|| self.folders()).flatten());
        self.root().flush_drives(folders).map_err(|error| self.part.failure("", error))
    }

    /// Notes every temporary name before any is used.
    fn begin(&mut self, names: &[Names]) -> io::Result<()> {
        let root = self.root();
        let all = self.actions.iter().zip(names).flat_map(|(action, names)| {
            let new = action.target.attributes().map(|_| &names.new);
            [new, action.found.map(|_| &names.old), names.probe.as_ref()]
        });
        let temporaries = self.temporaries.insert(all.flatten().cloned().collect());
        interruptible()?;
        root.create_folder(STAGING, 0o700)?;
        root.create_file(&in_staging(TEMPORARIES), 0o600)?.write_all(&serde_json::to_vec(temporaries)?)
    }

    pub fn write_journal(&mut self, folders: &[OsString], index: usize) -> Result<(), Aborted> {
        let root = self.root();
        (self.journal.folders, self.journal.index) = (folders.to_vec(), index);
        let written = root.folder(STAGING).and_then(|staging| {
            self.journal.staging_number = Status::of(&staging.dir_metadata()?).identity.1;
            self.journal.write(root, self.id)
        });
        written.map_err(|error| self.part.failure("", error))
    }

    pub fn rename(&self) -> Result<(), Aborted> {
        let root = self.root();
        for (rename, checked) in self.journal.renames.iter().zip(&self.checked) {
            self.check(&rename.path, rename.carry_out(root, checked.as_ref()))?;
        }
        let folders: BTreeSet<&str> = self.journal.renames.iter().map(|rename| disk::parent(&rename.path)).collect();
        for path in &folders {
            self.check(path, disk::unless_absent(root.send_folder_to_drive(path)).map(|_| true))?;
        }
        if folders.is_empty() { Ok(()) } else { self.flush_drives() }
    }

    pub fn patch(&mut self) -> Result<(), Aborted> {
        for (patch, (sets, may_grow)) in self.journal.patches.iter().zip(&self.settings) {
            let went_ahead = patch.carry_out(self.root(), sets, *may_grow);
            self.patches_begun += usize::from(!matches!(went_ahead, Ok(false)));
            self.check(&patch.path, went_ahead)?;
        }
        if self.journal.patches.is_empty() { Ok(()) } else { self.flush_drives() }
    }

    fn check(&self, path: &str, went_ahead: io::Result<bool>) -> Result<(), Aborted> {
        match went_ahead {
            Ok(true) => Ok(()),
            Ok(false) => Err(self.part.conflict(path)),
            Err(error) => Err(self.part.failure(path, error)),
        }
    }

    pub fn decide(&self) -> Result<(), Aborted> {
        let [open, decided] = [OPEN, DECIDED].map(|state| in_staging(&format!("{state}{}", self.id)));
        let renamed = interruptible().and_then(|()| self.root().rename(&open, &decided));
        renamed.map_err(|error| self.part.failure("", error))?;
        // The decision stands once others can see it, whether or not it could be flushed.
        _ = self.root().sync_folder(STAGING);
        Ok(())
    }

    /// Returns what messages call a file whose change had to stay.
    pub fn undo(&mut self) -> io::Result<Option<String>> {
        self.journal.patches.truncate(self.patches_begun);
        let left = self.journal.undo(self.root())?.first().map(|path| self.part.name(path));
        self.tidy().map(|()| left)
    }

    /// Tidies up after a commit that stands.
    pub fn finish(&self) -> io::Result<()> {
        self.tidy()?;
        // Removing the old entries has moved the times that code gave their folders.
        for action in &self.actions {
            if let &Target::Directory(Attributes { modified: Some(modified), .. }) = action.target {
                _ = disk::set_modified(self.root(), action.path, modified);
            }
        }
        Ok(())
    }

    fn tidy(&self) -> io::Result<()> {
        let Some(temporaries) = &self.temporaries else { return Ok(()) };
        journal::close(self.root(), self.id)?;
        journal::sweep(self.root(), temporaries.iter().map(String::as_str))
    }
}
