//! A run's tool calls. The scheduler runs them; this adds the approver, the idempotency key, the list of effects
//! and the transcript.

mod programs;
mod results;
mod retry;
mod saved;
mod start;
mod transcribed;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fuelbox_files::Transaction;
use fuelbox_tools::{AcceptedCall, Answer, CallCounts, CallState, Context, Scheduler, Toolbox};

pub(super) use self::retry::check_all_matched;
pub(super) use self::saved::SavedRunCalls;
use super::context::RunContext;
use crate::Effect;
use crate::wasi::Programs;

#[derive(Default)]
pub(super) struct RunCalls {
    pub state: CallState,
    pub effects: Vec<Effect>,
    tool_context: Context,
    /// How often each tool has been called with each set of arguments.
    occurrences: BTreeMap<String, u64>,
    /// The idempotency keys of the earlier effects that have been matched.
    reused: BTreeSet<String>,
    /// New effects, each with its name, that wait for the earlier ones to be matched.
    deferred: VecDeque<(String, AcceptedCall)>,
    /// Whether there has been any. One of those cannot wait for an answer across a pause.
    pub has_deferred: bool,
    /// Those of its programs. A resumed run runs them again, so they are in neither the scheduler nor the transcript.
    program_answers: VecDeque<Answer>,
    /// How many of the paths that the run has read its key has been told of.
    paths_staged: usize,
}

impl RunCalls {
    pub fn new(counts: CallCounts, tool_context: Context) -> Self {
        Self { state: CallState::new(counts), tool_context, ..Self::default() }
    }
}

/// The parts of a run that making a call needs.
pub(super) struct Caller<'a> {
    pub toolbox: &'a Toolbox,
    pub programs: &'a Programs,
    pub calls: &'a mut RunCalls,
    /// A retry has to know which files an effect's arguments may quote.
    pub files: &'a mut Transaction,
    pub context: &'a mut RunContext,
}

impl Caller<'_> {
    pub fn scheduler(&mut self) -> Scheduler<'_> {
        let RunContext { budget, record, .. } = &mut *self.context;
        Scheduler { toolbox: self.toolbox, state: &mut self.calls.state, budget, log: record.run_log() }
    }
}
