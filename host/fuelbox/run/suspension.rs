//! A suspended run as bytes, and taking it up again.

use std::time::Duration;

use fuelbox_core::policy::units::format_size;
use fuelbox_core::{Scope, Stop, stored};
use fuelbox_files::Dependencies;
use serde::{Deserialize, Serialize};

use super::calls::SavedRunCalls;
use super::capabilities::Run;
use super::console::Shown;
use super::script::Script;
use super::state::SessionState;
use super::transcript::{self, Transcript};
use super::{dump, files};
use crate::keys::ScopedKey;
use crate::module::Binary;
use crate::saved::{self, Kind, SavedSession};
use crate::services::Services;
use crate::waiting::StoredWaiting;
use crate::{Answer, Limits, Outcome, Value, Waiting, WaitingKind};

/// The header of the bytes. Their payload is that of `session`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Suspension {
    pub scope: Scope,
    /// As it was before the run.
    pub session: SavedSession,
    pub work: SavedWork,
    #[serde(with = "StoredWaiting")]
    pub waiting: Waiting,
    pub progress: Progress,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SavedWork {
    Program {
        script: Script,
        #[serde(with = "stored::bytes")]
        stdin: Vec<u8>,
        /// If it was given tighter ones than the policy's.
        limits: Option<Box<Limits>>,
    },
    Exec {
        module: Binary,
        /// With its name first.
        arguments: Vec<String>,
        #[serde(with = "stored::bytes")]
        stdin: Vec<u8>,
        limits: Option<Box<Limits>>,
    },
    Command {
        name: String,
        #[serde(with = "stored::value")]
        arguments: Value,
        shows_images: bool,
    },
}

/// How far the run had come.
#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    /// What its idempotency keys follow from. It stays the same through any number of pauses.
    pub retry_scope: String,
    /// The digest of the question that it waits at, if it does.
    question: Option<String>,
    transcript: Transcript,
    calls: SavedRunCalls,
    dependencies: Dependencies,
    shown: Shown,
    uptime: Duration,
}

pub(crate) struct Resumption {
    pub progress: Progress,
    /// Of the kind that the run waits for.
    pub answer: Answer,
    /// Whether anyone gets the session afterwards.
    pub keeps_state: bool,
}

/// Makes the outcome of a run that has stopped for an answer, and has no call under way.
pub(super) async fn suspend(
    services: &Services,
    state: &mut SessionState,
    run: &mut Run,
    work: Option<SavedWork>,
) -> Result<Outcome, Stop> {
    let cannot = |reason: String| Stop::Conflict(format!("the run cannot be suspended, because {reason}"));
    let (Some(mut work), Some(mut transcript), Some(capabilities)) =
        (work, run.context.transcript.take(), &run.capabilities)
    else {
        return Err(cannot("it is an expression or a dry run".into()));
    };
    if transcript.has_overflowed() {
        let limit = format_size(transcript.max_size);
        return Err(cannot(format!("its calls' results and clock readings exceed {limit}, a quarter of its memory")));
    } else if run.context.record.first_unmatched().is_some() || capabilities.calls.has_deferred {
        return Err(cannot("it is still repeating an earlier attempt under its key; answer at once".into()));
    }
    let question = transcript.question.take();
    let digest = question.as_ref().map(transcript::digest_of_question).transpose()?;
    let waiting = question.map(Waiting::approval).or_else(|| {
        let call = capabilities.calls.state.first_postponed()?.clone();
        let (kind, idempotency_key) = (WaitingKind::Result, Some(call.key));
        Some(Waiting { kind, name: call.name, arguments: call.arguments, protected: None, idempotency_key })
    });
    let waiting = waiting.ok_or_else(|| Stop::fault("the run waits for nothing"))?;
    let progress = Progress {
        retry_scope: run.context.record.retry_scope().into(),
        question: digest,
        transcript: *transcript,
        calls: capabilities.calls.save()?,
        dependencies: capabilities.files.dependencies(),
        shown: run.context.console.shown(),
        uptime: run.context.system.uptime(),
    };
    if let SavedWork::Program { stdin, .. } | SavedWork::Exec { stdin, .. } = &mut work {
        *stdin = run.context.console.take_stdin();
    }
    let origin = run.context.system.origin()?;
    let _not_on_the_clock = run.context.budget.deadline().pause();
    let dump::Saved { header: session, payload, .. } = Box::pin(dump::save(services, state)).await?;
    let suspension = Suspension { scope: state.scope, session, work, waiting, progress };
    let bytes = saved::pack(Kind::Suspension, &suspension, &payload, u64::MAX)?;
    ScopedKey::of_suspension(&bytes, &[]).register(services.files.state(), origin)?;
    Ok(Outcome::suspension(bytes, suspension.waiting))
}

/// Readies a run that holds the suspension's key to start again. Returns its outcome if it cannot.
pub(super) fn resume(run: &mut Run, Resumption { progress, answer, .. }: Resumption) -> Result<Option<Outcome>, Stop> {
    let Progress { question, mut transcript, calls, dependencies, shown, uptime, .. } = progress;
    transcript.max_size = run.context.transcript.as_ref().map_or(0, |empty| empty.max_size);
    transcript.answer = question.map(|digest| (digest, answer == Answer::Value(true.into())));
    let result = transcript.answer.is_none().then_some(answer);
    run.context.transcript = Some(Box::new(transcript));
    run.context.console.skip(shown);
    run.context.system.continue_from(uptime);
    let mut caller = run.caller().ok_or_else(|| Stop::fault("an expression was resumed"))?;
    caller.restore(calls, result)?;
    match caller.files.resume(&dependencies) {
        Ok(None) => Ok(None),
        Ok(Some(name)) => Err(Stop::Conflict(format!(
            "{name} has changed since the suspended run used it, so the run cannot go on; no file was changed"
        ))),
        Err(failure) => files::outcome_of(caller.context, failure).map(Some),
    }
}
