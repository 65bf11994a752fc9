//! The processes in which WASI programs are compiled, and perhaps run.

pub(super) use fuelbox_worker::ProgramWorkers;

use crate::{Error, Isolation, Limits};

/// `None` if no executable is known.
pub(super) fn open(isolation: &Isolation, limits: &Limits) -> Result<Option<ProgramWorkers>, Error> {
    isolation.worker.as_ref().map(|_| ProgramWorkers::new(isolation, limits)).transpose()
}
