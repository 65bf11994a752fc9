//! The life cycle of every expression, program and command.

use std::sync::Arc;

use fuelbox_core::{Budget, Scope, Stop, waiting};

use super::active::ActiveRun;
use super::calls::{self, RunCalls};
use super::capabilities::{Capabilities, Run};
use super::context::RunContext;
use super::files;
use super::keyed::Keyed;
use super::options::RunOptions;
use super::record::RunRecord;
use super::state::SessionState;
use super::suspension;
use super::system::System;
use super::transcript::Transcript;
use crate::services::Services;
use crate::{Error, Outcome, Status};

/// What is particular to one kind of run.
pub(crate) trait Work {
    async fn perform(self, active: &mut ActiveRun<'_>) -> Result<Outcome, Stop>;

    /// What it costs to be answered from a key instead.
    fn charge_replay(_: &mut Budget) -> Result<(), Stop> {
        Ok(())
    }
}

pub(crate) async fn drive<W: Work>(
    services: &Services,
    state: &mut SessionState,
    mut options: RunOptions,
    work: W,
) -> Result<Outcome, Error> {
    let (saved_work, resumption) = (options.saved_work.take(), options.resumption.take());
    let mut keyed = options.key.take().map(|key| Keyed::new(key, resumption.as_deref(), state));
    let mut active = ActiveRun::new(begin(services, state, options, saved_work.is_some()), state, &services.wording);
    let ending = async {
        let (run, state) = active.run_and_state();
        run.context.record.log_start(services.audit.begin(), keyed.as_ref().map(|keyed| &keyed.key))?;
        if let Some((capabilities, log)) = run.capabilities.as_mut().zip(run.context.record.run_log()) {
            capabilities.files.log_to(log.clone());
        }
        if let Some(keyed) = &mut keyed
            && let Some(outcome) = Box::pin(keyed.claim_or_replay(services, state, run)).await?
        {
            return W::charge_replay(&mut run.context.budget).map(|()| outcome);
        }
        match resumption.map(|resumption| suspension::resume(run, *resumption)).transpose()?.flatten() {
            Some(refusal) => Ok(refusal),
            None => work.perform(&mut active).await,
        }
    }
    .await;
    let mut ending = drain_and_approve(active.run(), ending).await;
    let mut paused = None;
    if matches!(ending, Err(Stop::Suspended)) {
        active.leave();
        let (run, state) = active.run_and_state();
        ending = Box::pin(suspension::suspend(services, state, run, saved_work.map(|work| *work))).await;
        paused = ending.is_ok().then(|| run.context.record.retry_scope().to_owned());
    }
    if let (Some(_), Ok(outcome), (run, state)) = (&keyed, &ending, active.run_and_state())
        && let Err(error) = Keyed::prepare_record(services, state, run, outcome)
    {
        ending = Err(error.into());
    }
    let outcome = active.finish(ending)?;
    drop(active);
    match keyed {
        Some(keyed) => keyed.finish(services, state, &outcome)?,
        None => state.identity.paused = paused,
    }
    Ok(outcome)
}

/// Starts the deadline, and hands out the capabilities.
fn begin(services: &Services, state: &SessionState, options: RunOptions, may_suspend: bool) -> Run {
    let RunOptions { task, cancellation, approver, tool_context, console, toolbox, limits, is_dry_run, .. } = options;
    let policy = &*services.policy;
    let limits = limits.as_deref().unwrap_or(&policy.limits);
    let system = System::new(policy, state.uptime, state.runs, state.identity.entropy_stream);
    let capabilities = (!task.is_expression() || toolbox.is_some()).then(|| {
        let mut files = services.files.begin(&state.files);
        if policy.clock.is_some() {
            files.set_clock(system.wall_clock());
        }
        if state.scope != Scope::Alone {
            files.expect_later_runs();
        }
        if may_suspend {
            files.expect_suspension();
        }
        let calls = RunCalls::new(state.calls.clone(), tool_context);
        let toolbox = toolbox.unwrap_or_else(|| Arc::clone(&services.toolbox));
        Capabilities { files, toolbox, programs: Arc::clone(&services.programs), calls }
    });
    let clock = services.clock.clone();
    let budget = Budget::new(limits, &policy.session, state.scope, &state.spent, cancellation, clock);
    let approver = approver.or_else(|| services.approver.clone());
    let transcript = may_suspend.then(|| Transcript::new(limits.memory / 4));
    let library = services.library.clone().filter(|_| !task.is_expression());
    let mut record = RunRecord::new(task);
    record.is_dry_run = is_dry_run;
    Run::new(RunContext { budget, console, system, record, approver, transcript }, library, capabilities)
}

/// All the waiting between the end of the work and its commit: for calls with effects, and for approval of the changes.
async fn drain_and_approve(run: &mut Run, ending: Result<Outcome, Stop>) -> Result<Outcome, Stop> {
    if let (Err(Stop::Suspended), Some(mut caller)) = (&ending, run.caller()) {
        return caller.await_all().await.and(ending);
    }
    let is_success = ending.as_ref().is_ok_and(Outcome::is_ok);
    let mut drained = Ok(());
    if let Some(mut caller) = run.caller() {
        // First, since the code never learns of a timeout that comes while draining.
        let noted = if is_success { caller.note_timeouts() } else { Ok(()) };
        drained = caller.await_effects().await.and(noted);
        if !matches!(ending, Err(Stop::Cancelled | Stop::Fault(_))) {
            caller.check_none_deferred()?;
        }
    }
    if is_success {
        calls::check_all_matched(&run.context.record)?;
    }
    let outcome = ending?;
    drained?;
    let has_calls_to_repeat = run.context.transcript.as_ref().is_some_and(|transcript| transcript.calls.has_more());
    if outcome.status == Status::Error || (is_success && has_calls_to_repeat) {
        run.context.catch_up()?;
    } else if is_success && run.capabilities.as_ref().is_some_and(|it| it.calls.state.first_postponed().is_some()) {
        return Err(Stop::Suspended);
    }
    let (mut refusal, mut has_effects) = (None, false);
    let commits = outcome.is_ok() && !outcome.replayed && !run.context.record.is_dry_run;
    if let Some(capabilities) = run.capabilities.as_mut().filter(|_| commits) {
        refusal = files::ask_about_changes(&mut run.context, &mut capabilities.files).await?;
        if refusal.is_none() {
            run.context.catch_up()?;
        }
        has_effects = capabilities.files.has_effects();
    }
    if has_effects || run.context.console.is_streamed() {
        // The executor's last chance to drop the run: nothing waits between a commit and its outcome.
        waiting::yield_now().await;
    }
    Ok(refusal.unwrap_or(outcome))
}
