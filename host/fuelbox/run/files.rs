//! Asking the approver about a run's reads and changes, and repeating its lookups after a pause.

use fuelbox_core::audit::Event;
use fuelbox_core::error::explain;
use fuelbox_core::{Budget, Stop, text};
use fuelbox_files::{EntryKind, Failure, Metadata, Proposal, Transaction, disk};
use serde_json::json;

use super::context::RunContext;
use super::record::Task;
use crate::{Change, Denial, Limit, Outcome, Question, Value};

type Listing = Vec<(String, EntryKind)>;

impl RunContext {
    /// What was at `path` before a pause, or else what is there `now`.
    pub(super) fn repeat_stat(&mut self, path: &str, now: Result<Metadata, Failure>) -> Result<Metadata, Failure> {
        let Some(transcript) = &mut self.transcript else { return now };
        transcript.look_up(|it| &mut it.metadata, path, now, |_| 0)
    }

    /// As [`repeat_stat`](Self::repeat_stat), for what was in a folder.
    pub(super) fn repeat_listing(&mut self, path: &str, now: Result<Listing, Failure>) -> Result<Listing, Failure> {
        let Some(transcript) = &mut self.transcript else { return now };
        let size = |entries: &Listing| entries.iter().map(|(name, _)| name.len() + 32).sum();
        transcript.look_up(|it| &mut it.listings, path, now, size)
    }
}

/// Carries out an operation, asking about each read that needs it.
pub(super) async fn ask_and_operate<T>(
    context: &mut RunContext,
    files: &mut Transaction,
    mut operation: impl FnMut(&mut Transaction, &mut Budget) -> Result<T, Failure>,
) -> Result<Result<T, Failure>, Stop> {
    loop {
        let before = context.budget.mark();
        let path = match operation(files, &mut context.budget) {
            Err(Failure::NeedsApproval(path)) => path,
            result => return Ok(result),
        };
        context.budget.rewind(before);
        let verdict = Box::pin(ask_to_read(context, &path, false)).await?;
        if let Err(failure) = files.answer_read(&mut context.budget, path, verdict.map_err(|denial| denial.reason)) {
            return Ok(Err(failure));
        }
    }
}

/// If it is `replayed`, only a recorded result is at stake.
pub(super) async fn ask_to_read(
    context: &mut RunContext,
    path: &str,
    replayed: bool,
) -> Result<Result<(), Denial>, Stop> {
    let question = Question { replayed, ..question("read_file", path, Vec::new(), None) };
    context.ask(question, json!({ "path": path })).await
}

/// Asks about each change that needs it, now that its content is final. Returns the outcome if one is refused.
pub(super) async fn ask_about_changes(
    context: &mut RunContext,
    files: &mut Transaction,
) -> Result<Option<Outcome>, Stop> {
    if let Err(failure) = files.check_new_modules(&mut context.budget) {
        return outcome_of(context, failure).map(Some);
    }
    for Proposal { command, change } in files.proposals() {
        let path = &change.path;
        let appends = files.addition_to_unreadable(path).is_some();
        if !appends
            && let Err(failure) =
                ask_and_operate(context, files, |files, meter| files.check_showing(meter, path)).await?
        {
            return outcome_of(context, failure).map(Some);
        }
        let mut logged = json!({ "path": path });
        let mut details = Vec::from_iter(change.directory.then_some(("directory", Value::Bool(true))));
        if let Some(bytes) = shown_content(files, &change, context.budget.limits().memory)? {
            logged["sha256"] = disk::digest(&bytes).into();
            // A command's text has been put in the encoding of the file that it replaces.
            let given =
                matches!(context.record.task, Task::Command(_)).then(|| text::decode_text(&bytes).ok()).flatten();
            details = vec![match given.map_or_else(|| String::from_utf8(bytes), Ok) {
                Ok(text) => ("text", Value::Str(text)),
                Err(error) => ("bytes", Value::Bytes(error.into_bytes())),
            }];
        }
        if appends {
            logged["append"] = true.into();
            details.push(("append", Value::Bool(true)));
        }
        if let Err(denial) = context.ask(question(command, path, details, change.protected.clone()), logged).await? {
            return refuse(context, denial, path).map(Some);
        }
    }
    Ok(None)
}

/// Logs that something about `path` was not approved, and gives the outcome.
pub(super) fn refuse(context: &RunContext, denial: Denial, path: &str) -> Result<Outcome, Stop> {
    let message = denial.reason.clone();
    context.record.log(Event::Refusal, &json!({ "rule": denial.rule.to_string(), "reason": message, "path": path }))?;
    Ok(Outcome::blocked(Some(denial), message))
}

/// The end of a run whose files failed a check that its code did not make.
pub(super) fn outcome_of(context: &mut RunContext, failure: Failure) -> Result<Outcome, Stop> {
    match failure {
        Failure::Refused(refusal) => Ok(Outcome::refused(*refusal)),
        Failure::Fault(error) => Err(error.into()),
        _ => Err(context.budget.reason_for_stopping()),
    }
}

/// The bytes that the question about a change shows, if it writes a file.
fn shown_content(files: &Transaction, change: &Change, max_size: u64) -> Result<Option<Vec<u8>>, Stop> {
    let Some(read_whole) = files.proposed_content(change) else { return Ok(None) };
    if change.size > max_size {
        return Err(Stop::Limit(Limit::Memory));
    }
    let bytes = files.addition_to_unreadable(&change.path).map_or_else(read_whole, |read| read());
    bytes.map(Some).map_err(|error| {
        let (path, cause) = (text::one_line(&change.path), explain(&error));
        Stop::Conflict(format!("cannot read '{path}' to ask about it: {cause}; no file was changed"))
    })
}

fn question(name: &str, path: &str, details: Vec<(&str, Value)>, protected: Option<String>) -> Question {
    let entries = [("path", path.into())].into_iter().chain(details);
    let arguments = Value::Dict(entries.map(|(name, value)| (name.into(), value)).collect());
    Question { name: name.into(), arguments, protected, replayed: false }
}
