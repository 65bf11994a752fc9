//! Asking the person at the terminal.

use std::io::{self, IsTerminal};

use fuelbox::{Approver, Question};
use rustyline::DefaultEditor;
use rustyline::config::{Behavior, Config};
use rustyline::error::ReadlineError;

use crate::commands::interrupt;
use crate::terminal;

/// `None` when nobody would see a question.
pub fn at_terminal() -> Option<Approver> {
    io::stderr().is_terminal().then(|| Approver::new(ask))
}

fn ask(question: &Question) -> bool {
    // The terminal itself is read, since standard input may be the program or its data.
    if cfg!(unix) && std::fs::File::open("/dev/tty").is_err() {
        return false;
    }
    terminal::error_line(&format!("fuelbox: approval is needed for\n  {question}"));
    let editor = DefaultEditor::with_config(Config::builder().behavior(Behavior::PreferTerm).build());
    match editor.and_then(|mut editor| editor.readline("Allow it? [y/N] ")) {
        Ok(answer) => ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()),
        Err(ReadlineError::Interrupted) => {
            interrupt::interrupted();
            false
        }
        Err(_) => false,
    }
}
