//! The calls of one run: starting them, waiting for them, and keeping their answers until code takes them.

mod answers;
mod limits;
mod log;
mod pending;
mod saved;
mod waiting;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fuelbox_core::audit::RunLog;
use fuelbox_core::{Budget, Cancellation, Denial, Stop, Value, stored};
use serde::{Deserialize, Serialize};

pub use self::limits::charge_call;
pub use self::log::log_refusal;
pub use self::pending::FinishedCall;
use self::pending::PendingCall;
pub use self::saved::{SavedAnswer, SavedCalls};
use crate::call::{Context, ToolCall};
use crate::error::ReportedError;
use crate::toolbox::{Admitted, Toolbox};

/// A further call starts when one of these ends.
const MAX_PENDING_CALLS: usize = 64;

/// The memory for the bookkeeping of one call or denial.
const RECORD_SIZE: u64 = 256;

/// A ticket, and the encoded result of its call.
pub type Answer = (u64, Result<Vec<u8>, ReportedError>);

/// What passes from one run of a session or stream to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CallCounts {
    tickets: u64,
    by_tool: BTreeMap<String, u64>,
}

impl CallCounts {
    /// Gives each tool its whole `calls` limit again. Tickets are never reused.
    pub fn reset_limits(&mut self) {
        self.by_tool.clear();
    }

    /// How many tickets have been issued.
    pub fn tickets(&self) -> u64 {
        self.tickets
    }

    /// Has the first `tickets` count as issued. So many that the count could overflow are not believed.
    pub fn skip_tickets(&mut self, tickets: u64) {
        self.tickets = self.tickets.max(tickets.min(u64::MAX / 2));
    }
}

/// What a run keeps of its calls. Dropping it cancels those under way.
#[derive(Default)]
pub struct CallState {
    counts: CallCounts,
    pending: Vec<PendingCall>,
    answers: VecDeque<Answer>,
    postponed: VecDeque<PostponedCall>,
    /// By the message that code was given.
    denials: BTreeMap<String, Denial>,
    /// The tools that have had a call time out.
    timed_out: BTreeSet<String>,
}

impl CallState {
    /// For a run that follows those that made `counts`.
    pub fn new(counts: CallCounts) -> Self {
        Self { counts, ..Self::default() }
    }

    /// For the next run.
    pub fn into_counts(self) -> CallCounts {
        self.counts
    }

    /// The denial that this run was given in these words, if any was, so that code cannot forge one.
    pub fn denial(&self, message: &str) -> Option<&Denial> {
        self.denials.get(message)
    }

    /// Whether any call is under way.
    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether a further call has to wait for one to end.
    pub fn is_full(&self) -> bool {
        self.pending.len() >= MAX_PENDING_CALLS
    }

    /// Whether there is an answer that code has not taken.
    pub fn has_answer(&self) -> bool {
        !self.answers.is_empty()
    }

    /// The first call whose tool will answer later.
    pub fn first_postponed(&self) -> Option<&PostponedCall> {
        self.postponed.front()
    }

    /// How many tickets the session has issued.
    pub fn tickets(&self) -> u64 {
        self.counts.tickets
    }

    /// Gives up the calls that have no effects and no result yet.
    pub fn cancel_read_only(&mut self) {
        self.pending.retain(PendingCall::has_effects);
        self.postponed.retain(|call| call.effect.is_some());
    }
}

/// A call whose tool has answered "pending".
#[derive(Clone, Serialize, Deserialize)]
pub struct PostponedCall {
    ticket: u64,
    /// The tool.
    pub name: String,
    /// A dict.
    #[serde(with = "stored::value")]
    pub arguments: Value,
    /// Its idempotency key.
    pub key: String,
    effect: Option<usize>,
}

/// A call that has been given its ticket.
pub struct AcceptedCall {
    /// What code waits for.
    pub ticket: u64,
    /// A dict.
    pub arguments: Value,
    /// A digest of its name and arguments.
    pub identity: String,
    /// Its idempotency key.
    pub key: String,
}

/// A run's calls, together with what it takes to charge and log them. The run lends these for each step.
pub struct Scheduler<'a> {
    /// The sandbox's functions.
    pub toolbox: &'a Toolbox,
    /// The run's calls.
    pub state: &'a mut CallState,
    /// What they are charged to.
    pub budget: &'a mut Budget,
    /// `None` if there is no audit log.
    pub log: Option<&'a RunLog>,
}

impl Scheduler<'_> {
    /// Counts a call, charges for its record and for `kept` bytes of arguments, and gives it a ticket.
    pub fn issue_ticket(&mut self, call: &Admitted<'_>, kept: u64) -> Result<u64, Stop> {
        self.budget.hold(RECORD_SIZE + kept + call.target().map_or(0, |target| target.len()) as u64)?;
        let counts = &mut self.state.counts;
        *counts.by_tool.entry(call.name.into()).or_default() += 1;
        counts.tickets += 1;
        Ok(counts.tickets)
    }

    /// Sets a call going, after [`log_call`](Self::log_call). `effect` is its place among the run's effects.
    pub fn start(
        &mut self,
        call: Admitted<'_>,
        AcceptedCall { ticket, arguments, identity, key }: AcceptedCall,
        effect: Option<usize>,
        context: Context,
    ) -> Result<(), Stop> {
        let given = ToolCall { arguments, idempotency_key: key, cancellation: Cancellation::new(), context };
        self.state.pending.push(PendingCall::start(ticket, effect, identity, call, given, self.log)?);
        Ok(())
    }
}
