//! The header of a saved session, and how its payload is divided.

use std::collections::BTreeMap;
use std::time::Duration;

use fuelbox_core::{Error, Usage};
use fuelbox_files::{Files, Observations, SavedChanges, SavedScratch, SessionFiles};
use serde::{Deserialize, Serialize};

use super::PageChanges;
use super::container::damaged;

/// The payload holds the bytes of `scratch`, then those of `interpreter`, then those of `changes`.
#[derive(Serialize, Deserialize)]
pub struct SavedSession {
    pub identity: Identity,
    pub spent: Usage,
    pub time_spent: Duration,
    pub uptime: Duration,
    pub runs: u64,
    pub tickets: u64,
    pub seen: Observations,
    pub scratch: SavedScratch,
    /// `None` if no code has run.
    pub interpreter: Option<SavedInterpreter>,
    pub changes: Option<SavedChanges>,
}

/// What tells a session from its forks, and from its own earlier copies.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Identity {
    /// Part of the scope of its keys. Only a fork has one.
    pub lineage: Option<String>,
    /// Which of the streams that follow from a pinned seed it has.
    pub entropy_stream: u64,
    pub forks: u64,
    /// The runs under a key that have succeeded in it, each with the time, in seconds since the Unix epoch.
    pub applied: BTreeMap<String, u64>,
    /// The suspended run that it waits for, as long as it has done nothing else.
    pub paused: Option<String>,
}

/// The variables in two forms. Its bytes are the number of each page, the pages, and the portable form.
#[derive(Serialize, Deserialize)]
pub struct SavedInterpreter {
    /// The SHA-256 of the guest that the pages fit.
    pub guest: String,
    /// A digest of the runs that made it.
    pub version: String,
    /// For the portable form.
    pub working_directory: Option<String>,
    pub state_size: u64,
    pub page_count: usize,
    pub pages_size: usize,
    pub portable_size: usize,
}

/// A payload, divided up.
pub struct SessionParts<'a> {
    /// With `/tmp` alone.
    pub files: SessionFiles,
    /// They have yet to be checked.
    pub pages: PageChanges,
    pub portable: &'a [u8],
    pub changes: &'a [u8],
}

impl SavedSession {
    pub fn divide<'a>(&self, files: &Files, mut payload: &'a [u8]) -> Result<SessionParts<'a>, Error> {
        let mut session = SessionFiles::default();
        session.load_scratch(files, &self.scratch, &mut payload)?;
        let (length, sizes) = self.interpreter.as_ref().map_or((0, [0; 3]), |saved| {
            (saved.state_size, [saved.page_count.saturating_mul(4), saved.pages_size, saved.portable_size])
        });
        let [Some(numbers), Some(pages), Some(portable)] = sizes.map(|size| payload.split_off(..size)) else {
            return Err(damaged());
        };
        let numbers = numbers.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let pages = PageChanges { length, numbers, bytes: pages.into() };
        Ok(SessionParts { files: session, pages, portable, changes: payload })
    }
}
