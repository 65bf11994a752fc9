//! Starting and awaiting calls through the run's transcript.

use std::time::Duration;

use fuelbox_core::Stop;
use fuelbox_tools::{Answer, ReportedError};

use super::Caller;
use crate::Usage;
use crate::run::transcript::{self, CallEvent, CallStep};

impl Caller<'_> {
    /// Returns a ticket once the call is under way, or at once if it was made before a pause. A program has ended by
    /// then, and runs even in that case, since its changes have to be staged again.
    pub async fn start(&mut self, name: &str, arguments: &[u8]) -> Result<Result<u64, ReportedError>, Stop> {
        let ticket = self.start_or_repeat(name, arguments).await?;
        if let (Ok(ticket), true) = (&ticket, self.toolbox.is_inline(name)) {
            Box::pin(self.run_program(*ticket, name, arguments)).await?;
        }
        Ok(ticket)
    }

    async fn start_or_repeat(&mut self, name: &str, arguments: &[u8]) -> Result<Result<u64, ReportedError>, Stop> {
        let digest = self.context.transcript.as_ref().map(|_| transcript::digest_of_call(name, arguments));
        let is_same =
            |event: &CallEvent| matches!(event, CallEvent::Start { digest: it, .. } if Some(it) == digest.as_ref());
        if let Some(CallEvent::Start { ticket, .. }) = self.repeat(is_same)? {
            ticket.iter().try_for_each(|_| self.readmit(name, arguments))?;
            return Ok(ticket);
        }
        let before = self.context.budget.mark();
        let ticket = self.start_anew(name, arguments).await?;
        self.transcribe(before, 64, || CallEvent::Start { digest: digest.unwrap_or_default(), ticket: ticket.clone() });
        Ok(ticket)
    }

    /// The next call to end. `None` once `timeout` has passed, or if there is none and no call is under way.
    pub async fn next_answer(&mut self, timeout: Option<Duration>) -> Result<Option<Answer>, Stop> {
        if let Some(answer) = self.take_program_answer() {
            return Ok(Some(answer));
        }
        if let Some(CallEvent::Wait(answer)) = self.repeat(|event| matches!(event, CallEvent::Wait(_)))? {
            return Ok(answer.map(Answer::from));
        }
        self.context.catch_up()?;
        let before = self.context.budget.mark();
        let answer = self.await_answer(timeout).await?;
        let size = answer.iter().flat_map(|(_, result)| result).map(Vec::len).sum();
        self.transcribe(before, size, || CallEvent::Wait(answer.clone().map(Into::into)));
        Ok(answer)
    }

    /// The next event from before the pause, charged as it was then. It must be one that `fits`.
    fn repeat(&mut self, fits: impl FnOnce(&CallEvent) -> bool) -> Result<Option<CallEvent>, Stop> {
        let Some(transcript) = self.context.transcript.as_mut().filter(|it| it.calls.has_more()) else {
            return Ok(None);
        };
        let step = transcript.calls.next_if(|step| fits(&step.event)).ok_or_else(transcript::departure)?;
        (0..step.operations).try_for_each(|_| self.context.budget.operation())?;
        self.context.budget.work(step.fuel)?;
        self.context.system.stand_still();
        Ok(Some(step.event))
    }

    fn transcribe(&mut self, before: Usage, size: usize, event: impl FnOnce() -> CallEvent) {
        let now = self.context.budget.mark();
        let step = || CallStep {
            event: event(),
            fuel: now.fuel - before.fuel,
            operations: now.operations - before.operations,
        };
        if let Some(transcript) = &mut self.context.transcript {
            transcript.push(|it| &mut it.calls, size, step);
        }
    }
}
