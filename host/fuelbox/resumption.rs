//! Going on with a suspended run.

use std::mem;

use fuelbox_core::Scope;
use fuelbox_core::value::codec;

use crate::code::{self, Kind};
use crate::keys::{SUSPENSION_LIFETIME, ScopedKey};
use crate::run::{Resumption, SavedWork, SessionState, Suspension};
use crate::services::Services;
use crate::{Answer, Call, Error, Module, Outcome, Request, Value, WaitingKind, commands, exec, loading, saved};

/// Runs a program, or resumes one if that is what the request is. `session` is `None` for a run on its own.
pub(crate) async fn run(
    services: &Services,
    mut request: Request,
    session: Option<&mut SessionState>,
) -> Result<Outcome, Error> {
    if let Some(resumption) = request.resumption.take() {
        let (bytes, answer) = *resumption;
        return Box::pin(resume(services, &bytes, answer, request, session)).await;
    }
    let mut alone = SessionState::default();
    let state = session.unwrap_or(&mut alone);
    match request.module.take() {
        Some(module) => Box::pin(exec::execute(services, module, request, state)).await,
        None => code::execute(services, Kind::Program, request, state, &mut None).await,
    }
}

async fn resume(
    services: &Services,
    bytes: &[u8],
    answer: Answer,
    mut request: Request,
    session: Option<&mut SessionState>,
) -> Result<Outcome, Error> {
    let explain = |error: Error| error.context("cannot resume the run").worded(&services.wording);
    if request.key.is_some() || !request.inputs.is_empty() || !request.stdin.is_empty() {
        return Err(explain(Error::input("it keeps its own key, inputs and standard input")));
    }
    let key = key_of(bytes, &answer).map_err(explain)?;
    let (Suspension { scope, session: before, mut work, waiting, progress }, payload) =
        open(services, bytes, &key).map_err(explain)?;
    if waiting.kind == WaitingKind::Approval && !matches!(answer, Answer::Value(Value::Bool(_))) {
        return Err(explain(Error::input(format!("it waits for {}, which is true or false", waiting.subject()))));
    }
    let stdin = match &mut work {
        SavedWork::Program { stdin, .. } | SavedWork::Exec { stdin, .. } => mem::take(stdin),
        SavedWork::Command { .. } => Vec::new(),
    };
    let mut options = code::take_options(services, &mut request, stdin, false)?;
    let is_done = session.as_deref().map(|state| has_finished(state, scope, &progress.retry_scope)).transpose();
    let mut own = match is_done.map_err(explain)? {
        Some(true) => None,
        _ => {
            Some(loading::restore(services, scope, before, &payload, options.approver.clone()).await.map_err(explain)?)
        }
    };
    drop(payload);
    let keeps_state = session.is_some();
    let state = match session {
        Some(state) => {
            if let Some(mut restored) = own {
                restored.files.share_like(&state.files);
                restored.identity.paused = Some(progress.retry_scope.clone());
                restored.identity.forks = restored.identity.forks.max(state.identity.forks);
                *state = restored;
            }
            state
        }
        None => own.get_or_insert_default(),
    };
    (options.key, options.resumption) = (Some(key), Some(Box::new(Resumption { progress, answer, keeps_state })));
    match work {
        SavedWork::Program { script, limits, .. } => {
            options.tighten(services, limits);
            code::resume(services, script, options, state).await
        }
        SavedWork::Exec { module, arguments, limits, .. } => {
            options.tighten(services, limits);
            let module = Module::of_binary(arguments.first().cloned().unwrap_or_default(), module);
            Box::pin(exec::start(services, &module, arguments, None, options, state)).await
        }
        SavedWork::Command { name, arguments, shows_images } => {
            let call = Call { shows_images, ..Call::new(name, arguments) };
            commands::start(services, call, options, state).await
        }
    }
}

fn key_of(bytes: &[u8], answer: &Answer) -> Result<ScopedKey, Error> {
    Ok(match answer {
        Answer::Value(value) => {
            let encoded = codec::encode_input(value).map_err(|cause| Error::input(format!("the answer {cause}")))?;
            ScopedKey::of_suspension(bytes, &[b"value", &encoded])
        }
        Answer::Error(message) => ScopedKey::of_suspension(bytes, &[b"error", message.as_bytes()]),
    })
}

/// Nothing of the bytes is parsed until the state folder has vouched for them.
pub(crate) fn open(services: &Services, bytes: &[u8], key: &ScopedKey) -> Result<(Suspension, Vec<u8>), Error> {
    if saved::kind_of(bytes)? != saved::Kind::Suspension {
        return Err(Error::input("it is a saved session, which is loaded and not resumed"));
    } else if !key.is_registered(services.files.state())? {
        let (folder, days) = (services.files.state().path()?, SUSPENSION_LIFETIME.as_secs() / (24 * 60 * 60));
        return Err(Error::input(format!(
            "the state folder '{}' does not know it; it has been edited, is more than {days} days old, or was suspended \
             with another state folder",
            folder.display()
        )));
    }
    saved::unpack(saved::Kind::Suspension, bytes, u64::MAX)
}

/// Whether the session holds the run's result already. An error if taking it over would lose other work.
fn has_finished(state: &SessionState, scope: Scope, name: &str) -> Result<bool, Error> {
    if scope != Scope::Session {
        Err(Error::input("it is not a session's run; resume it with the sandbox"))
    } else if state.identity.applied.contains_key(name) {
        Ok(true)
    } else if state.runs == 0 || state.identity.paused.as_deref() == Some(name) {
        Ok(false)
    } else {
        Err(Error::input("this session has done other work, which would be lost; resume it in a new session"))
    }
}
