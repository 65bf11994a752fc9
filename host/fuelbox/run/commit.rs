//! Committing the files of a run that has succeeded.

use fuelbox_core::audit::RunLog;
use fuelbox_core::text;
use fuelbox_files::{SessionFiles, Transaction};

use super::record::RunRecord;
use crate::keys::Claim;
use crate::{Cancellation, Changes, Error, ErrorKind, Outcome, Problem, Status};

impl RunRecord {
    /// A cancellation wins until the last moment at which the commit can be undone.
    pub(super) fn commit(
        &self,
        mut transaction: Transaction,
        session: &mut SessionFiles,
        outcome: Outcome,
        cancellation: Option<&Cancellation>,
    ) -> Result<Outcome, Error> {
        let has_effects = transaction.has_effects();
        let (claim, cancellation) =
            (self.claim.as_deref().filter(|_| has_effects), cancellation.filter(|_| has_effects));
        let (receipt, accesses) = (claim.map(Claim::receipt), transaction.take_accesses());
        let failed = |Outcome { stdout, stderr, displays, usage, effects, .. }, failure, changes| {
            Ok(Outcome { stdout, stderr, displays, usage, effects, changes, ..failure })
        };
        if !cancellation.is_none_or(Cancellation::reach_commit) {
            return failed(outcome, Outcome::cancelled(), transaction.discard(session));
        }
        let cancelled = || Error::internal("the commit was cancelled");
        let mut confirm = |changes: &Changes| {
            if cancellation.is_some_and(Cancellation::is_cancelled) {
                return Err(cancelled());
            }
            self.record_success(&outcome, changes, &accesses, claim.is_some())?;
            self.run_log().filter(|_| has_effects).map_or(Ok(()), RunLog::flush)
        };
        match transaction.commit(session, receipt.as_deref(), &mut confirm) {
            Ok(changes) => {
                claim.inspect(|claim| claim.confirm());
                Ok(Outcome { changes, ..outcome })
            }
            // The commit gives back the error of `confirm` only if it has undone everything.
            Err(error) if error.error == cancelled() => failed(outcome, Outcome::cancelled(), *error.changes),
            Err(error) if error.error.kind() != ErrorKind::Conflict => Err(error.error),
            Err(error) => {
                let problem = Problem::new("conflict", text::one_line(&error.to_string()));
                failed(outcome, Outcome::failure(Status::Conflict, problem), *error.changes)
            }
        }
    }
}
