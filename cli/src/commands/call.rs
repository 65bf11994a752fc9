//! `fuelbox call`.

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use fuelbox::{Call, Channel, Error, Outcome, Sandbox, Value, decode_text};

use crate::execute::{ExitScope, execute};
use crate::exit::Exit;
use crate::input::{self, Lines};
use crate::options::{KEY_HELP, Options};
use crate::saving::{SuspendFlag, SuspensionFile};
use crate::{report, terminal};

const LINE_FORMAT: &str = r#"a line is {"command": "...", "args": {...}}, with an optional "key": "...""#;

#[derive(Args)]
pub struct CallArguments {
    /// The command. Without one, lines of {"command": ..., "args": {...}} are read from standard input,
    /// and share one budget. A line may also have a "key"
    name: Option<String>,
    /// Its arguments as a JSON object, or @FILE for a file that holds one
    #[arg(value_name = "JSON", default_value = "{}", hide_default_value = true)]
    arguments: String,
    #[arg(long, help = KEY_HELP, requires = "name")]
    key: Option<String>,
    #[command(flatten)]
    suspend: SuspendFlag,
    #[command(flatten)]
    pub options: Options,
}

pub fn call(CallArguments { name, arguments, key, suspend, options }: CallArguments) -> Result<Exit> {
    ensure!(name.is_some() || suspend.path().is_none(), "--suspend is for one command, not for a stream of them");
    let (sandbox, suspension) = suspend.open(&options, None)?;
    let Some(name) = name else { return stream(&sandbox, options.json) };
    let arguments = input::json(&arguments, &sandbox.policy().limits).context("the command's arguments")?;
    // On its own, a file's text reaches a pipe exactly as it is.
    let exact = name == "read_file" && !terminal::is_terminal(Channel::Stdout);
    let call = key.into_iter().fold(Call::new(name, arguments), Call::key);
    send_and_report(|call| sandbox.call(call), call, ExitScope::Single, options.json, exact, Some(&suspension))
}

/// Goes on after a refusal or a bad line, stops at a limit, and ends with the first status that is not zero.
fn stream(sandbox: &Sandbox, json: bool) -> Result<Exit> {
    let mut calls = sandbox.calls();
    let mut lines = Lines::new(&sandbox.policy().limits)?;
    let mut first_failure = None;
    while let Some(line) = lines.next()? {
        let result = parse(&line).and_then(|call| {
            call.map(|call| send_and_report(|call| calls.call(call), call, ExitScope::Series, json, false, None))
                .transpose()
        });
        let exit = match result.with_context(|| format!("line {}", lines.number)) {
            Ok(exit) => exit.unwrap_or(Exit::Done),
            Err(error) => report::error(&error, json),
        };
        first_failure = first_failure.or((exit != Exit::Done).then_some(exit));
        if matches!(exit, Exit::Limit | Exit::Cancelled | Exit::Fault) {
            break;
        }
    }
    Ok(first_failure.unwrap_or(Exit::Done))
}

/// `None` for a blank line.
fn parse(line: &[u8]) -> Result<Option<Call>> {
    let line = decode_text(line)?;
    if line.trim().is_empty() {
        return Ok(None);
    }
    let Value::Dict(members) = Value::from_json(&line)? else { bail!("{LINE_FORMAT}") };
    let (mut command, mut arguments, mut key) = (None, None, None);
    for (name, value) in members {
        match (name.as_str().unwrap_or_default(), value) {
            ("command", Value::Str(name)) if command.is_none() => command = Some(name),
            ("args", value) if arguments.is_none() => arguments = Some(value),
            ("key", Value::Str(text)) if key.is_none() => key = Some(text),
            ("key", Value::None) => {}
            (name, _) => bail!("unexpected {name:?}; {LINE_FORMAT}"),
        }
    }
    let command = command.with_context(|| format!("\"command\" is missing; {LINE_FORMAT}"))?;
    let call = Call::new(command, arguments.unwrap_or(Value::Dict(Vec::new())));
    Ok(Some(key.into_iter().fold(call, Call::key)))
}

fn send_and_report(
    send: impl FnOnce(Call) -> Result<Outcome, Error>,
    call: Call,
    scope: ExitScope,
    json: bool,
    exact: bool,
    suspension: Option<&SuspensionFile>,
) -> Result<Exit> {
    terminal::check_writable()?;
    let outcome = execute(scope, |cancellation| send(call.cancellation(cancellation)))?;
    suspension.map_or(Ok(()), |file| file.keep(&outcome))?;
    if !json {
        report::reply(&outcome, exact)?;
    }
    report::outcome(&outcome, json)
}
