//! Recording the calls that have ended, and handing their answers to code.

use std::time::{Duration, Instant};

use fuelbox_core::{Stop, waiting};
use fuelbox_tools::{Answer, FinishedCall};

use super::Caller;
use crate::{Channel, EffectStatus};

impl Caller<'_> {
    /// As [`next_answer`](Self::next_answer). Rather than wait for a tool that will answer later, the run is suspended.
    pub(super) async fn await_answer(&mut self, timeout: Option<Duration>) -> Result<Option<Answer>, Stop> {
        let state = &self.calls.state;
        if !state.has_answer() && state.first_postponed().is_none() && (timeout.is_some() || state.has_pending()) {
            self.record_next_result(timeout.map(waiting::after)).await?;
        }
        let answer = self.scheduler().take_answer()?;
        if answer.is_none() && self.calls.state.first_postponed().is_some() {
            return Err(Stop::Suspended);
        }
        if answer.is_none() {
            if timeout.is_none() {
                // Code can only be waiting for a deferred call, so it will not match the earlier ones first.
                self.check_none_deferred()?;
            }
            self.context.system.slept(timeout.unwrap_or_default());
        }
        Ok(answer)
    }

    /// Waits until a call has ended and its answer is kept, or until the time given.
    pub(super) async fn record_next_result(&mut self, until: Option<Instant>) -> Result<(), Stop> {
        let finished = self.scheduler().next_finished(until).await?;
        finished.map_or(Ok(()), |call| self.record_result(call))
    }

    /// Waits, within the deadline, for the calls with effects that code left behind, so that a retry knows of them.
    pub async fn await_effects(&mut self) -> Result<(), Stop> {
        self.calls.state.cancel_read_only();
        while self.calls.state.has_pending() {
            self.scheduler().discard_answers();
            match self.record_next_result(None).await {
                // The run has ended already, so only time matters.
                Err(Stop::Limit(_) | Stop::CallLimit { .. }) => self.context.budget.watch().check()?,
                recorded => recorded?,
            }
        }
        Ok(())
    }

    /// Waits, within the deadline, for every call under way, and keeps the answers for the run's resumption.
    pub async fn await_all(&mut self) -> Result<(), Stop> {
        while self.calls.state.has_pending() {
            self.record_next_result(None).await?;
        }
        Ok(())
    }

    /// Records the calls that have ended, and gives up the others.
    pub fn abandon_pending(&mut self) -> Result<(), Stop> {
        while let Some(call) = self.scheduler().take_finished() {
            if let Err(fault @ Stop::Fault(_)) = self.record_result(call) {
                return Err(fault);
            }
        }
        self.scheduler().abandon_pending()
    }

    /// Says on standard error which tools had a call time out.
    pub fn note_timeouts(&mut self) -> Result<(), Stop> {
        let notes = self.scheduler().take_timeout_notes();
        notes
            .iter()
            .try_for_each(|note| self.context.console.write(&mut self.context.budget, Channel::Stderr, note.as_bytes()))
    }

    fn record_result(&mut self, call: FinishedCall) -> Result<(), Stop> {
        let effect = call.effect.map(|index| &mut self.calls.effects[index]);
        let key = effect.map(|effect| {
            effect.status = call.status;
            &effect.idempotency_key
        });
        if let Some(claim) = self.context.record.claim.as_ref() {
            // An effect's result is recorded whatever its size, for a retry under a higher limit.
            let recorded = match (key, call.status, &call.result) {
                (Some(key), EffectStatus::Completed, Ok((_, bytes))) => claim.complete_call(key, Ok(bytes)),
                (Some(key), EffectStatus::Completed, Err(error)) => claim.complete_call(key, Err(&error.to_string())),
                (Some(key), EffectStatus::Failed, _) => claim.fail_call(key),
                (None, _, Ok((_, bytes))) if bytes.len() as u64 <= call.limits.result_size => {
                    claim.stage_read(&call.identity, bytes)
                }
                _ => Ok(()),
            };
            recorded?;
        }
        self.scheduler().deliver(call)
    }
}
