//! Commands: single operations that the host carries out itself, without the interpreter.

mod call;

use std::fmt;

pub use call::Call;
use call::Command;

use crate::files::{Failure, Written, errno};
use crate::keys::Keyed;
use crate::run::{History, Limit, Run, Scope, Stop, Task};
use crate::{Error, Outcome, Problem, Sandbox, Status, Usage, Value, text};

pub(crate) const AVAILABLE: [&str; 3] = ["read_file", "write_file", "delete_file"];

/// Known by name, so that allowing one is not mistaken for a slip.
pub(crate) const UNAVAILABLE: [&str; 2] = ["http_get", "http_request"];

/// The fuel that any command costs, on top of its file operations.
const COMMAND_FUEL: u64 = 1000;

const LONGEST_NAME_SHOWN: usize = 200;

/// A stream of commands under one budget: together they have the limits of one run. Time between them is free.
///
/// Each command is a transaction of its own.
///
/// ```
/// use fuelbox::{Call, Policy, Sandbox, Status};
///
/// let mut policy = Policy::default();
/// policy.limits.operations = 2;
/// let mut calls = Sandbox::new(policy)?.calls();
///
/// calls.call(Call::write_file("/tmp/note.txt", "hello"))?;
/// assert_eq!(calls.call(Call::read_file("/tmp/note.txt"))?.value, Some("hello".into()));
/// assert_eq!(calls.call(Call::read_file("/tmp/note.txt"))?.status, Status::Limit);
/// # Ok::<(), fuelbox::Error>(())
/// ```
pub struct Calls {
    sandbox: Sandbox,
    history: History,
}

impl Calls {
    pub(crate) fn new(sandbox: Sandbox) -> Self {
        Self { sandbox, history: History::new(Scope::Stream) }
    }

    /// Carries out the next command. One that is not on the allowlist is refused, whatever its arguments.
    pub fn call(&mut self, call: Call) -> Result<Outcome, Error> {
        let command = self.sandbox.policy().allows(&call.name).then(|| call.command()).transpose()?;
        let keyed = |(key, command): (_, Command<'_>)| Keyed::new(key, self.sandbox.files(), &command.request());
        let key = call.key.as_ref().zip(command).map(keyed).transpose()?;
        let mut run = Run::begin(&self.sandbox, &self.history, true, call.cancellation.clone());
        let announced = pollster::block_on(run.announce(&self.sandbox, Task::Command(&call.name), key.as_ref()));
        let ending = announced.and_then(|settled| {
            run.budget.operation()?;
            run.budget.work(COMMAND_FUEL)?;
            match (settled, command) {
                (Some(outcome), _) => Ok(outcome),
                (None, Some(command)) => carry_out(&mut run, command),
                (None, None) => Ok(not_allowed(&call.name)),
            }
        });
        run.finish(&mut self.history, ending)
    }

    /// What the stream has used so far.
    pub fn usage(&self) -> Usage {
        self.history.spent
    }
}

impl fmt::Debug for Calls {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Calls").field("usage", &self.usage()).finish_non_exhaustive()
    }
}

fn not_allowed(name: &str) -> Outcome {
    let name = text::one_line(&text::abridge(name.to_owned(), LONGEST_NAME_SHOWN));
    Outcome::failure(Status::Blocked, Problem::new("command", format!("command '{name}' not on the allowlist")))
}

fn carry_out(run: &mut Run, command: Command<'_>) -> Result<Outcome, Stop> {
    let path = command.path();
    let shown = text::one_line(path);
    let room = run.budget.output_left().min(run.budget.memory_left());
    let reply = run.with_files(|files, meter| match command {
        Command::Read { .. } => files.read_file(meter, path, room.saturating_add(1)),
        Command::Write { text, .. } => Ok(match files.write_file(meter, path, text.as_bytes())? {
            Written::Now => format!("wrote {shown}").into_bytes(),
            Written::Already => format!("wrote {shown} (idempotent: already done)").into_bytes(),
        }),
        Command::Delete { .. } => files.delete_file(meter, path).map(|()| format!("deleted {shown}").into_bytes()),
    });
    let failed = |status, kind: &str, message| Ok(Outcome::failure(status, Problem::new(kind, message)));
    let reply = match reply {
        Ok(reply) => reply,
        Err(Failure::Refused(reason)) => return failed(Status::Blocked, "PermissionError", reason),
        Err(Failure::Errno(number)) => {
            let (class, description) = errno::describe(number);
            return failed(Status::Error, class, format!("[Errno {number}] {description}: '{shown}'"));
        }
        Err(Failure::Stopped) => return Err(run.budget.reason_for_stopping()),
        Err(Failure::Fault(message)) => return Err(Stop::Fault(message)),
    };
    if reply.len() as u64 > run.budget.output_left() {
        return Err(Stop::Limit(Limit::Output));
    }
    run.budget.hold(reply.len() as u64)?;
    run.budget.output(reply.len() as u64)?;
    match text::decode_text(&reply) {
        Ok(reply) => Ok(Outcome { value: Some(Value::Str(reply)), ..Outcome::success() }),
        Err(cause) => failed(Status::Error, "UnicodeDecodeError", format!("'{shown}': {cause}")),
    }
}
