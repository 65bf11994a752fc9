//! The `fuelbox` command.

mod approval;
mod command_line;
mod commands;
mod execute;
mod exit;
mod input;
mod interrupt;
mod options;
mod report;
mod rows;
mod saving;
mod signals;
mod source;
mod terminal;
mod wording;

use clap::{CommandFactory, FromArgMatches};

use command_line::Command;
use exit::Exit;

/// Carries out the command line of this process, and returns its exit status.
#[doc(hidden)]
pub fn main() -> u8 {
    std::panic::set_hook(Box::new(|panic| terminal::error_line(&format!("fuelbox: internal error: {panic}"))));
    std::panic::catch_unwind(dispatch).unwrap_or(Exit::Fault) as u8
}

fn dispatch() -> Exit {
    let matches = Command::command().get_matches();
    let mut command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let (Some(options), Some((_, matches))) = (command.options(), matches.subcommand()) {
        options.order_mounts(matches);
    }
    let json = command.prints_json();
    let result = match command {
        Command::Eval(arguments) => commands::code::eval(arguments),
        Command::Run(arguments) => commands::code::run(arguments),
        Command::Exec(arguments) => commands::exec::exec(arguments),
        Command::Resume(arguments) => commands::resume::resume(arguments),
        Command::Call(arguments) => commands::call::call(arguments),
        Command::Repl(arguments) => commands::repl::repl(arguments),
        Command::Cost(arguments) => commands::cost::cost(arguments),
        Command::Changes(arguments) => commands::changes::changes(arguments),
        Command::Mcp(arguments) => commands::mcp::mcp(arguments),
        Command::Runtime(arguments) => commands::runtime::runtime(arguments),
        Command::Doctor(arguments) => commands::doctor::doctor(arguments),
        Command::Worker => commands::worker::worker(),
        Command::Policy(arguments) => commands::policy::policy(arguments),
    };
    result.unwrap_or_else(|error| report::error(&error, json))
}
