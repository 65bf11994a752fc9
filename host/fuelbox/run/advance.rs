//! What a run under a key did to its session.
//!
//! A retry may come to a copy of the session that was saved before the run. Its outcome is replayed there, so its
//! variables and files must be too.

use std::time::Duration;

use fuelbox_core::Stop;
use fuelbox_files::SavedScratch;
use serde::{Deserialize, Serialize};

use super::capabilities::Run;
use super::state::SessionState;
use crate::guest::{Journal, Step};
use crate::saved::{self, Kind};
use crate::services::Services;
use crate::{Error, Outcome};

/// The payload holds the bytes of `scratch`, then the run's journal.
#[derive(Serialize, Deserialize)]
struct Header {
    /// Those of the session before the run.
    version: String,
    change_set: Option<String>,
    /// The SHA-256 of the guest that can repeat the journal. `None` if the variables did not change.
    guest: Option<String>,
    has_journal: bool,
    scratch: SavedScratch,
    tickets: u64,
    uptime: Duration,
}

pub(super) struct Advance {
    header: Header,
    payload: Vec<u8>,
}

/// For a run that is about to commit, or that has been suspended and so changes nothing.
pub(super) fn capture(services: &Services, state: &SessionState, run: &Run, commits: bool) -> Result<Vec<u8>, Error> {
    let (capabilities, mut payload) = (run.capabilities.as_ref().filter(|_| commits), Vec::new());
    let scratch = capabilities.map(|it| it.files.save_scratch_changes(&mut payload)).transpose()?;
    let step = run.step.as_ref().filter(|_| commits);
    let journal = step.and_then(|step| step.journal.as_ref());
    payload.extend(journal.map_or(&[][..], Journal::as_bytes));
    let header = Header {
        version: state.interpreter.history.version.clone(),
        change_set: state.files.change_set().map(String::from),
        guest: step.map(|_| hex::encode(services.guest.digest)),
        has_journal: journal.is_some(),
        scratch: scratch.unwrap_or_default(),
        tickets: capabilities.map_or(0, |it| it.calls.state.tickets()),
        uptime: run.context.system.uptime(),
    };
    saved::pack(Kind::Advance, &header, &payload, u64::MAX)
}

impl Advance {
    /// A conflict, unless the session is as the run found its own.
    pub fn check(services: &Services, state: &SessionState, bytes: &[u8]) -> Result<Self, Stop> {
        let (header, payload): (Header, _) = saved::unpack(Kind::Advance, bytes, u64::MAX)?;
        let reason = if header.version != state.interpreter.history.version
            || header.change_set.as_deref() != state.files.change_set()
        {
            "in a session with other variables or files than this one has"
        } else if header.guest.as_ref().is_some_and(|guest| *guest != hex::encode(services.guest.digest)) {
            "in a copy of this session under another build of the interpreter"
        } else if header.guest.is_some() && !header.has_journal {
            "in a copy of this session, and it handled too much for its variables to be brought here"
        } else {
            return Ok(Self { header, payload });
        };
        Err(Stop::Conflict(format!(
            "this run has been done already, {reason}; it is not done again, so go on with that session"
        )))
    }

    /// `outcome` is the recorded success.
    pub fn apply(self, services: &Services, state: &mut SessionState, outcome: &Outcome) -> Result<(), Error> {
        let mut payload = self.payload.as_slice();
        state.files.load_scratch(&services.files, &self.header.scratch, &mut payload)?;
        state.files.set_change_set(outcome.changes.change_set.clone());
        if self.header.has_journal {
            let journal = Some(Journal::from_bytes(payload));
            state.interpreter.history.push(Step { journal, snapshot: None, fuel: outcome.usage.fuel });
            state.interpreter.live = None;
        }
        state.calls.skip_tickets(self.header.tickets);
        state.uptime = state.uptime.max(self.header.uptime);
        state.spent.add(outcome.usage);
        Ok(())
    }
}
