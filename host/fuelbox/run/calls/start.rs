//! Starting a call, or answering it from an earlier attempt under the run's key.

use fuelbox_core::Stop;
use fuelbox_core::value::JsonForm;
use fuelbox_files::disk;
use fuelbox_tools::{AcceptedCall, Admitted, CallError, ReportedError};
use serde_json::json;

use super::Caller;
use crate::{Effect, EffectStatus, Question, Value};

/// A failure that code can catch, or one that ends the run.
enum StartError {
    Call(CallError),
    Stop(Stop),
}

impl From<CallError> for StartError {
    fn from(error: CallError) -> Self {
        Self::Call(error)
    }
}

impl From<Stop> for StartError {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl Caller<'_> {
    /// Returns a ticket once the call is under way.
    pub(super) async fn start_anew(
        &mut self,
        name: &str,
        arguments: &[u8],
    ) -> Result<Result<u64, ReportedError>, Stop> {
        fuelbox_tools::charge_call(&mut self.context.budget)?;
        match self.try_start(name, arguments).await {
            Ok(ticket) => Ok(Ok(ticket)),
            Err(StartError::Call(error)) => self.scheduler().report(name, error).map(Err),
            Err(StartError::Stop(stop)) => Err(stop),
        }
    }

    async fn try_start(&mut self, name: &str, encoded: &[u8]) -> Result<u64, StartError> {
        let toolbox = self.toolbox;
        toolbox.readmit(name, None)?;
        let (mut arguments, size) = self.scheduler().decode_arguments(name, encoded)??;
        let call = toolbox.admit(name, &mut arguments)?;
        self.scheduler().check_count(&call)?;

        let identity = disk::digest(format!("{name} {}", call.canonical).as_bytes());
        let (occurrence, key) = self.next_key(&identity);
        let earlier = self.context.record.claim.as_ref().map(|claim| &claim.earlier);
        let found = earlier.and_then(|earlier| earlier.find(&identity, &key));
        let is_deferred = call.has_effects() && earlier.is_some_and(|earlier| !earlier.allows(&key));
        match &found {
            Some(_) => self.ask(name, &arguments, true).await??,
            None if is_deferred => self.calls.has_deferred = true,
            None => self.wait_until_allowed(&call, &arguments).await?,
        }

        let kept = if call.has_effects() || self.context.record.claim.as_ref().is_some() { size } else { 0 };
        let ticket = self.scheduler().issue_ticket(&call, kept)?;
        if found.is_none() {
            self.calls.occurrences.insert(identity.clone(), occurrence + 1);
        }
        let accepted = AcceptedCall { ticket, arguments, identity, key };
        match found {
            Some(found) => {
                self.reuse(&call, accepted, &found)?;
                Box::pin(self.start_deferred()).await?;
            }
            None if is_deferred => self.calls.deferred.push_back((name.into(), accepted)),
            None => self.start_accepted(call, accepted)?,
        }
        Ok(ticket)
    }

    /// Asks the approver, if the policy says so.
    pub async fn ask(&mut self, name: &str, arguments: &Value, replayed: bool) -> Result<Result<(), CallError>, Stop> {
        // The answer that a run was resumed with holds even if the policy no longer asks for it.
        if !self.toolbox.needs_approval(name) && !self.context.is_behind() {
            return Ok(Ok(()));
        }
        let canonical = arguments.to_json_tree(JsonForm::Canonical).unwrap_or_default();
        let logged = json!({ "arguments": self.toolbox.secrets().excerpt(canonical) });
        let question = Question { name: name.into(), arguments: arguments.clone(), protected: None, replayed };
        Ok(self.context.ask(question, logged).await?.map_err(CallError::from))
    }

    /// The next occurrence of a call that no recorded one has stood in for, and its idempotency key.
    fn next_key(&mut self, identity: &str) -> (u64, String) {
        let mut occurrence = self.calls.occurrences.get(identity).copied().unwrap_or(0);
        loop {
            let mut key =
                disk::digest(format!("{} {identity} {occurrence}", self.context.record.retry_scope()).as_bytes());
            key.truncate(32);
            if !self.calls.reused.contains(&key) {
                return (occurrence, key);
            }
            occurrence += 1;
        }
    }

    /// Room among the calls under way, the approver, and then the rate, so that calls which waited for an answer
    /// cannot come in a burst.
    async fn wait_until_allowed(&mut self, call: &Admitted<'_>, arguments: &Value) -> Result<(), StartError> {
        while self.calls.state.is_full() {
            self.record_next_result(None).await?;
        }
        self.ask(call.name, arguments, false).await??;
        Ok(self.scheduler().wait_for_rate(call).await?)
    }

    fn start_accepted(&mut self, call: Admitted<'_>, accepted: AcceptedCall) -> Result<(), Stop> {
        self.scheduler().log_call(&call, &accepted, false)?;
        let index = call.has_effects().then_some(self.calls.effects.len());
        if index.is_some() {
            let (arguments, key) = (accepted.arguments.clone(), accepted.key.clone());
            let effect = Effect::new(call.name.into(), arguments, key, EffectStatus::Unknown);
            self.record_start(&effect, &accepted.identity)?;
            self.calls.effects.push(effect);
        }
        self.note_use(&call, &accepted.arguments);
        if self.toolbox.is_inline(call.name) {
            return Ok(());
        }
        let context = self.calls.tool_context.clone();
        self.scheduler().start(call, accepted, index, context)
    }

    /// Starts the deferred calls, if the last earlier effect has been matched.
    async fn start_deferred(&mut self) -> Result<(), Stop> {
        let toolbox = self.toolbox;
        while self.first_unmatched().is_none()
            && let Some((name, mut accepted)) = self.calls.deferred.pop_front()
        {
            let ticket = accepted.ticket;
            let start = async {
                let call = toolbox.admit(&name, &mut accepted.arguments)?;
                self.wait_until_allowed(&call, &accepted.arguments).await?;
                Ok(self.start_accepted(call, accepted)?)
            };
            match start.await {
                Ok(()) => {}
                Err(StartError::Call(error)) => self.scheduler().deliver_error(ticket, &name, error)?,
                Err(StartError::Stop(stop)) => return Err(stop),
            }
        }
        Ok(())
    }
}
