//! One instance of the guest, and the store that meters it.

use std::sync::{Mutex, PoisonError};

use wasmtime::component::{ComponentExportIndex, ComponentNamedList, Lift, Lower, WasmList};
use wasmtime::{ResourceLimiter, Store, Trap};

use super::loader::{Guest, Slot, Source};
use super::{Batch, Completion, Expression, Program, shipped};
use crate::run::{Limit, Run, Stop};

/// The fuel between checks of the deadline and of cancellation: about a millisecond's worth.
pub(super) const YIELD_INTERVAL: u64 = 10_000_000;

/// Enough to instantiate, or to take or restore a checkpoint. It is not charged to any run.
const HOUSEKEEPING_FUEL: u64 = 100_000_000;

/// Far above what the guest declares. It never grows a table.
const LARGEST_TABLE: usize = 1 << 20;

pub(crate) enum Job {
    Evaluate(Expression),
    Run(Program),
}

/// What imports can reach.
pub(crate) struct State {
    /// `None` between runs.
    run: Option<Run>,
    /// The size of linear memory, less its fixed part.
    memory: u64,
}

impl State {
    pub(super) fn run(&mut self) -> &mut Run {
        self.run.as_mut().expect("the guest executes only during a run")
    }
}

impl ResourceLimiter for State {
    /// A refusal is no trap: the guest may get by with a smaller step, and otherwise ends the run itself.
    fn memory_growing(&mut self, current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        let counted = (desired as u64).saturating_sub(shipped::fixed_memory());
        let allowed = self.run().budget.set_guest_memory(counted).is_ok();
        if allowed {
            self.memory = counted;
        } else if current == 0 {
            return Err(Stop::Limit(Limit::Memory).into());
        }
        Ok(allowed)
    }

    fn table_growing(&mut self, _current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        Ok(desired <= LARGEST_TABLE)
    }
}

pub(crate) struct Instance {
    store: Store<State>,
    guest: &'static Guest,
    /// `None` until it is first needed.
    exports: Option<wasmtime::component::Instance>,
    /// Whether the store's fuel is the run's.
    metered: bool,
    /// Declared after the store, so that it is given up after the store has left the pool.
    _slot: Option<Slot>,
}

impl Instance {
    pub fn new(Source { guest, slot }: Source) -> Self {
        let mut store = Store::new(guest.template.engine(), State { run: None, memory: 0 });
        store.limiter(|state| state);
        Self { store, guest, exports: None, metered: false, _slot: slot }
    }

    /// Lends the instance the run that the following calls belong to.
    pub fn enter(&mut self, run: Run) {
        // Each list or string that an honest guest passes lies in its memory, so this bounds only a rogue one.
        let transfer = run.budget.limits().memory.saturating_add(shipped::fixed_memory());
        self.store.set_hostcall_fuel(usize::try_from(transfer).unwrap_or(usize::MAX));
        self.store.data_mut().run = Some(run);
    }

    /// Takes the run back, charged with the fuel that it burnt.
    pub fn leave(&mut self) -> Run {
        self.run();
        self.store.data_mut().run.take().expect("`leave` follows `enter`")
    }

    /// After an error, or if the future is dropped, the instance is good for nothing but [`leave`](Self::leave).
    pub async fn execute(&mut self, job: Job) -> Result<Completion, Stop> {
        match job {
            Job::Evaluate(expression) => self.call(self.guest.evaluate, (expression,)).await,
            Job::Run(program) => self.call(self.guest.run, (program,)).await,
        }
    }

    /// Only for a new instance.
    pub async fn prepare_rows(&mut self, expression: Expression, columns: &[String]) -> Result<Completion, Stop> {
        self.call(self.guest.prepare_rows, (expression, columns)).await
    }

    pub async fn evaluate_rows(&mut self, rows: &[u8]) -> Result<Batch, Stop> {
        self.call(self.guest.evaluate_rows, (rows,)).await
    }

