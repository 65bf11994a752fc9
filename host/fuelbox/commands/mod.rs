//! Commands: single operations that the host carries out itself, without the interpreter.

mod arguments;
mod files;
mod tools;

use fuelbox_core::policy::COMMANDS;
use fuelbox_core::value::codec;
use fuelbox_core::{Budget, Stop, text};
use fuelbox_tools::{CallError, Toolbox};

use self::arguments::FileCommand;
use crate::run::{self, ActiveRun, RunOptions, SavedWork, SessionState, Task, Work};
use crate::services::Services;
use crate::{Call, Denial, Error, Outcome, Problem, Rule, Status};

/// The fuel that any command costs, on top of its file operations.
const COMMAND_FUEL: u64 = 1000;

const MAX_NAME_SHOWN: usize = 200;

/// A command whose arguments have been checked.
enum Command<'a> {
    NotAllowed(Problem),
    File(FileCommand<'a>),
    Tool { name: &'a str, encoded: Vec<u8>, canonical: String },
}

pub(crate) async fn execute(services: &Services, call: Call, state: &mut SessionState) -> Result<Outcome, Error> {
    let options = RunOptions {
        cancellation: call.cancellation.clone(),
        approver: call.approver.clone(),
        tool_context: call.context.clone(),
        ..RunOptions::new(Task::command(&call.name))
    };
    start(services, call, options, state).await
}

/// The `options` may hold the resumption of this very command.
pub(crate) async fn start(
    services: &Services,
    call: Call,
    mut options: RunOptions,
    state: &mut SessionState,
) -> Result<Outcome, Error> {
    let command = Command::new(services, options.toolbox(services), &call)?;
    if let Some((key, request)) = call.key.as_ref().zip(command.request()) {
        options.key = Some(state.scoped_key(key, &services.files, request)?);
    }
    options.task = Task::command(&call.name);
    options.allow_suspension(services, || {
        let Call { name, arguments, shows_images, .. } = call.clone();
        SavedWork::Command { name, arguments, shows_images }
    });
    run::drive(services, state, options, command).await
}

impl<'a> Command<'a> {
    fn new(services: &Services, toolbox: &Toolbox, call: &'a Call) -> Result<Self, Error> {
        let name = call.name.as_str();
        let is_tool = toolbox.has(name);
        let is_allowed = match is_tool {
            true => toolbox.readmit(name, None).is_ok(),
            false => COMMANDS.contains(&name) && services.policy.allows(name),
        };
        if !is_allowed {
            return Ok(Self::NotAllowed(not_allowed(services, name)));
        }
        if !is_tool {
            return FileCommand::parse(call).map(Self::File);
        }
        let canonical = match toolbox.admit(name, &mut call.arguments.clone()) {
            Ok(admitted) => admitted.canonical.to_string(),
            Err(CallError::Invalid(message)) => return Err(Error::input(text::one_line(&message))),
            // The run refuses it again, and logs that.
            Err(_) => String::new(),
        };
        let encoded = codec::encode_input(&call.arguments);
        let encoded = encoded.map_err(|cause| Error::input(format!("{name}: an argument {cause}")))?;
        Ok(Self::Tool { name, encoded, canonical })
    }

    /// What a key stands for. A command that will be refused claims none.
    fn request(&self) -> Option<Vec<&[u8]>> {
        match self {
            Self::File(command) => Some(command.request()),
            Self::Tool { name, canonical, .. } if !canonical.is_empty() => {
                Some(vec![b"tool", name.as_bytes(), canonical.as_bytes()])
            }
            _ => None,
        }
    }
}

impl Work for Command<'_> {
    async fn perform(self, active: &mut ActiveRun<'_>) -> Result<Outcome, Stop> {
        let scope = active.state.scope;
        let run = active.run();
        match self {
            Self::Tool { name, encoded, .. } => tools::carry_out(run, name, &encoded).await,
            Self::File(command) => {
                charge(&mut run.context.budget)?;
                files::carry_out(run, command, scope).await
            }
            Self::NotAllowed(problem) => {
                charge(&mut run.context.budget)?;
                Ok(Outcome::failure(Status::Blocked, problem))
            }
        }
    }

    fn charge_replay(budget: &mut Budget) -> Result<(), Stop> {
        charge(budget)
    }
}

fn charge(budget: &mut Budget) -> Result<(), Stop> {
    budget.operation()?;
    budget.work(COMMAND_FUEL)
}

fn not_allowed(services: &Services, name: &str) -> Problem {
    let denial = if COMMANDS.contains(&name) || services.policy.approval.contains_key(name) {
        services.policy.permissions().denial(name)
    } else {
        let shown = text::one_line(&text::abridge(name.into(), MAX_NAME_SHOWN));
        let reason = format!("command '{shown}' not on the allowlist");
        Denial::new(Rule::Command(shown), reason)
    };
    Problem::new("command", denial.reason.clone()).with_denial(denial)
}
