//! What keys need of their database.

use std::collections::BTreeSet;
use std::time::Duration;

use fuelbox_core::Error;

use super::earlier::{Earlier, Match, Source};
use crate::Effect;

/// How long a suspended run can be resumed.
pub(crate) const SUSPENSION_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// What a run's clock and entropy follow from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Origin {
    /// Nanoseconds since the Unix epoch.
    pub start: i64,
    pub seed: [u8; 32],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    Started,
    /// The outcome is stored, and a receipt says whether its commit was decided.
    Committing,
    Done,
}

pub(super) struct Row {
    pub request: String,
    pub progress: Progress,
    pub origin: Origin,
    pub recording: Vec<u8>,
}

/// An effect that is about to start.
pub(super) struct NewCall<'a> {
    pub effect: &'a Effect,
    pub identity: &'a str,
    /// What the attempt has been shown since its last effect.
    pub sources: Vec<Source>,
    /// The idempotency keys of the failed effects that it replaces.
    pub superseded: BTreeSet<String>,
}

/// `id` is a key's digest, and `call` an effect's idempotency key. Each change but `stage_read` is durable at once.
pub(super) trait Store: Send {
    /// `None` if the key is unknown or has expired.
    fn get(&self, id: &str) -> Result<Option<Row>, Error>;

    fn begin(&self, id: &str, request: &str, origin: Origin) -> Result<(), Error>;

    fn record(&self, id: &str, progress: Progress, recording: &[u8]) -> Result<(), Error>;

    fn confirm(&self, id: &str) -> Result<(), Error>;

    /// Keeps the key for as long as a suspended run can be resumed. Nothing shortens that again.
    fn prolong(&self, id: &str) -> Result<(), Error>;

    /// A few at a time, so that no one run pays for a backlog.
    fn expired(&self) -> Result<Vec<String>, Error>;

    fn forget(&self, ids: &[String]) -> Result<(), Error>;

    fn earlier_calls(&self, id: &str) -> Result<Earlier, Error>;

    fn forget_calls(&self, id: &str) -> Result<(), Error>;

    /// The encoded result of an earlier call, or why that could not be delivered.
    fn recorded_result(&self, id: &str, found: &Match) -> Result<Result<Vec<u8>, String>, Error>;

    /// The result of a call without effects is kept only once an effect starts after it. Until then nothing depends
    /// on it, and a retry that polls for something has to see it change.
    fn stage_read(&self, identity: &str, result: &[u8]) -> Result<(), Error>;

    fn begin_call(&self, id: &str, call: &NewCall<'_>) -> Result<(), Error>;

    fn complete_call(&self, id: &str, call: &str, result: Result<&[u8], &str>) -> Result<(), Error>;

    fn fail_call(&self, id: &str, call: &str) -> Result<(), Error>;
}