    /// The run that was lent, charged with the fuel that it has burnt so far.
    pub fn run(&mut self) -> &mut Run {
        let tank = std::mem::take(&mut self.metered).then(|| self.store.get_fuel().unwrap_or(0));
        let run = self.store.data_mut().run();
        if let Some(tank) = tank {
            run.budget.observe_tank(tank);
        }
        run
    }

    /// Calls an export on the run's fuel.
    async fn call<P, R>(&mut self, export: ComponentExportIndex, parameters: P) -> Result<R, Stop>
    where
        P: ComponentNamedList + Lower,
        R: Lift + 'static,
    {
        let fuel = self.run().budget.fill_tank();
        let exports = self.exports().await?;
        let store = &mut self.store;
        let memory = store.data().memory;
        store.data_mut().run().budget.set_guest_memory(memory)?;
        store.set_fuel(fuel)?;
        self.metered = true;
        let (result,) = exports.get_typed_func::<P, (R,)>(&mut *store, export)?.call_async(store, parameters).await?;
        Ok(result)
    }

    pub async fn checkpoint(&mut self) -> Result<Checkpoint, Stop> {
        let exports = self.exports().await?;
        let checkpoint = exports.get_typed_func::<(), (WasmList<u8>,)>(&mut self.store, self.guest.checkpoint)?;
        let (memory,) = checkpoint.call_async(&mut self.store, ()).await?;
        Ok(Checkpoint::copy(memory.as_le_slice(&self.store)))
    }

    /// Only for a new instance.
    pub async fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Stop> {
        let exports = self.exports().await?;
        let store = &mut self.store;
        let prepare = exports.get_typed_func::<(), ()>(&mut *store, self.guest.prepare_restore)?;
        prepare.call_async(&mut *store, ()).await?;
        let restore = exports.get_typed_func::<(&[u8],), ()>(&mut *store, self.guest.restore)?;
        Ok(restore.call_async(store, (&checkpoint.0,)).await?)
    }

    /// Instantiates if need be, and leaves fuel for housekeeping.
    async fn exports(&mut self) -> Result<wasmtime::component::Instance, Stop> {
        self.store.set_fuel(HOUSEKEEPING_FUEL)?;
        if let Some(exports) = self.exports {
            return Ok(exports);
        }
        self.store.fuel_async_yield_interval(Some(YIELD_INTERVAL))?;
        Ok(*self.exports.insert(self.guest.template.instantiate_async(&mut self.store).await?))
    }
}

impl From<wasmtime::Error> for Stop {
    fn from(error: wasmtime::Error) -> Self {
        if let Some(stop) = error.downcast_ref::<Self>() {
            return stop.clone();
        }
        match error.downcast_ref::<Trap>() {
            Some(Trap::OutOfFuel) => Self::Limit(Limit::Fuel),
            // The allocator found no room for an argument or a result, at a time when it may not call `exceed`.
            Some(Trap::CannotLeaveComponent) => Self::Limit(Limit::Memory),
            Some(Trap::StackOverflow) => Self::Limit(Limit::Stack),
            _ => Self::Fault(format!("the interpreter failed: {error:#}")),
        }
    }
}

/// The guest's state between two runs.
pub(crate) struct Checkpoint(Vec<u8>);

/// The buffer of the last small checkpoint. Faulting in new pages costs several times as much as the copy.
static SPARE_BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

const LARGEST_SPARE_BUFFER: usize = 8 << 20;

impl Checkpoint {
    fn copy(memory: &[u8]) -> Self {
        let mut buffer = std::mem::take(&mut *SPARE_BUFFER.lock().unwrap_or_else(PoisonError::into_inner));
        buffer.clear();
        buffer.reserve_exact(memory.len());
        buffer.extend_from_slice(memory);
        Self(buffer)
    }
}

impl Drop for Checkpoint {
    fn drop(&mut self) {
        if self.0.capacity() <= LARGEST_SPARE_BUFFER {
            std::mem::swap(&mut self.0, &mut SPARE_BUFFER.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}
