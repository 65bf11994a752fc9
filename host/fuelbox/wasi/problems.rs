//! What is said of a program that cannot be loaded, or that fails.

use fuelbox_core::{Stop, text};
use fuelbox_engine::wasi::Exit;

use crate::{Exceeded, Problem, Remedy, WasiLimit};

const MAX_TEXT_SHOWN: usize = 1000;
const MAX_FRAMES_SHOWN: usize = 50;

pub(super) fn exceeded(limit: WasiLimit, what: &str) -> Stop {
    let message = format!("{what}; {}", Remedy::RaiseWasiLimit(limit));
    Stop::CallLimit { exceeded: Exceeded::Wasi(limit), message }
}

/// For a module that is no program which can be run.
pub(crate) fn invalid(name: &str, reason: String) -> Problem {
    Problem::new("InvalidModule", format!("cannot run {}: {}", shown(name.into()), shown(reason)))
}

/// `None` for a success. `refusal` is the last that the program was given, of which it learnt only a number.
pub(crate) fn problem_of(exit: Exit, refusal: Option<&str>) -> Option<Problem> {
    let refusal = refusal.map(|refusal| format!("; it was last refused because {refusal}")).unwrap_or_default();
    match exit {
        Exit::Code(0) => None,
        Exit::Code(status) => {
            let mut problem = Problem::new("exit", format!("the program ended with status {status}{refusal}"));
            problem.exit_code = Some(status);
            Some(problem)
        }
        Exit::Trap(message, functions) => {
            let mut problem = Problem::new("trap", shown(message) + &refusal);
            let frames = functions.into_iter().take(MAX_FRAMES_SHOWN).rev();
            let frames = String::from_iter(frames.map(|name| format!("  in {}\n", shown(name))));
            problem.traceback =
                Some(format!("Backtrace (most recent call last):\n{frames}trap: {}\n", problem.message));
            Some(problem)
        }
    }
}

fn shown(hostile: String) -> String {
    text::one_line(&text::abridge(hostile, MAX_TEXT_SHOWN))
}
