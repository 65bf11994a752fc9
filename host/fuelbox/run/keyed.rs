//! The part of a run's life cycle that only a key brings: claiming it, or being answered from it.

use std::time::Duration;

use fuelbox_core::{Scope, Stop, waiting};
use fuelbox_files::{LIFETIME, now};

use super::advance::{self, Advance};
use super::capabilities::Run;
use super::replay;
use super::state::SessionState;
use super::suspension::Resumption;
use crate::keys::{Claimed, SUSPENSION_LIFETIME, ScopedKey};
use crate::services::Services;
use crate::{Error, Outcome, Problem, Status};

const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(10);

pub(super) struct Keyed {
    pub key: ScopedKey,
    /// What a session knows the run by. It stays the same through any number of pauses.
    name: String,
    /// Whether there is a session that a recorded outcome would leave behind.
    needs_advance: bool,
    advance: Option<Advance>,
}

impl Keyed {
    pub fn new(key: ScopedKey, resumption: Option<&Resumption>, state: &SessionState) -> Box<Self> {
        let name = resumption.map_or(&key.id, |it| &it.progress.retry_scope).clone();
        let needs_advance = state.scope == Scope::Session
            && resumption.is_none_or(|it| it.keeps_state)
            && !state.identity.applied.contains_key(&name);
        Box::new(Self { key, name, needs_advance, advance: None })
    }

    /// Waits, within the deadline, for whoever else holds the key. Returns the outcome if the key decides it.
    pub async fn claim_or_replay(
        &mut self,
        services: &Services,
        state: &mut SessionState,
        run: &mut Run,
    ) -> Result<Option<Outcome>, Stop> {
        let (key, context) = (&self.key, &mut run.context);
        if context.record.task.is_expression() {
            context.record.functions = services.functions.allowances();
        }
        let origin = context.system.origin()?;
        let claimed = loop {
            context.budget.work(0)?;
            match key.try_claim(services.files.state(), origin)? {
                Some(claimed) => break claimed,
                None => waiting::sleep(LOCK_POLL_INTERVAL).await?,
            }
        };
        match claimed {
            Claimed::Fresh(claim) => {
                context.system.repeat(&services.policy, claim.origin, key.is_suspension);
                (context.record.claim, context.record.nonce) = (Some(claim), Some(self.name.clone()));
                run.capabilities.iter_mut().for_each(|capabilities| capabilities.files.record_accesses());
                Ok(None)
            }
            Claimed::Succeeded(recording) => {
                let check = || Advance::check(services, state, &recording.advance);
                self.advance = self.needs_advance.then(check).transpose()?;
                replay::replay(run, &services.policy, *recording, key.is_suspension).await
            }
            Claimed::Taken => {
                let message = match key.is_suspension {
                    true => "this suspended run has been resumed with another answer, and the first one stands".into(),
                    false => format!("key '{}' was used for a different request; use a new key", key.name),
                };
                Ok(Some(Outcome::failure(Status::Conflict, Problem::new("key", message))))
            }
        }
    }

    /// Comes before the outcome is recorded.
    pub fn prepare_record(
        services: &Services,
        state: &SessionState,
        run: &mut Run,
        outcome: &Outcome,
    ) -> Result<(), Error> {
        if state.scope == Scope::Session
            && !outcome.replayed
            && matches!(outcome.status, Status::Ok | Status::Suspended)
        {
            run.context.record.advance = advance::capture(services, state, run, outcome.is_ok())?;
        }
        Ok(())
    }

    /// Tells the session of the run's end.
    pub fn finish(self, services: &Services, state: &mut SessionState, outcome: &Outcome) -> Result<(), Error> {
        let identity = &mut state.identity;
        if state.scope != Scope::Session || (outcome.replayed && !self.needs_advance) {
            return Ok(());
        } else if !outcome.is_ok() {
            // A resumption that failed can be tried again.
            identity.paused = (self.key.is_suspension || outcome.status == Status::Suspended).then_some(self.name);
            return Ok(());
        }
        identity.applied.retain(|_, time| now().saturating_sub(*time) <= (LIFETIME + SUSPENSION_LIFETIME).as_secs());
        identity.applied.insert(self.name, now());
        identity.paused = None;
        self.advance.map_or(Ok(()), |advance| advance.apply(services, state, outcome))
    }
}
