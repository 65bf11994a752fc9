//! One folder's share of a commit, from staging to tidying up.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::io;

use cap_std::fs::{Dir, OpenOptions};

use super::journal::{self, BRANCHES, DECIDED, Journal, OPEN, Placed, Step, staging_in};
use super::plan::Action;
use super::{Aborted, Part, STAGING, Source, Target, interruptible};
use crate::files::disk::{self, Root, Status};

/// With more steps than this, flushing the whole file system once beats flushing each file.
const MANY_STEPS: usize = 64;

pub(super) struct Staging<'a> {
    part: &'a Part<'a>,
    actions: Vec<Action<'a>>,
    id: &'a str,
    journal: Journal,
    /// The folders in which a staging folder was made.
    branches: BTreeSet<&'a str>,
}

impl<'a> Staging<'a> {
    pub fn new(part: &'a Part<'a>, actions: Vec<Action<'a>>, id: &'a str) -> Self {
        let journal = Journal { version: journal::VERSION, ..Journal::default() };
        Self { part, actions, id, journal, branches: BTreeSet::new() }
    }

    pub fn root(&self) -> &'a Root {
        self.part.root
    }

    pub fn steps(&self) -> usize {
        self.actions.len()
    }

    fn in_bulk(&self) -> bool {
        cfg!(target_os = "linux") && self.steps() > MANY_STEPS
    }

    pub fn stage(&mut self) -> Result<(), Aborted> {
        let part = self.part;
        self.open_branch("").map_err(|error| part.failure("", &error))?;
        let mut branch_of = BTreeMap::new();
        for number in 0..self.steps() {
            let path = self.actions[number].path;
            let branch = *branch_of.entry(disk::parent(path)).or_insert_with_key(|folder| branch(part.root, folder));
            let step = self.open_branch(branch).and_then(|()| self.stage_one(number, branch));
            self.journal.steps.push(step.map_err(|error| part.failure(path, &error))?);
        }
        #[cfg(target_os = "linux")]
        for branch in self.branches.iter().filter(|_| self.in_bulk()) {
            let staging = part.root.folder(&staging_in(branch)).and_then(|staging| staging.open("."));
            staging.and_then(|staging| Ok(rustix::fs::syncfs(staging)?)).map_err(|error| part.failure("", &error))?;
        }
        Ok(())
    }

    fn open_branch(&mut self, branch: &'a str) -> io::Result<()> {
        if !self.branches.insert(branch) {
            return Ok(());
        }
        if !branch.is_empty() {
            journal::write_record(&self.root().folder(STAGING)?, BRANCHES, &self.branches)?;
        }
        interruptible()?;
        disk::create_folder(&self.root().folder(branch)?, STAGING, 0o700)
    }

    fn stage_one(&self, number: usize, branch: &str) -> io::Result<Step> {
        let action = &self.actions[number];
        let staging = self.root().folder(&staging_in(branch))?;
        let name = format!("{number}.new");
        interruptible()?;
        match action.target {
            Target::Unchanged | Target::Absent => {}
            Target::Directory { mode } => {
                disk::create_folder(&staging, &name, mode.map_or(0o777, |mode| mode | 0o700))?
            }
            Target::File { source, mode } => {
                self.stage_file(&staging, &name, &**source, *mode, action.found.as_ref())?
            }
        }
        let staged = disk::unless_absent(staging.symlink_metadata(&name))?;
        let placed = staged.and_then(|metadata| Placed::of(&Status::of(&metadata)));
        Ok(Step { path: action.path.into(), branch: branch.into(), displaces: action.found.is_some(), placed })
    }

    fn stage_file(
        &self,
        staging: &Dir,
        name: &str,
        source: &dyn Source,
        mode: Option<u32>,
        replaced: Option<&Status>,
    ) -> io::Result<()> {
        if let Some((root, path)) = source.original()
            && root.path() == self.root().path()
            && root.at(path, |folder, original| disk::link(folder, original, staging, name)).is_ok()
        {
            return Ok(());
        }
        let mut file = create(staging, name)?;
        source.write_to(&mut file)?;
        if let Some(mode) = mode.or(replaced.map(|status| status.mode)) {
            disk::dress(&file, mode, replaced)?;
        }
        if self.in_bulk() { Ok(()) } else { file.sync_all() }
    }

    pub fn write_journal(&mut self, folders: &[OsString], index: usize) -> Result<(), Aborted> {
        let root = self.root();
        (self.journal.folders, self.journal.index) = (folders.to_vec(), index);
        let written = root.folder(STAGING).and_then(|staging| {
            self.journal.seal = Status::of(&staging.dir_metadata()?).identity.1;
            journal::write_record(&staging, &format!("{OPEN}{}", self.id), &self.journal)?;
            disk::sync_folder(root.dir())
        });
        written.map_err(|error| self.part.failure("", &error))
    }

    pub fn place(&self) -> Result<(), Aborted> {
        for (number, action) in self.actions.iter().enumerate() {
            match self.place_one(number) {
                Ok(true) => {}
                Ok(false) => return Err(self.part.conflict(action.path)),
                Err(error) => return Err(self.part.failure(action.path, &error)),
            }
        }
        let folders: BTreeSet<&str> = self.actions.iter().map(|action| disk::parent(action.path)).collect();
        for path in folders {
            let synced = self.root().folder(path).and_then(|folder| disk::sync_folder(&folder));
            disk::unless_absent(synced).map_err(|error| self.part.failure(path, &error))?;
        }
        Ok(())
    }

    /// False if someone who takes no lock has changed the path since it was checked.
    fn place_one(&self, number: usize) -> io::Result<bool> {
        let (action, step) = (&self.actions[number], &self.journal.steps[number]);
        let staging = self.root().folder(&staging_in(&step.branch))?;
        let (new, old) = (format!("{number}.new"), format!("{number}.old"));
        interruptible()?;
        match (self.root().inspect(action.path)?, &action.found) {
            (None, None) => {}
            (Some(now), Some(checked)) if now.continues(checked) => {}
            _ => return Ok(false),
        }
        self.root().at(action.path, |folder, name| {
            if step.placed.is_none() {
                disk::rename(folder, name, &staging, &old)?;
                let was_folder = action.found.is_some_and(|status| status.is_directory());
                return Ok(!was_folder || journal::is_empty(&staging.open_dir(&old)?)?);
            }
            if step.displaces {
                // The path is never empty, so the old file is kept under a second name rather than moved.
                disk::link(folder, name, &staging, &old).or_else(|_| self.copy(action.path, &staging, &old))?;
                interruptible()?;
            }
            disk::rename(&staging, &new, folder, name).map(|()| true)
        })
    }

    fn copy(&self, path: &str, staging: &Dir, name: &str) -> io::Result<()> {
        let (mut original, status) = self.root().open_file(path)?;
        let mut copy = create(staging, name)?;
        io::copy(&mut original, &mut copy)?;
        disk::dress(&copy, status.mode, Some(&status))?;
        copy.set_modified(original.metadata()?.modified()?)?;
        copy.sync_all()
    }

    pub fn decide(&self) -> Result<(), Aborted> {
        let decided = interruptible().and_then(|()| self.root().folder(STAGING)).and_then(|staging| {
            disk::rename(&staging, &format!("{OPEN}{}", self.id), &staging, &format!("{DECIDED}{}", self.id))?;
            // The decision stands once others can see it, whether or not it could be flushed.
            _ = disk::sync_folder(&staging);
            Ok(())
        });
        decided.map_err(|error| self.part.failure("", &error))
    }

    pub fn undo(&self) -> io::Result<()> {
        if self.branches.is_empty() {
            return Ok(());
        }
        journal::undo(self.root(), &self.journal.steps)?;
        self.tidy()
    }

    pub fn tidy(&self) -> io::Result<()> {
        journal::close(self.root(), self.id)?;
        journal::sweep(self.root(), self.branches.iter().copied())
    }
}

fn create(staging: &Dir, name: &str) -> io::Result<File> {
    Ok(staging.open_with(name, OpenOptions::new().write(true).create_new(true))?.into_std())
}

/// The topmost folder on the same file system as `folder`, since a rename cannot leave one.
fn branch<'a>(root: &Root, folder: &'a str) -> &'a str {
    let device = |path| root.inspect(path).ok().flatten().filter(Status::is_directory).map(|found| found.identity.0);
    let (mut branch, mut current) = ("", device(""));
    for end in folder.match_indices('/').map(|(end, _)| end).chain([folder.len()]) {
        let Some(found) = device(&folder[..end]) else { break };
        if current != Some(found) {
            (branch, current) = (&folder[..end], Some(found));
        }
    }
    branch
}
