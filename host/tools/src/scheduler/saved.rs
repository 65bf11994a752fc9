//! The calls of a suspended run, and taking them up again.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fuelbox_core::report::EffectStatus;
use fuelbox_core::{Denial, Rule, Stop, Value, stored};
use serde::{Deserialize, Serialize};

use super::answers::size_of_answer;
use super::pending::{FinishedCall, encode_masked};
use super::{Answer, CallCounts, CallState, PostponedCall, Scheduler};
use crate::error::{CallError, ReportedError};

/// A [`CallState`] with no call under way.
#[derive(Serialize, Deserialize)]
pub struct SavedCalls {
    counts: CallCounts,
    answers: Vec<SavedAnswer>,
    postponed: VecDeque<PostponedCall>,
    /// By the message that code was given: the rule, and the reason.
    denials: BTreeMap<String, (Rule, String)>,
    timed_out: BTreeSet<String>,
}

/// An [`Answer`] as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedAnswer {
    ticket: u64,
    #[serde(with = "stored::bytes")]
    result: Vec<u8>,
    error: Option<ReportedError>,
}

impl From<Answer> for SavedAnswer {
    fn from((ticket, result): Answer) -> Self {
        Self { ticket, error: result.as_ref().err().cloned(), result: result.unwrap_or_default() }
    }
}

impl From<SavedAnswer> for Answer {
    fn from(SavedAnswer { ticket, result, error }: SavedAnswer) -> Self {
        (ticket, error.map_or(Ok(result), Err))
    }
}

impl CallState {
    /// For a run that is suspended.
    pub fn save(&self) -> SavedCalls {
        let denial = |(message, Denial { rule, reason, .. }): (&String, &Denial)| {
            (message.clone(), (rule.clone(), reason.clone()))
        };
        SavedCalls {
            counts: self.counts.clone(),
            answers: self.answers.iter().cloned().map(SavedAnswer::from).collect(),
            postponed: self.postponed.clone(),
            denials: self.denials.iter().map(denial).collect(),
            timed_out: self.timed_out.clone(),
        }
    }
}

impl Scheduler<'_> {
    /// Takes up the calls of a suspended run, in place of any others.
    pub fn restore(
        &mut self,
        SavedCalls { counts, answers, postponed, denials, timed_out }: SavedCalls,
    ) -> Result<(), Stop> {
        let answers: VecDeque<Answer> = answers.into_iter().map(Answer::from).collect();
        self.budget.hold(answers.iter().map(size_of_answer).sum())?;
        let denials =
            denials.into_iter().map(|(message, (rule, reason))| (message, Denial::new(rule, reason))).collect();
        *self.state = CallState { counts, pending: Vec::new(), answers, postponed, denials, timed_out };
        Ok(())
    }

    /// Ends the first postponed call with its tool's result, or with the message of its failure.
    pub fn finish_postponed(&mut self, result: Result<Value, String>) -> Option<FinishedCall> {
        let PostponedCall { ticket, name, arguments, key, effect } = self.state.postponed.pop_front()?;
        let status = if result.is_ok() { EffectStatus::Completed } else { EffectStatus::Failed };
        let result =
            result.map_err(CallError::failed).and_then(|value| encode_masked(&name, value, self.toolbox.secrets()));
        let limits = self.toolbox.limits(&name);
        Some(FinishedCall {
            effect,
            identity: String::new(),
            status,
            result,
            limits,
            ticket,
            name,
            given: (arguments, key),
        })
    }
}
