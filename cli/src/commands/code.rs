//! `fuelbox eval` and `fuelbox run`.

use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use fuelbox::{Cancellation, Request, Sandbox, Value};

use crate::execute::{ExitScope, execute};
use crate::exit::Exit;
use crate::input::Variables;
use crate::options::{KEY_HELP, Options};
use crate::rows::{self, RowOptions};
use crate::saving::{KeptSession, SessionFlag, SuspendFlag, SuspensionFile};
use crate::{input, report, source, terminal};

#[derive(Args)]
pub struct Eval {
    /// The expression, or - to read it from standard input
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    #[arg(long, help = KEY_HELP)]
    key: Option<String>,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    rows: RowOptions,
}

#[derive(Args)]
pub struct Run {
    /// The program, or - to read it from standard input
    #[arg(required_unless_present = "code", conflicts_with = "code")]
    file: Option<PathBuf>,
    /// The program's text, in place of a file
    #[arg(short = 'c', allow_hyphen_values = true)]
    code: Option<String>,
    /// The rest of sys.argv
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
    /// What input() and sys.stdin read: a file, or - for fuelbox's own standard input
    #[arg(long, value_name = "FILE|-")]
    stdin: Option<PathBuf>,
    #[arg(long, help = KEY_HELP)]
    key: Option<String>,
    #[command(flatten)]
    session: SessionFlag,
    #[command(flatten)]
    suspend: SuspendFlag,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    pub options: Options,
}

pub fn eval(Eval { expression, key, variables, options, rows }: Eval) -> Result<Exit> {
    let sandbox = options.sandbox()?;
    let limits = &sandbox.policy().limits;
    let source = if expression == "-" { source::read(Path::new("-"), &options, sandbox.policy())? } else { expression };
    let variables = input::variables(&variables, limits)?;
    if let Some(path) = &rows.rows {
        return rows::evaluate(&sandbox, &source, variables, path, &rows);
    }
    let request = request(source, variables);
    let request = key.into_iter().fold(request, Request::key);
    let outcome = execute(ExitScope::Single, |cancellation| sandbox.eval(attach(request, options.json, cancellation)))?;
    if let Some(repr) = outcome.repr.as_ref().filter(|_| !options.json) {
        terminal::output_line(repr);
    }
    report::outcome(&outcome, options.json)
}

pub fn run(Run { file, code, arguments, stdin, key, session, suspend, variables, options }: Run) -> Result<Exit> {
    let both_on_stdin = [&file, &stdin].iter().all(|path| path.as_deref().is_some_and(input::is_stdin));
    ensure!(!both_on_stdin, "standard input cannot be both the program and its --stdin");
    let (sandbox, suspension) = suspend.open(&options, Some(&session))?;
    let limits = &sandbox.policy().limits;
    let read = |path| source::read(path, &options, sandbox.policy());
    let (source, file_name, first_argument) = match &file {
        Some(path) if input::is_stdin(path) => (read(path)?, "<stdin>".into(), "-".into()),
        Some(path) => (read(path)?, path.to_string_lossy(), path.to_string_lossy()),
        None => (code.unwrap_or_default(), "<string>".into(), "-c".into()),
    };
    let mut request = request(source, input::variables(&variables, limits)?)
        .file_name(file_name)
        .arguments(iter::once(first_argument.into_owned()).chain(arguments));
    if let Some(path) = stdin {
        request = request.stdin(input::bytes(&path, limits.memory)?);
    }
    run_and_keep(&sandbox, key.into_iter().fold(request, Request::key), &session, &suspension, options.json)
}

/// Runs or resumes, and saves whatever is to last before it reports the outcome.
pub(super) fn run_and_keep(
    sandbox: &Sandbox,
    request: Request,
    session: &SessionFlag,
    suspension: &SuspensionFile,
    json: bool,
) -> Result<Exit> {
    let mut kept = session.open(sandbox)?;
    if json {
        terminal::check_writable()?;
    }
    let outcome = execute(ExitScope::Single, |cancellation| match &mut kept {
        Some(kept) => kept.session.run(attach(request, json, cancellation)),
        None => sandbox.run(attach(request, json, cancellation)),
    })?;
    let saved = suspension.keep(&outcome).and_then(|()| kept.as_mut().map_or(Ok(()), KeptSession::save));
    // Only a resumed command has a value and no `repr`.
    if outcome.repr.is_none() && !json {
        report::reply(&outcome, false)?;
    }
    match saved {
        Err(error) if outcome.is_ok() => {
            Err(error.context("the run succeeded and is committed, but its session is not saved"))
        }
        saved => saved.and_then(|()| report::outcome(&outcome, json)),
    }
}

pub(super) fn request(source: String, variables: Vec<(String, Value)>) -> Request {
    variables.into_iter().fold(Request::new(source), |request, (name, value)| request.input(name, value))
}

/// Output is streamed, unless it is to be part of the JSON object. Losing any of it cancels the run.
pub(super) fn attach(request: Request, json: bool, cancellation: &Cancellation) -> Request {
    let (request, cancellation) = (request.cancellation(cancellation), cancellation.clone());
    if json {
        return request;
    }
    request.on_output(move |channel, bytes| {
        terminal::write(channel, bytes);
        if terminal::is_lost() {
            cancellation.cancel();
        }
    })
}
