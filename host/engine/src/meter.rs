//! How a guest's fuel and memory are charged, whether its budget is in this process or in the parent of a worker.

use fuelbox_core::{Budget, Stop};

/// The fuel that a call to the host costs, on top of what depends on its size.
pub const IMPORT_FUEL: u64 = 500;

/// The fuel between checks of the deadline and of cancellation: about a millisecond's worth of native code.
pub const YIELD_INTERVAL: u64 = 10_000_000;

/// The fuel that a guest of this engine burns between two yields.
pub(crate) fn yield_interval(engine: &wasmtime::Engine) -> u64 {
    if engine.is_pulley() { YIELD_INTERVAL / 20 } else { YIELD_INTERVAL }
}

/// Whoever is told what a running guest uses. `store_fuel` is the fuel that is left in the guest's store.
pub trait GuestMeter: Send {
    /// Comes before each import. The host's work burns no fuel and cannot be interrupted, so this checks the budget.
    fn begin_import(&mut self, store_fuel: u64, cost: u64) -> Result<(), Stop>;

    /// Comes after each import that has a cost. Returns the fuel to put in the store, if that is to change.
    fn end_import(&mut self) -> Option<u64>;

    /// Charges the memory that the guest already has.
    fn charge_memory(&mut self, bytes: u64) -> Result<(), Stop>;

    /// Charges the memory that the guest would like to have, and returns whether it may.
    fn request_memory(&mut self, bytes: u64) -> Result<bool, Stop>;
}

/// A host that holds the run's budget itself, which makes it a [`GuestMeter`].
pub trait HasBudget {
    /// The budget that the guest is charged to.
    fn budget(&mut self) -> &mut Budget;
}

impl<T: HasBudget + Send> GuestMeter for T {
    fn begin_import(&mut self, store_fuel: u64, cost: u64) -> Result<(), Stop> {
        self.budget().observe_store_fuel(store_fuel);
        self.budget().work(cost)
    }

    /// Setting fuel restarts the countdown to the next yield, so charges are taken from the store only in bulk.
    fn end_import(&mut self) -> Option<u64> {
        let budget = self.budget();
        budget.is_refill_due(YIELD_INTERVAL).then(|| budget.refill_store_fuel())
    }

    fn charge_memory(&mut self, bytes: u64) -> Result<(), Stop> {
        self.budget().set_guest_memory(bytes)
    }

    fn request_memory(&mut self, bytes: u64) -> Result<bool, Stop> {
        Ok(self.charge_memory(bytes).is_ok())
    }
}
