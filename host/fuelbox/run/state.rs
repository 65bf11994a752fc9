//! What lasts from one run to the next.

use std::time::Duration;

use fuelbox_core::{Scope, Usage};
use fuelbox_files::{Files, SessionFiles};
use fuelbox_tools::CallCounts;

use super::capabilities::Run;
use crate::guest::{History, Instance};
use crate::keys::ScopedKey;
use crate::saved::{self, Identity};
use crate::{Error, Key};

/// All that a session or a stream of commands keeps. A run on its own starts from the default.
#[derive(Default)]
pub(crate) struct SessionState {
    pub scope: Scope,
    pub interpreter: Interpreter,
    /// Its `/tmp`, its pending change set, and the versions of the files that it has seen.
    pub files: SessionFiles,
    pub spent: Usage,
    pub calls: CallCounts,
    /// The monotonic clock.
    pub uptime: Duration,
    pub runs: u64,
    pub identity: Identity,
}

impl SessionState {
    pub fn new(scope: Scope) -> Self {
        Self { scope, ..Self::default() }
    }

    /// `request` is everything that the run is given, apart from its limits.
    pub fn scoped_key(&self, key: &Key, files: &Files, mut request: Vec<&[u8]>) -> Result<ScopedKey, Error> {
        // The record of a run on its own could not bring a session up to date.
        if self.scope == Scope::Session {
            saved::check_feature()?;
            request.insert(0, b"session");
        }
        ScopedKey::new(key, files, self.identity.lineage.as_deref(), &request)
    }
}

/// A session's variables. A run takes the instance, and adds to the history only if it gives that back. So a limit, a
/// cancellation, a pause and a dropped future all undo the run by doing nothing.
#[derive(Default)]
pub(crate) struct Interpreter {
    pub history: History,
    /// An instance that has lived through all of the history.
    pub live: Option<Box<Instance<Run>>>,
}
