//! `fuelbox repl`.

mod statement;

use std::io::{IsTerminal, stdin};

use anyhow::{Context, Result};
use clap::Args;
use fuelbox::{Channel, Limits, Session, Status, Value, decode_text};
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor, EventHandler, KeyEvent};

use super::code;
use crate::execute::{ExitScope, execute};
use crate::exit::Exit;
use crate::input::{self, Lines, Variables};
use crate::interrupt::is_terminating;
use crate::options::Options;
use crate::saving::{KeptSession, SessionFlag};
use crate::{report, terminal};
use statement::PendingStatement;

const EXIT_CALLS: [&str; 6] = ["exit()", "quit()", "exit(0)", "quit(0)", "sys.exit()", "sys.exit(0)"];

#[derive(Args)]
pub struct Repl {
    #[command(flatten)]
    session: SessionFlag,
    #[command(flatten)]
    variables: Variables,
    #[command(flatten)]
    pub options: Options,
}

pub fn repl(Repl { session, variables, options }: Repl) -> Result<Exit> {
    let sandbox = options.sandbox()?;
    let limits = &sandbox.policy().limits;
    let (kept, variables) = (session.open(&sandbox)?, input::variables(&variables, limits)?);
    let mut repl = ReplState { session: sandbox.session(), kept, variables, json: options.json, failure_to_save: None };
    let exit = read_and_run(&mut repl, limits)?;
    Ok(repl.failure_to_save.unwrap_or(exit))
}

fn read_and_run(repl: &mut ReplState, limits: &Limits) -> Result<Exit> {
    let mut reader = Reader::new(limits)?;
    let mut statement = PendingStatement::default();
    loop {
        let line = match reader.read(if statement.is_empty() { ">>> " } else { "... " })? {
            Input::Line(line) => line,
            Input::Interrupted => {
                statement.take();
                continue;
            }
            Input::End => return Ok(repl.run(statement.take())?.unwrap_or(Exit::Done)),
        };
        if statement.ends_before(&line)
            && let Some(exit) = repl.run(statement.take())?
        {
            return Ok(exit);
        }
        if statement.push(&line)
            && let Some(exit) = repl.run(statement.take())?
        {
            return Ok(exit);
        }
    }
}

struct ReplState {
    session: Session,
    /// In its place, with `--session`.
    kept: Option<KeptSession>,
    /// Passed to each run until one has kept them.
    variables: Vec<(String, Value)>,
    json: bool,
    failure_to_save: Option<Exit>,
}

impl ReplState {
    /// Returns a status if the loop is to end.
    fn run(&mut self, source: String) -> Result<Option<Exit>> {
        if source.trim().is_empty() {
            return Ok(None);
        }
        if EXIT_CALLS.contains(&source.trim()) {
            return Ok(Some(Exit::Done));
        }
        let request = code::request(source, self.variables.clone()).file_name("<stdin>").arguments([""]);
        terminal::check_writable()?;
        let session = self.kept.as_mut().map_or(&mut self.session, |kept| &mut kept.session);
        let outcome =
            execute(ExitScope::Series, |cancellation| session.run(code::attach(request, self.json, cancellation)))?;
        if !matches!(outcome.status, Status::Limit | Status::Cancelled) {
            self.variables.clear();
        }
        if terminal::is_terminal(Channel::Stdout) {
            terminal::end_line(Channel::Stdout);
        }
        if let Some(repr) = outcome.repr.as_ref().filter(|_| !self.json && outcome.value != Some(Value::None)) {
            terminal::output_line(repr);
        }
        // After each statement, so that a kill loses none. The session goes on in memory if that fails.
        self.failure_to_save =
            self.kept.as_mut().and_then(|kept| kept.save().err()).map(|error| report::error(&error, false));
        let exit = report::outcome(&outcome, self.json)?;
        if is_terminating() {
            return Ok(Some(Exit::Cancelled));
        }
        let is_final = outcome.error.is_some_and(|problem| match outcome.status {
            Status::Limit => matches!(problem.kind.as_str(), "session.fuel" | "session.timeout"),
            _ => problem.exit_code.is_some(),
        });
        Ok(is_final.then_some(exit))
    }
}

enum Input {
    Line(String),
    Interrupted,
    End,
}

enum Reader {
    Terminal(Box<DefaultEditor>),
    Pipe(Lines),
}

impl Reader {
    fn new(limits: &Limits) -> Result<Self> {
        if !stdin().is_terminal() {
            return Ok(Self::Pipe(Lines::new(limits)?));
        }
        let config = Config::builder().auto_add_history(true).max_history_size(1000)?.build();
        let mut editor = DefaultEditor::with_config(config)?;
        editor.bind_sequence(KeyEvent::from('\t'), EventHandler::Simple(rustyline::Cmd::Insert(1, "    ".into())));
        terminal::error_line(concat!("fuelbox ", env!("CARGO_PKG_VERSION"), ", Python 3.13. Ctrl-D leaves."));
        Ok(Self::Terminal(Box::new(editor)))
    }

    fn read(&mut self, prompt: &str) -> Result<Input> {
        match self {
            Self::Terminal(editor) => match editor.readline(prompt) {
                Ok(line) => Ok(Input::Line(line)),
                Err(ReadlineError::Interrupted) => Ok(Input::Interrupted),
                Err(ReadlineError::Eof) => Ok(Input::End),
                Err(error) => Err(error).context("cannot read from the terminal"),
            },
            Self::Pipe(lines) => match lines.next()? {
                Some(line) => decode_text(&line).map(Input::Line).with_context(|| format!("line {}", lines.number)),
                None => Ok(Input::End),
            },
        }
    }
}
