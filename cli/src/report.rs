//! Telling the user how a run ended.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use fuelbox::summary::{lasting_calls, paths};
use fuelbox::{Channel, Outcome, Status};
use serde_json::json;

use crate::exit::Exit;
use crate::{terminal, wording};

/// Prints the JSON object if it was asked for, and why the run failed if it did.
pub fn outcome(outcome: &Outcome, json: bool) -> Result<Exit> {
    if json {
        terminal::output_line(&serde_json::to_string(outcome)?);
    }
    ending(outcome, json)
}

/// Prints the result of a command. Unless it is to be `exact`, it ends with a line break.
pub fn reply(outcome: &Outcome, exact: bool) -> Result<()> {
    let Some(value) = &outcome.value else { return Ok(()) };
    let reply = value.as_str().map_or_else(|| serde_json::to_string(value), |text| Ok(text.into()))?;
    terminal::write(Channel::Stdout, reply.as_bytes());
    if !exact && !reply.ends_with('\n') {
        terminal::write(Channel::Stdout, b"\n");
    }
    Ok(())
}

/// The part of [`outcome`] that goes to standard error.
pub fn ending(outcome: &Outcome, json: bool) -> Result<Exit> {
    if !json {
        note_effects(outcome);
    }
    // Even with JSON, since whoever takes only its value would not know.
    if let Some(omissions) = outcome.changes.omissions() {
        terminal::error_line(&format!("fuelbox: {omissions}"));
    }
    if let Some(problem) = &outcome.error {
        let discarded = discarded(outcome).map(|note| format!(" ({note})")).unwrap_or_default();
        let labelled = |label| terminal::error_line(&format!("{label}: {}{discarded}", problem.message));
        match (outcome.status, &problem.traceback) {
            (Status::Blocked, _) => labelled("BLOCKED"),
            (Status::Limit, _) => labelled("LIMIT"),
            (Status::Conflict, _) => labelled("CONFLICT"),
            (Status::Cancelled, _) => terminal::error_line(&format!("CANCELLED{discarded}")),
            (Status::Suspended, _) => outcome.waiting.iter().for_each(|waiting| {
                terminal::error_line(&format!("SUSPENDED: it waits for {waiting}; answer with `fuelbox resume`"));
            }),
            _ if json => {}
            (_, Some(traceback)) if traceback.is_empty() => {}
            (_, Some(traceback)) => terminal::error_line(traceback.trim_end_matches('\n')),
            (_, None) => terminal::error_line(&format!("{}: {}", problem.kind, problem.message)),
        }
    }
    terminal::check()?;
    Ok(outcome.status.into())
}

/// Says on standard error what the output would not. A traceback comes after, and keeps its last line.
fn note_effects(outcome: &Outcome) {
    static ANNOUNCED: Mutex<Option<String>> = Mutex::new(None);
    if outcome.replayed {
        terminal::error_line("fuelbox: replayed the recorded outcome of this key; nothing was done again");
    }
    if let Some(id) = &outcome.changes.change_set
        && ANNOUNCED.lock().unwrap_or_else(PoisonError::into_inner).replace(id.clone()).as_ref() != Some(id)
    {
        terminal::error_line(&match outcome.replayed {
            true => format!("fuelbox: it left change set {id}; `fuelbox changes list` shows if that is still pending"),
            false => format!("fuelbox: the changes await review; see them with `fuelbox changes diff {id}`"),
        });
    }
    if let count @ 1.. = outcome.displays.iter().filter(|display| display.is_image()).count() {
        let pictures = if count == 1 { "a picture".into() } else { format!("{count} pictures") };
        terminal::error_line(&format!("fuelbox: the program showed {pictures}, which only --json prints"));
    }
    if let Some(calls) = lasting_calls(&outcome.effects).filter(|_| !outcome.is_ok()) {
        terminal::error_line(&format!("fuelbox: these calls are not undone: {calls}"));
    }
    if let Some(note) = discarded(outcome).filter(|_| matches!(outcome.status, Status::Ok | Status::Error)) {
        terminal::error_line(&format!("fuelbox: {note}"));
    }
}

fn discarded(outcome: &Outcome) -> Option<String> {
    let changes = &outcome.changes.discarded;
    (!changes.is_empty()).then(|| format!("discarded the changes to {}", paths(changes)))
}

/// With `--json` there is an object for this too, so that a caller can pair answers with requests.
pub fn error(error: &anyhow::Error, json: bool) -> Exit {
    let exit = Exit::from(error);
    let (label, status, kind) = match exit {
        Exit::Fault => ("fuelbox: internal error", "error", "internal"),
        Exit::Conflict => ("CONFLICT", "conflict", "conflict"),
        _ => ("fuelbox: error", "error", "usage"),
    };
    let message = message(error);
    if json {
        let error = json!({"kind": kind, "message": message, "traceback": null});
        terminal::output_line(&json!({"status": status, "value": null, "error": error}).to_string());
    }
    terminal::error_line(&format!("{label}: {message}"));
    exit
}

/// The chain of causes, as far as an error of the library's, whose message is complete without its source.
pub fn message(error: &anyhow::Error) -> String {
    let mut parts = Vec::new();
    for cause in error.chain() {
        if let Some(own) = cause.downcast_ref::<fuelbox::Error>() {
            parts.push(own.clone().worded(&wording::wording()).to_string());
            break;
        }
        parts.push(cause.to_string());
    }
    parts.join(": ")
}
