//! What every run has, even an expression: a budget, streams, a clock, a record, and someone to ask.

use std::time::Duration;

use fuelbox_core::{Budget, Limit, Stop, waiting};
use fuelbox_engine::IMPORT_FUEL;

use super::console::Console;
use super::record::RunRecord;
use super::system::System;
use super::transcript::{self, Track, Transcript};
use crate::Approver;

pub(crate) struct RunContext {
    pub budget: Budget,
    pub console: Console,
    pub(super) system: System,
    pub(super) record: RunRecord,
    pub(super) approver: Option<Approver>,
    /// `None` if nothing could suspend the run.
    pub(super) transcript: Option<Box<Transcript>>,
}

impl RunContext {
    pub(super) async fn sleep(&mut self, asked: Duration) -> Result<(), Stop> {
        if self.repeat(|it| &mut it.sleeps, |_| ()).1 {
            return self.budget.work(IMPORT_FUEL);
        }
        let wait = asked.min(self.budget.time_left());
        waiting::sleep(wait).await?;
        self.budget.work(IMPORT_FUEL)?;
        self.system.slept(asked);
        if wait < asked { Err(Stop::Limit(Limit::Timeout)) } else { Ok(()) }
    }

    /// What the run was told before a pause, with `true`; or else what it is told `now`.
    pub(super) fn repeat<T: Copy>(
        &mut self,
        track: fn(&mut Transcript) -> &mut Track<T>,
        now: fn(&System) -> T,
    ) -> (T, bool) {
        if let Some(earlier) = self.transcript.as_deref_mut().and_then(|it| track(it).next_if(|_| true)) {
            self.system.stand_still();
            return (earlier, true);
        }
        let now = now(&self.system);
        self.transcript.iter_mut().for_each(|transcript| transcript.push(track, 0, || now));
        (now, false)
    }

    /// Whether it is a resumed run that is not yet where it was.
    pub(super) fn is_behind(&self) -> bool {
        self.transcript.as_ref().is_some_and(|transcript| transcript.is_behind())
    }

    /// Comes before a step that only a run which is where it was may take.
    pub(super) fn catch_up(&mut self) -> Result<(), Stop> {
        if self.is_behind() {
            return Err(transcript::departure());
        }
        self.transcript.iter_mut().for_each(|transcript| transcript.catch_up());
        Ok(())
    }
}
