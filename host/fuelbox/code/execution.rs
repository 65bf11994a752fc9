//! Running one expression or program in the guest.

use std::mem;

use fuelbox_core::{Scope, Stop};

use super::{completion, job};
use crate::guest::{Action, Expression, Instance, Job, Program, Step, Syntax};
use crate::keys::ScopedKey;
use crate::profile::Profiler;
use crate::run::{self, ActiveRun, Console, Run, RunOptions, SavedWork, Script, SessionState, Task, Work, upkeep};
use crate::services::Services;
use crate::{Error, Key, Outcome, Request};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Expression,
    /// The value is what the guest's `compile` gives.
    Compilation,
    Definitions,
    Program,
}

/// With a `profiler`, the run is profiled.
pub(crate) async fn execute(
    services: &Services,
    kind: Kind,
    mut request: Request,
    state: &mut SessionState,
    profiler: &mut Option<Box<Profiler>>,
) -> Result<Outcome, Error> {
    let (stdin, key) = (mem::take(&mut request.stdin), request.key.take());
    let mut options = take_options(services, &mut request, stdin, key.is_some())?;
    let action = match kind {
        Kind::Compilation | Kind::Definitions => Action::Compile,
        _ if profiler.is_some() => Action::Profile,
        _ => Action::Evaluate,
    };
    let (job, scope) = if kind == Kind::Program {
        (program(services, job::script(request)?, &mut options, state, profiler.is_some()), None)
    } else {
        let (expression, scope) = job::expression(services, request, &mut options, action)?;
        let syntax = if kind == Kind::Definitions { Syntax::Definitions } else { expression.syntax };
        (Job::Evaluate(Expression { syntax, ..expression }), Some(scope))
    };
    let inputs = scope.as_ref().map_or(&[][..], |scope| &scope.inputs.bytes);
    options.key =
        key.map(|key| scoped_key(services, state, &key, &job, inputs, options.console.stdin())).transpose()?;
    start(services, job, scope, options, state, profiler).await
}

/// Runs the program of a suspended run, whose resumption is among the `options`.
pub(crate) async fn resume(
    services: &Services,
    script: Script,
    mut options: RunOptions,
    state: &mut SessionState,
) -> Result<Outcome, Error> {
    let job = program(services, script, &mut options, state, false);
    start(services, job, None, options, state, &mut None).await
}

/// What a request gives a run besides its code, its inputs and its key.
pub(crate) fn take_options(
    services: &Services,
    request: &mut Request,
    stdin: Vec<u8>,
    has_key: bool,
) -> Result<RunOptions, Error> {
    if request.module.is_some() {
        return Err(Error::input("a WASI program is run by `exec` or `run`, and measured by `cost`"));
    } else if has_key && request.is_dry_run {
        return Err(Error::input("a dry run takes no key, since a replay would skip the real one"));
    }
    let mut options = RunOptions {
        cancellation: request.cancellation.take(),
        approver: request.approver.take(),
        toolbox: mem::take(&mut request.tools).added_to(&services.toolbox)?,
        is_dry_run: request.is_dry_run,
        tool_context: request.context.take(),
        console: Console::new(stdin, request.on_output.take()),
        ..RunOptions::new(Task::Program(None))
    };
    options.tighten(services, request.limits.take());
    Ok(options)
}

fn program(services: &Services, script: Script, options: &mut RunOptions, state: &SessionState, profiled: bool) -> Job {
    options.task = Task::Program(services.audit.is_on().then(|| Task::digest(&script.source)));
    let limits = options.limits.clone();
    options.allow_suspension(services, || SavedWork::Program { script: script.clone(), stdin: Vec::new(), limits });
    let (tools, in_session) = (options.toolbox(services).digest(), state.scope == Scope::Session);
    Job::Run(Program { tools, in_session, profiled, ..script.into_program(services, options.limits(services)) })
}

async fn start(
    services: &Services,
    job: Job,
    scope: Option<Box<run::Scope>>,
    options: RunOptions,
    state: &mut SessionState,
    profiler: &mut Option<Box<Profiler>>,
) -> Result<Outcome, Error> {
    let (interpreter, cancellation) = (&mut state.interpreter, &options.cancellation);
    interpreter.live.take_if(|instance| instance.is_orphaned());
    let mut fresh = None;
    if interpreter.live.is_none() {
        match job::load(services, &options.task, state.scope == Scope::Session, cancellation.clone()).await? {
            Ok(source) if !interpreter.history.is_empty() => {
                match Box::pin(upkeep::revive(services, &mut interpreter.history, source, cancellation.clone())).await {
                    Ok(instance) => interpreter.live = Some(instance),
                    Err(stop) => fresh = Some(Err(stop)),
                }
            }
            source => fresh = Some(source.map(|source| Box::new(Instance::new(source)))),
        }
    }
    run::drive(services, state, options, Execution { job, scope, fresh, profiler, services }).await
}

struct Execution<'a> {
    job: Job,
    scope: Option<Box<run::Scope>>,
    /// `None` if the session has a live interpreter.
    fresh: Option<Result<Box<Instance<Run>>, Stop>>,
    profiler: &'a mut Option<Box<Profiler>>,
    services: &'a Services,
}

impl Work for Execution<'_> {
    async fn perform(self, active: &mut ActiveRun<'_>) -> Result<Outcome, Stop> {
        let (run, fresh) = (active.run(), self.fresh.transpose()?);
        let code = match &self.job {
            Job::Evaluate(expression) => &expression.source,
            Job::Run(program) => &program.source,
        };
        let stdin_length = run.context.console.stdin().len();
        job::admit(&mut run.context.budget, code, stdin_length)?;
        (run.profiler, run.scope) = (self.profiler.take(), self.scope);
        let watch = run.context.budget.watch().clone();
        let instance = fresh.or_else(|| active.state.interpreter.live.take());
        let (instance, history) = active.enter(instance.ok_or_else(|| Stop::fault("the session has no interpreter"))?);
        let completion = async {
            let program = match self.job {
                Job::Run(program) if program.in_session => program,
                job => return watch.over(instance.execute(job)).await?,
            };
            let (completion, journal) = watch.over(Box::pin(instance.record(program))).await??;
            let budget = &mut instance.run().context.budget;
            budget.work(0)?;
            let mut step = Step { journal, snapshot: None, fuel: budget.fuel_used() };
            if history.is_snapshot_due(&step, budget.guest_memory().saturating_add(self.services.guest.fixed_memory)) {
                step.snapshot = Some(instance.snapshot().await?);
            }
            instance.run().step = Some(step);
            Ok(completion)
        }
        .await;
        let run = active.run();
        *self.profiler = run.profiler.take();
        completion::interpret(run, completion?, &self.services.wording)
    }
}

/// A key stands for the code and its inputs: not for the limits, nor for the name of the program's file.
fn scoped_key(
    services: &Services,
    state: &SessionState,
    key: &Key,
    job: &Job,
    inputs: &[u8],
    stdin: &[u8],
) -> Result<ScopedKey, Error> {
    let request: Vec<&[u8]> = match job {
        Job::Evaluate(expression) => vec![b"eval", expression.source.as_bytes(), inputs],
        Job::Run(program) => {
            let arguments = program.arguments.iter().skip(1).map(String::as_bytes);
            [b"run", program.source.as_bytes(), &program.inputs, stdin].into_iter().chain(arguments).collect()
        }
    };
    state.scoped_key(key, &services.files, request)
}
