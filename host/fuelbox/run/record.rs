//! The lasting traces of a run: its commit, its lines in the audit log, and its record under an idempotency key.

use std::collections::BTreeSet;

use fuelbox_core::audit::{Event, RunLog};
use fuelbox_core::{random, text};
use fuelbox_files::{AccessSet, SessionFiles, Transaction, disk};
use serde_json::{Value as Json, json};

use crate::keys::{Claim, Recording, ScopedKey, UsedCall};
use crate::{Cancellation, Changes, Effect, Error, Outcome, Problem, Status};

const MAX_NAME_LENGTH: usize = 100;

/// What is about to run. Code is known by its SHA-256, which is worked out only for an audit log.
pub(crate) enum Task {
    Expression(Option<String>),
    Program(Option<String>),
    /// A WASI program, unless it is too large to read.
    Exec(Option<String>),
    Command(String),
}

impl Task {
    pub fn digest(source: &str) -> String {
        disk::digest(source.as_bytes())
    }

    pub fn command(name: &str) -> Self {
        Self::Command(text::abridge(name.into(), MAX_NAME_LENGTH))
    }

    pub fn is_expression(&self) -> bool {
        matches!(self, Self::Expression(_))
    }
}

pub(super) struct RunRecord {
    pub task: Task,
    log: Option<RunLog>,
    /// The fields that the log's first and last line share.
    shared_fields: Json,
    pub claim: Option<Box<Claim>>,
    /// What an expression with a key is allowed.
    pub functions: Vec<String>,
    /// The calls that a run with a key has made.
    pub calls: BTreeSet<UsedCall>,
    /// What a run with a key has done to its session.
    pub advance: Vec<u8>,
    /// What the idempotency keys of its calls follow from. A run with a key is given it.
    pub nonce: Option<String>,
    pub is_dry_run: bool,
}

impl RunRecord {
    pub fn new(task: Task) -> Self {
        let (functions, calls, advance, nonce, is_dry_run) = Default::default();
        Self { task, log: None, shared_fields: Json::Null, claim: None, functions, calls, advance, nonce, is_dry_run }
    }

    pub fn log_start(&mut self, log: Option<RunLog>, key: Option<&ScopedKey>) -> Result<(), Error> {
        let Some(log) = log else { return Ok(()) };
        let mut fields = match &self.task {
            Task::Expression(digest) => json!({ "kind": "eval", "code_sha256": digest }),
            Task::Program(digest) => json!({ "kind": "run", "code_sha256": digest }),
            Task::Exec(digest) => json!({ "kind": "exec", "code_sha256": digest }),
            Task::Command(name) => json!({ "kind": "call", "command": name }),
        };
        fields["key"] = key.map(|key| key.id.as_str()).into();
        if key.is_some_and(|key| key.is_suspension) {
            fields["resumed"] = true.into();
        }
        log.record(Event::Start, &fields)?;
        (self.log, self.shared_fields) = (Some(log), fields);
        Ok(())
    }

    pub fn log(&self, event: Event, fields: &Json) -> Result<(), Error> {
        self.log.as_ref().map_or(Ok(()), |log| log.record(event, fields))
    }

    /// The first effect of an earlier attempt under the same key that this run has not repeated.
    pub fn first_unmatched(&self) -> Option<&Effect> {
        self.claim.as_ref()?.earlier.unmatched().next()
    }

    pub fn run_log(&self) -> Option<&RunLog> {
        self.log.as_ref()
    }

    /// Text that this run shares with its retries, and with no other.
    pub fn retry_scope(&mut self) -> &str {
        self.nonce.get_or_insert_with(|| random::id(32))
    }

