//! The files of `--session` and `--suspend`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use fuelbox::saved_file::SavedFile;
use fuelbox::summary::first_few;
use fuelbox::{Approver, Decision, Outcome, Sandbox, Session, escape_text};

use crate::options::Options;
use crate::terminal;

#[derive(Args)]
pub struct SessionFlag {
    /// Keep the variables, /tmp, change set and budget in this file: it is loaded if it exists, and then saved
    #[arg(long, value_name = "FILE")]
    session: Option<PathBuf>,
}

#[derive(Args)]
pub struct SuspendFlag {
    /// In place of asking for approval, write the run to this file for `fuelbox resume`, and exit with 7
    #[arg(long, value_name = "FILE")]
    suspend: Option<PathBuf>,
}

/// A session, and the file that it is kept in.
pub struct KeptSession {
    pub session: Session,
    file: SavedFile,
    /// What the user has been told that another build would not get.
    unportable: Vec<String>,
}

impl SessionFlag {
    pub fn open(&self, sandbox: &Sandbox) -> Result<Option<KeptSession>> {
        let Some(path) = &self.session else { return Ok(None) };
        let file = SavedFile::open(path)?;
        Ok(Some(KeptSession { session: pollster::block_on(file.load(sandbox))?, file, unportable: Vec::new() }))
    }
}

impl KeptSession {
    pub fn save(&mut self) -> Result<()> {
        let dump = self.session.dump()?;
        self.file.write(&dump)?;
        if dump.unportable != self.unportable && !dump.unportable.is_empty() {
            let names = escape_text(&first_few(&dump.unportable));
            terminal::error_line(&format!("fuelbox: saved, but another release of fuelbox would not get: {names}"));
        }
        self.unportable = dump.unportable;
        Ok(())
    }
}

/// Where a run goes if it is suspended.
pub struct SuspensionFile(Option<SavedFile>);

impl SuspendFlag {
    /// The sandbox of `options`. With this flag, its approver always answers "pending".
    pub fn open(&self, options: &Options, session: Option<&SessionFlag>) -> Result<(Sandbox, SuspensionFile)> {
        let Some(path) = &self.suspend else { return Ok((options.sandbox()?, SuspensionFile(None))) };
        ensure!(session.is_none_or(|flag| flag.session != self.suspend), "--session and --suspend need a file each");
        let sandbox = options.builder()?.pooled(false).approver(Approver::deciding(|_| Decision::Pending)).build()?;
        Ok((sandbox, SuspensionFile(Some(SavedFile::open(path)?))))
    }

    pub fn path(&self) -> Option<&PathBuf> {
        self.suspend.as_ref()
    }
}

impl SuspensionFile {
    pub fn keep(&self, outcome: &Outcome) -> Result<()> {
        let Some(bytes) = &outcome.suspended else { return Ok(()) };
        let file =
            self.0.as_ref().context("the run has been suspended again; repeat this command with --suspend FILE")?;
        Ok(file.write(bytes)?)
    }
}
