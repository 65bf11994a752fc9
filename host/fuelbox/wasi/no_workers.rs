//! Without the feature `isolation`, WASI programs are compiled and run in this process.

use fuelbox_core::Stop;
use fuelbox_engine::LoadOptions;
use fuelbox_engine::wasi::{Exit, Host, Invocation, Program, Rejection, TimeLeft};

use crate::{Error, Isolation, Limits, WasiLimits};

pub(super) enum ProgramWorkers {}

pub(super) fn open(_: &Isolation, _: &Limits) -> Result<Option<ProgramWorkers>, Error> {
    Ok(None)
}

impl ProgramWorkers {
    pub async fn compile(&self, _: &[u8], _: bool, _: &WasiLimits) -> Result<Result<Vec<u8>, Rejection>, Error> {
        match *self {}
    }

    pub async fn run(
        &self,
        _: (&Program, [u8; 32]),
        _: &LoadOptions,
        _: Invocation,
        _: &mut dyn Host,
        _: u64,
        _: TimeLeft<'_>,
    ) -> Result<Exit, Stop> {
        match *self {}
    }
}
