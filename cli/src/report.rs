//! Telling the user how a run ended.

use anyhow::Result;
use fuelbox::{Outcome, Status};

use crate::exit::Exit;
use crate::terminal;

/// Prints the JSON object if it was asked for, and why the run failed if it did.
pub fn outcome(outcome: &Outcome, json: bool) -> Result<Exit> {
    if json {
        terminal::output_line(&serde_json::to_string(outcome)?);
    }
    if let Some(problem) = &outcome.error {
        let labelled = |label| terminal::error_line(&format!("{label}: {}", problem.message));
        match (outcome.status, &problem.traceback) {
            (Status::Blocked, _) => labelled("BLOCKED"),
            (Status::Limit, _) => labelled("LIMIT"),
            (Status::Conflict, _) => labelled("CONFLICT"),
            (Status::Cancelled, _) => terminal::error_line("CANCELLED"),
            _ if json => {}
            (_, Some(traceback)) if traceback.is_empty() => {}
            (_, Some(traceback)) => terminal::error_line(traceback.trim_end_matches('\n')),
            (_, None) => labelled(&problem.kind),
        }
    }
    terminal::check()?;
    Ok(outcome.status.into())
}

pub fn error(error: &anyhow::Error) -> Exit {
    let exit = Exit::from(error);
    let label = if exit == Exit::Fault { "internal error" } else { "error" };
    terminal::error_line(&format!("fuelbox: {label}: {error:#}"));
    exit
}