    /// Commits a success or discards a failure, and records which it was.
    pub fn commit_or_discard(
        &self,
        transaction: Option<Transaction>,
        session: &mut SessionFiles,
        outcome: Result<Outcome, Error>,
        cancellation: Option<&Cancellation>,
    ) -> Result<Outcome, Error> {
        let outcome = match (outcome, transaction) {
            (Ok(outcome), transaction) if outcome.is_ok() && !outcome.replayed && !self.is_dry_run => {
                let committed = match transaction {
                    Some(transaction) => self.commit(transaction, session, outcome, cancellation),
                    None => {
                        self.record_success(&outcome, &outcome.changes, &AccessSet::default(), false).map(|()| outcome)
                    }
                };
                if committed.as_ref().is_ok_and(Outcome::is_ok) {
                    return committed;
                }
                committed
            }
            (outcome, mut transaction) => {
                let accesses = transaction.as_mut().map(Transaction::take_accesses).unwrap_or_default();
                let changes = transaction.map(|transaction| transaction.discard(session)).unwrap_or_default();
                outcome.and_then(|outcome| match outcome.status {
                    _ if outcome.replayed => Ok(outcome),
                    Status::Suspended => {
                        // Its writes are not lost: its resumption makes them again.
                        let mut outcome = Outcome { changes, ..outcome };
                        outcome.changes.discarded.clear();
                        let record =
                            |claim: &Claim| claim.record_suspension(&self.recording(outcome.clone(), accesses));
                        self.claim.as_deref().map_or(Ok(()), record).map(|()| outcome)
                    }
                    _ => Ok(Outcome { changes, ..outcome }),
                })
            }
        };
        match outcome {
            Ok(outcome) => self.log_end(&outcome, &outcome.changes).map(|()| outcome),
            Err(error) => {
                // The log itself may be what failed.
                _ = self.log_run(json!({ "status": "fault" }));
                Err(error)
            }
        }
    }

    /// Runs while the commit can still be undone, so that no effect goes unrecorded.
    pub(super) fn record_success(
        &self,
        outcome: &Outcome,
        changes: &Changes,
        accesses: &AccessSet,
        has_receipt: bool,
    ) -> Result<(), Error> {
        if let Some(claim) = &self.claim {
            let outcome = Outcome { changes: changes.clone(), ..outcome.clone() };
            claim.record(&self.recording(outcome, accesses.clone()), has_receipt)?;
        }
        self.log_end(outcome, changes)
    }

    fn recording(&self, outcome: Outcome, accesses: AccessSet) -> Recording {
        let (functions, calls, advance) = (self.functions.clone(), self.calls.clone(), self.advance.clone());
        Recording { outcome, accesses, functions, calls, advance }
    }

    /// Leaves out messages, output and values, any of which may quote a file.
    fn log_end(&self, outcome: &Outcome, changes: &Changes) -> Result<(), Error> {
        if self.log.is_none() {
            return Ok(());
        }
        // The boundaries log their own refusals, as they happen.
        let is_unlogged = |problem: &&Problem| problem.traceback.is_none() && problem.kind != "PermissionError";
        if let Some(problem) = outcome.error.as_ref().filter(|_| outcome.status == Status::Blocked).filter(is_unlogged)
        {
            let rule =
                if let Task::Command(name) = &self.task { format!("command:{name}") } else { problem.kind.clone() };
            self.log(Event::Refusal, &json!({ "rule": rule, "reason": problem.message }))?;
        }
        self.log_run(json!({
            "status": outcome.status,
            "error": outcome.error.as_ref().map(|problem| text::abridge(problem.kind.clone(), MAX_NAME_LENGTH)),
            "replayed": outcome.replayed,
            "usage": outcome.usage,
            "committed": changes.committed.len(),
            "discarded": changes.discarded.len(),
            "change_set": changes.change_set,
            "effects": outcome.effects.len(),
        }))
    }

    fn log_run(&self, mut fields: Json) -> Result<(), Error> {
        for (name, value) in self.shared_fields.as_object().into_iter().flatten() {
            fields[name] = value.clone();
        }
        self.log(Event::Run, &fields)
    }
}
