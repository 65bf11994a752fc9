//! A session's state, from what was saved or from another session.

use fuelbox_core::policy::units::format_size;
use fuelbox_core::{Scope, Stop, random};
use fuelbox_files::{Failure, SavedChanges, errno};
use sha2::{Digest, Sha256};

use crate::run::upkeep::{self, Chore};
use crate::run::{self, ActiveRun, RunOptions, SessionState, Task, Work};
use crate::saved::{self, Identity, Kind, SavedSession, SessionParts};
use crate::services::Services;
use crate::{Approver, Error, ErrorKind, Limit, Outcome, Problem, Remedy, Status};

const LOAD: &str = "from _session.loading import load\nload()";
const RESEED: &str = "import _host_session\n_host_session.reseed()";

/// The bytes may be hostile.
pub(crate) async fn load(services: &Services, bytes: &[u8], approver: Option<Approver>) -> Result<SessionState, Error> {
    let loading = async {
        if saved::kind_of(bytes)? != Kind::Session {
            return Err(Error::input("it is a suspended run, which is resumed and not loaded"));
        }
        let (header, payload) = saved::unpack(Kind::Session, bytes, services.max_saved_size())?;
        restore(services, Scope::Session, header, &payload, approver).await
    };
    loading.await.map_err(|error| error.context("cannot load the session").worded(&services.wording))
}

pub(crate) async fn restore(
    services: &Services,
    scope: Scope,
    saved: SavedSession,
    payload: &[u8],
    approver: Option<Approver>,
) -> Result<SessionState, Error> {
    let SessionParts { files, pages, portable, changes } = saved.divide(&services.files, payload)?;
    let SavedSession { identity, mut spent, uptime, runs, .. } = saved;
    spent.time = saved.time_spent;
    let mut state = SessionState { files, spent, uptime, runs, identity, ..SessionState::new(scope) };
    state.calls.skip_tickets(saved.tickets);
    state.files.set_observations(saved.seen);
    if let Some(interpreter) = saved.interpreter {
        if interpreter.guest == hex::encode(services.guest.digest) {
            let memory = services.policy.limits.memory;
            if pages.length > services.guest.max_transfer(memory) as u64 {
                let error = Error::input(format!("its variables take more than {} of memory", format_size(memory)));
                return Err(error.with_remedy(Remedy::RaiseLimit(Limit::Memory)));
            } else if !pages.is_sound(usize::MAX) {
                return Err(Error::input("its variables are damaged"));
            }
            state.interpreter.history.update_snapshot(&pages);
            state.interpreter.history.version = interpreter.version;
        } else {
            let working_directory = interpreter.working_directory;
            let chore = Chore { source: LOAD, stdin: portable, working_directory, ..Chore::default() };
            Box::pin(upkeep::change(services, &mut state, chore))
                .await
                .map_err(|error| error.with_kind(ErrorKind::Input))?;
        }
    }
    // Last, since this alone may leave something behind.
    if let Some(saved) = &saved.changes
        && !state.files.adopt_changes(&services.files, saved)?
    {
        let options = RunOptions { approver, ..RunOptions::new(Task::command("load")) };
        let mut empty = SessionState::new(Scope::Session);
        let outcome = Box::pin(run::drive(services, &mut empty, options, Import { saved, payload: changes })).await?;
        if let Some(problem) = outcome.error {
            return Err(Error::input(format!("its pending changes cannot be made here: {}", problem.message)));
        }
        state.files.set_change_set(outcome.changes.change_set);
    }
    Ok(state)
}

/// Makes a change set anew, as a run that the policy, the approver and the audit log all see.
struct Import<'a> {
    saved: &'a SavedChanges,
    payload: &'a [u8],
}

impl Work for Import<'_> {
    async fn perform(self, active: &mut ActiveRun<'_>) -> Result<Outcome, Stop> {
        let (run, mut name) = (active.run(), String::new());
        let imported = run.with_files(|files, meter| {
            files.import_changes(meter, self.saved, self.payload).map_err(|(path, failure)| {
                name = path;
                failure
            })
        });
        let cause = match imported {
            Ok(()) => return Ok(Outcome::success()),
            Err(Failure::Refused(refusal)) => return Ok(Outcome::refused(*refusal)),
            Err(Failure::Stopped) => return Err(run.context.budget.reason_for_stopping()),
            Err(Failure::Errno(number)) => errno::describe(number).1.to_owned(),
            Err(Failure::NeedsApproval(_)) => "reading it needs approval".into(),
            Err(Failure::Fault(error)) => error.to_string(),
        };
        Ok(Outcome::failure(Status::Error, Problem::new("OSError", format!("{name}: {cause}"))))
    }
}

/// The same state, which shares nothing with `state` from now on.
pub(crate) async fn fork(services: &Services, state: &mut SessionState) -> Result<SessionState, Error> {
    upkeep::take_snapshot(services, &mut state.interpreter).await?;
    state.identity.forks = state.identity.forks.wrapping_add(1);
    let stream = Sha256::digest([state.identity.entropy_stream, state.identity.forks].map(u64::to_le_bytes).concat());
    let entropy_stream = stream.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let mut fork = SessionState {
        spent: state.spent,
        calls: state.calls.clone(),
        uptime: state.uptime,
        runs: state.runs,
        identity: Identity { lineage: Some(random::id(32)), entropy_stream, ..Identity::default() },
        ..SessionState::new(state.scope)
    };
    fork.interpreter.history = state.interpreter.history.clone();
    if !fork.interpreter.history.is_empty() {
        Box::pin(upkeep::change(services, &mut fork, Chore { source: RESEED, ..Chore::default() })).await?;
        // Under a pinned seed, its next run would otherwise draw what the generators were just seeded with.
        fork.runs = fork.runs.saturating_add(1);
    }
    fork.files = state.files.fork(&services.files)?;
    Ok(fork)
}
