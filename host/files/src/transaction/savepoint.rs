//! Undoing a part of a run.

use std::collections::BTreeMap;

use fuelbox_core::budget::{Charge, Meter};

use super::parts::Transaction;
use crate::failure::Failure;
use crate::overlay::{OpenFiles, Overlay};

/// The staged changes and the open files, as they were at some point of a run.
pub struct Savepoint {
    overlay: Overlay,
    open_files: OpenFiles,
    destroyed: BTreeMap<String, bool>,
}

impl Transaction {
    /// A point to [roll back](Self::roll_back) to. It shares the staged bytes.
    pub fn savepoint(&mut self, meter: &mut dyn Meter) -> Result<Savepoint, Failure> {
        self.prepare()?;
        meter.charge(Charge::Work(self.overlay.cost_of_cloning()))?;
        let destroyed = self.conflicts.destroyed.clone();
        Ok(Savepoint { overlay: self.overlay.clone(), open_files: self.open_files.clone(), destroyed })
    }

    /// Discards the changes since `savepoint`. What the run has read since, and been charged for, still counts.
    pub fn roll_back(&mut self, savepoint: Savepoint) {
        self.overlay.revert_to(savepoint.overlay);
        (self.open_files, self.conflicts.destroyed) = (savepoint.open_files, savepoint.destroyed);
    }
}
