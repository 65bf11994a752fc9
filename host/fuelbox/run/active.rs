//! A run that has begun. However it ends, a dropped future included, it is charged and its record is completed.

use std::mem;

use fuelbox_core::{Scope, Stop};

use super::capabilities::{Capabilities, Run};
use super::context::RunContext;
use super::state::SessionState;
use crate::guest::{History, Instance};
use crate::{EffectStatus, Error, ErrorKind, Outcome, Problem, Status, Wording};

pub(crate) struct ActiveRun<'a> {
    owner: Owner,
    pub state: &'a mut SessionState,
    wording: &'a Wording,
}

enum Owner {
    Host(Box<Run>),
    /// The instance answers the guest's imports from the run.
    Guest(Box<Instance<Run>>),
    Nobody,
}

impl Owner {
    fn run(&mut self) -> &mut Run {
        match self {
            Self::Host(run) => run,
            Self::Guest(instance) => instance.run(),
            Self::Nobody => unreachable!("`finish` is the last use"),
        }
    }
}

impl<'a> ActiveRun<'a> {
    pub(super) fn new(run: Run, state: &'a mut SessionState, wording: &'a Wording) -> Self {
        Self { owner: Owner::Host(Box::new(run)), state, wording }
    }

    pub fn run(&mut self) -> &mut Run {
        self.owner.run()
    }

    /// Lends the run to `instance` until it ends.
    pub fn enter(&mut self, mut instance: Box<Instance<Run>>) -> (&mut Instance<Run>, &History) {
        if let Owner::Host(run) = mem::replace(&mut self.owner, Owner::Nobody) {
            instance.enter(*run);
            self.owner = Owner::Guest(instance);
        }
        let Owner::Guest(instance) = &mut self.owner else { unreachable!("a run enters one instance") };
        (instance, &self.state.interpreter.history)
    }

    pub(super) fn run_and_state(&mut self) -> (&mut Run, &mut SessionState) {
        (self.owner.run(), self.state)
    }

    /// Takes the run back, and lets go of the instance.
    pub fn leave(&mut self) {
        if let Owner::Guest(instance) = &mut self.owner {
            instance.retire_worker();
            self.owner = Owner::Host(Box::new(instance.leave()));
        }
    }

    /// A session keeps the instance only if its code ran to the end.
    pub(super) fn finish(&mut self, ending: Result<Outcome, Stop>) -> Result<Outcome, Error> {
        match mem::replace(&mut self.owner, Owner::Nobody) {
            Owner::Host(run) => self.complete(*run, ending),
            Owner::Guest(mut instance) => {
                let (was_stopped, step) = (ending.is_err(), instance.run().step.take());
                let finished = self.complete(instance.leave(), ending);
                if was_stopped || finished.as_ref().is_ok_and(|outcome| outcome.status == Status::Cancelled) {
                    instance.retire_worker();
                } else if let Some(step) = step {
                    self.state.interpreter.history.push(step);
                    self.state.interpreter.live = Some(instance);
                }
                finished
            }
            Owner::Nobody => Err(Error::internal("the run has ended already")),
        }
    }

    /// Charges the session, and commits or discards the writes.
    fn complete(&mut self, mut run: Run, ending: Result<Outcome, Stop>) -> Result<Outcome, Error> {
        let abandoned = run.caller().map_or(Ok(()), |mut caller| caller.abandon_pending());
        let outcome = abandoned.and(ending).or_else(|stop| match stop {
            Stop::Limit(limit) => Ok(Outcome::failure(Status::Limit, run.context.budget.explain(limit, self.wording))),
            Stop::CallLimit { exceeded, message } => {
                Ok(Outcome::failure(Status::Limit, Problem::new(exceeded.to_string(), message).with_limit(exceeded)))
            }
            Stop::Cancelled => Ok(Outcome::cancelled()),
            Stop::Conflict(message) => Ok(Outcome::failure(Status::Conflict, Problem::new("conflict", message))),
            Stop::Suspended => Err(Error::internal("the run stopped for an answer, and was not suspended")),
            Stop::Fault(error) => Err(error.with_kind(ErrorKind::Internal)),
        });
        let usage = run.context.budget.usage();
        let mut effects = run.unmatched_effects();
        let (state, RunContext { budget, console, system, record, .. }) = (&mut *self.state, run.context);
        state.spent.add(usage);
        state.uptime = system.uptime();
        state.runs = state.runs.saturating_add(1);
        let files = run.capabilities.map(|Capabilities { files, mut calls, .. }| {
            effects.append(&mut calls.effects);
            state.calls = calls.state.into_counts();
            files
        });
        if !outcome.as_ref().is_ok_and(|outcome| outcome.status == Status::Suspended) {
            // No resumption will bring their results.
            let postponed = effects.iter_mut().filter(|effect| effect.status == EffectStatus::Pending);
            postponed.for_each(|effect| effect.status = EffectStatus::Unknown);
        }
        if state.scope != Scope::Stream {
            state.calls.reset_limits();
        }
        let (stdout, stderr, displays) = console.into_output();
        let outcome = outcome.map(|outcome| match outcome.replayed {
            true => outcome,
            false => Outcome { stdout, stderr, displays, usage, effects, ..outcome },
        });
        let cancellation = budget.watch().cancellation.as_ref();
        record
            .commit_or_discard(files, &mut state.files, outcome, cancellation)
            .map_err(|error| error.worded(self.wording))
    }
}

impl Drop for ActiveRun<'_> {
    fn drop(&mut self) {
        if !matches!(self.owner, Owner::Nobody) {
            _ = self.finish(Err(Stop::Cancelled));
        }
    }
}
