//! Work on a session's interpreter that is no run's: bringing it back, taking a snapshot, and the host's own programs.
//!
//! None of it is given a capability, so it reaches no file and no tool, whatever the guest has become.

use std::time::Duration;

use fuelbox_core::value::codec;
use fuelbox_core::{Budget, Scope, Stop, text};

use super::capabilities::Run;
use super::console::Console;
use super::context::RunContext;
use super::record::{RunRecord, Task};
use super::script::Script;
use super::state::{Interpreter, SessionState};
use super::system::System;
use crate::guest::{Completion, History, Instance, Job, Program, Source, Step};
use crate::services::Services;
use crate::{Cancellation, Clock, Error, Exceeded, Limit, Limits, Usage, Value};

/// Saving follows references by recursion, which costs only memory.
const RECURSION: u32 = 200_000;
const MAX_ERROR_LENGTH: usize = 1000;

/// One of the host's own programs.
#[derive(Default)]
pub(crate) struct Chore<'a> {
    pub source: &'a str,
    pub inputs: Vec<(String, Value)>,
    pub stdin: &'a [u8],
    /// For a new interpreter, in place of the usual one.
    pub working_directory: Option<String>,
}

/// A new instance with the variables of `history`, which is left as one snapshot.
pub(crate) async fn revive(
    services: &Services,
    history: &mut History,
    source: Source,
    cancellation: Option<Cancellation>,
) -> Result<Box<Instance<Run>>, Stop> {
    // The runs have ended once, so they end again.
    let mut limits = services.policy.limits.clone();
    (limits.fuel, limits.timeout) = (u64::MAX / 2, limits.timeout.max(Duration::from_secs(3600)));
    let mut instance = Box::new(Instance::new(source));
    instance.enter(run(services, &limits, cancellation, Console::default(), &SessionState::default()));
    let watch = instance.run().context.budget.watch().clone();
    let work = async {
        if let Some(pages) = &history.snapshot {
            instance.restore(pages).await?;
        }
        for journal in &history.journals {
            instance.replay(journal).await?;
        }
        if !history.journals.is_empty() {
            history.update_snapshot(&instance.snapshot().await?);
        }
        Ok::<_, Stop>(())
    };
    watch.over(work).await??;
    instance.leave();
    Ok(instance)
}

/// Leaves the history as one snapshot, unless it is empty.
pub(crate) async fn take_snapshot(services: &Services, interpreter: &mut Interpreter) -> Result<(), Error> {
    if interpreter.history.journals.is_empty() {
        return Ok(());
    }
    let mut instance = take_instance(services, interpreter).await?;
    if !interpreter.history.journals.is_empty() {
        instance.enter(run(services, &limits(services), None, Console::default(), &SessionState::default()));
        interpreter.history.update_snapshot(&instance.snapshot().await.map_err(explain)?);
        instance.leave();
    }
    interpreter.live = Some(instance);
    Ok(())
}

/// Carries out a chore that changes the session's interpreter.
pub(crate) async fn change(services: &Services, state: &mut SessionState, chore: Chore<'_>) -> Result<(), Error> {
    let mut instance = take_instance(services, &mut state.interpreter).await?;
    perform(services, &mut instance, &limits(services), chore, state).await.map_err(explain)?;
    let snapshot = Some(instance.snapshot().await.map_err(explain)?);
    instance.leave();
    state.interpreter.history.push(Step { journal: None, snapshot, fuel: 0 });
    state.interpreter.live = Some(instance);
    Ok(())
}

/// Carries out a chore on a copy of the interpreter, whose history is one snapshot. Returns what that printed, and
/// whether it came to its end.
pub(super) async fn inspect(
    services: &Services,
    state: &mut SessionState,
    chore: Chore<'_>,
) -> Result<(Vec<u8>, bool), Error> {
    let mut copy = Interpreter { history: state.interpreter.history.clone(), live: None };
    let (mut instance, mut limits) = (take_instance(services, &mut copy).await?, limits(services));
    limits.output = limits.memory.saturating_mul(2);
    // A worker has been confined to the policy's memory.
    if !services.policy.isolation.enabled {
        limits.memory = limits.memory.saturating_mul(2);
    }
    let has_ended = perform(services, &mut instance, &limits, chore, state).await.is_ok();
    Ok((instance.leave().context.console.into_output().0, has_ended))
}

async fn take_instance(services: &Services, interpreter: &mut Interpreter) -> Result<Box<Instance<Run>>, Error> {
    if let Some(mut instance) = interpreter.live.take()
        && !instance.is_orphaned()
    {
        return Ok(instance);
    }
    let source = services.loader.source(false).await?;
    Box::pin(revive(services, &mut interpreter.history, source, None)).await.map_err(explain)
}

/// The instance is left with its run.
async fn perform(
    services: &Services,
    instance: &mut Instance<Run>,
    limits: &Limits,
    Chore { source, inputs, stdin, working_directory }: Chore<'_>,
    state: &mut SessionState,
) -> Result<(), Stop> {
    instance.enter(run(services, limits, None, Console::new(stdin.into(), None), state));
    let inputs = codec::encode_inputs(&inputs)?;
    let script = Script { source: source.into(), file_name: "<fuelbox>".into(), inputs, arguments: Vec::new() };
    let usual = script.into_program(services, limits);
    let working_directory = working_directory.unwrap_or(usual.working_directory);
    let program = Program { in_session: true, internal: true, working_directory, ..usual };
    let watch = instance.run().context.budget.watch().clone();
    match watch.over(instance.execute(Job::Run(program))).await?? {
        Completion::Raised(error) => {
            let message = text::abridge(format!("{}: {}", error.kind, error.message), MAX_ERROR_LENGTH);
            Err(Stop::fault(text::one_line(&message)))
        }
        _ => Ok(()),
    }
}

/// A tight budget for runs does not keep a session from being saved or loaded.
fn limits(services: &Services) -> Limits {
    let (mut limits, usual) = (services.policy.limits.clone(), Limits::default());
    (limits.fuel, limits.timeout) = (limits.fuel.max(usual.fuel), limits.timeout.max(usual.timeout));
    (limits.output, limits.nesting) = (limits.output.max(usual.output), limits.nesting.max(usual.nesting));
    (limits.operations, limits.recursion) = (limits.operations.max(usual.operations), RECURSION);
    limits
}

fn run(
    services: &Services,
    limits: &Limits,
    cancellation: Option<Cancellation>,
    console: Console,
    state: &SessionState,
) -> Run {
    let policy = &services.policy;
    let budget = Budget::new(limits, &policy.session, Scope::Alone, &Usage::default(), cancellation, Clock::default());
    let system = System::new(policy, state.uptime, state.runs, state.identity.entropy_stream);
    let record = RunRecord::new(Task::Program(None));
    let context = RunContext { budget, console, system, record, approver: None, transcript: None };
    Run::new(context, services.library.clone(), None)
}

fn explain(stop: Stop) -> Error {
    match stop {
        Stop::Fault(error) => error,
        Stop::Limit(Limit::Memory) => Error::input("its variables do not fit the memory limit"),
        Stop::Limit(limit) => Error::input(format!("its variables take more than {} allows", Exceeded::Run(limit))),
        other => Error::internal(other),
    }
}
