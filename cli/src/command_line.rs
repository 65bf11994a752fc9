//! The list of subcommands. Each has its arguments in its own module.

use clap::Parser;

use crate::commands::call::CallArguments;
use crate::commands::changes::Changes;
use crate::commands::code::{Eval, Run};
use crate::commands::cost::Cost;
use crate::commands::doctor::Doctor;
use crate::commands::exec::Exec;
use crate::commands::mcp::Mcp;
use crate::commands::policy::Policy;
use crate::commands::repl::Repl;
use crate::commands::resume::Resume;
use crate::commands::runtime::Runtime;
use crate::options::Options;

const AFTER_HELP: &str = "\
Examples:
  fuelbox eval 'round(sum(orders) / len(orders), 2)' --var 'orders=[250.0,180.0,90.0]'
  fuelbox run report.py --read data --write out
  fuelbox exec tool.wasm --write out -- --verbose
  fuelbox call read_file '{\"path\":\"report.txt\"}' --read .

Exit status:
  0 done               1 the code raised    2 wrong usage    3 blocked by the policy
  4 a limit was hit    5 fuelbox's fault    6 a conflict     7 suspended
  130 cancelled";

/// Runs the Python that AI agents write, in a sandbox with a budget, and only the files and hosts you open to it
#[derive(Parser)]
// Only the chosen subcommand has its arguments built, which shortens every start.
#[command(name = "fuelbox", version, after_help = AFTER_HELP, defer = true)]
pub enum Command {
    /// Evaluate one expression, within an allowlist of syntax, and print its repr
    Eval(Eval),
    /// Run a Python program
    Run(Run),
    /// Run a WASI program, written in any language
    Exec(Exec),
    /// Answer the question of a run or a command that --suspend has paused, and let it go on
    Resume(Resume),
    /// Carry out one command, or a stream of them: read_file, write_file, delete_file, http_get, http_request, a tool
    Call(CallArguments),
    /// Start a session whose variables last, even when a run hits a limit
    Repl(Repl),
    /// Measure the fuel of expressions, or of each line and function of a program
    Cost(Cost),
    /// List, read, apply or discard what runs on a --review mount have left
    Changes(Changes),
    /// Print what these flags and policy file open at each boundary, and warn of risky combinations
    Policy(Policy),
    /// Serve the sandbox to an MCP client
    Mcp(Mcp),
    /// Install, list or remove the CPython runtime
    Runtime(Runtime),
    /// Check that fuelbox works on this machine, and print a report to send with a bug
    Doctor(Doctor),
    #[command(hide = true)]
    Worker,
}

impl Command {
    pub fn options(&mut self) -> Option<&mut Options> {
        match self {
            Self::Eval(Eval { options, .. })
            | Self::Run(Run { options, .. })
            | Self::Exec(Exec { options, .. })
            | Self::Resume(Resume { options, .. })
            | Self::Call(CallArguments { options, .. })
            | Self::Repl(Repl { options, .. })
            | Self::Cost(Cost { options, .. })
            | Self::Mcp(Mcp { options, .. })
            | Self::Policy(Policy { options, .. }) => Some(options),
            Self::Changes(_) | Self::Runtime(_) | Self::Doctor(_) | Self::Worker => None,
        }
    }

    pub fn prints_json(&mut self) -> bool {
        match self {
            Self::Changes(changes) => changes.json,
            Self::Runtime(runtime) => runtime.json,
            Self::Doctor(doctor) => doctor.json,
            _ => self.options().is_some_and(|options| options.json),
        }
    }
}
