//! A session's variables, in a form that outlives the instance: a snapshot, and the journals of the runs since.
//!
//! A snapshot costs as much as the heap is large, so one is taken only once repeating those runs would cost as much.
//! Then neither a run nor its undoing takes more than a fixed multiple of the work that has been done.

use fuelbox_core::random;
use fuelbox_engine::{Journal, PageChanges, Pages};

/// In fuel: what a snapshot costs for each byte of the state, and the least that is worth one.
const SNAPSHOT_COST: u64 = 2;
const MIN_BACKLOG: u64 = 20_000_000;

/// In fuel: what a journal costs to keep and repeat, besides what its guest burns.
const RUN_COST: u64 = 100_000;
const BYTE_COST: u64 = 8;

/// Clones share nearly everything.
#[derive(Clone, Default)]
pub(crate) struct History {
    pub snapshot: Option<Pages>,
    pub journals: Vec<Journal>,
    /// What repeating the journals would cost.
    backlog: u64,
    /// Equal for sessions whose runs have been equal.
    pub version: String,
}

/// What one run adds. It has a journal, a snapshot or both.
pub(crate) struct Step {
    pub journal: Option<Journal>,
    pub snapshot: Option<PageChanges>,
    pub fuel: u64,
}

impl Step {
    fn cost(&self) -> u64 {
        let size = self.journal.as_ref().map_or(0, |journal| journal.as_bytes().len() as u64);
        self.fuel.saturating_add(RUN_COST + size * BYTE_COST)
    }
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.snapshot.is_none() && self.journals.is_empty()
    }

    /// Whether `step` needs a snapshot, of a state of about `state_size` bytes.
    pub fn is_snapshot_due(&self, step: &Step, state_size: u64) -> bool {
        let threshold = state_size.saturating_mul(SNAPSHOT_COST).max(MIN_BACKLOG);
        step.journal.is_none() || self.backlog.saturating_add(step.cost()) >= threshold
    }

    pub fn push(&mut self, step: Step) {
        self.version = step.journal.as_ref().map_or_else(|| random::id(32), |journal| journal.digest(&self.version));
        self.backlog = self.backlog.saturating_add(step.cost());
        self.journals.extend(step.journal);
        step.snapshot.inspect(|changes| self.update_snapshot(changes));
    }

    /// `changes` are those of an instance that has lived through all of the history.
    pub fn update_snapshot(&mut self, changes: &PageChanges) {
        self.snapshot.get_or_insert_default().apply(changes);
        (self.journals, self.backlog) = (Vec::new(), 0);
    }
}
