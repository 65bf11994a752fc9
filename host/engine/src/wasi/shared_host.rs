//! The host of one instance, as its streams, clocks, files and limiter all hold it.

use std::sync::Arc;

use fuelbox_core::{Limit, Stop};
use tokio::sync::{Mutex, MutexGuard};
use wasmtime::ResourceLimiter;

use super::host::Host;
use super::types as wasi;
use crate::meter::IMPORT_FUEL;
use crate::wit::{console, files};

const MAX_TABLES: usize = 64;

/// No instruction on a table of this size takes long.
const MAX_TABLE_ELEMENTS: usize = 1 << 20;
const TABLE_ELEMENT_SIZE: u64 = 8;

/// Only one thing runs in an instance at a time, so the lock is never waited for. It is one that an `await` can hold.
#[derive(Clone, Default)]
pub(super) struct SharedHost(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// Its lifetime is really that of a [`Loan`].
    host: Option<&'static mut dyn Host>,
    store_fuel: u64,
    /// All the instance's memories and tables, and what is held for it here.
    memory: u64,
    /// What came up where WASI has no way to fail. It is raised before the program goes on.
    deferred: Option<Stop>,
    /// The nanoseconds until the first timer that the program is waiting for.
    wait: Option<u64>,
}

impl State {
    fn host(&mut self) -> Result<&mut dyn Host, Stop> {
        match (&mut self.host, &self.deferred) {
            (_, Some(stop)) => Err(stop.clone()),
            (Some(host), None) => Ok(&mut **host),
            (None, None) => Err(Stop::fault("a program called the host outside its run")),
        }
    }

    fn begin_import(&mut self, cost: u64) -> Result<&mut dyn Host, Stop> {
        let store_fuel = self.store_fuel;
        let host = self.host()?;
        host.begin_import(store_fuel, cost)?;
        Ok(host)
    }
}

/// Takes the host away again when it is dropped.
pub(super) struct Loan(SharedHost);

impl Drop for Loan {
    fn drop(&mut self) {
        // Only a call that is under way holds the lock, and it goes with the store, which is dropped first.
        self.0.0.try_lock().expect("the program has stopped").host = None;
    }
}

impl SharedHost {
    /// Wasmtime wants all that a store holds to be `'static`, but a program that Python calls borrows that run.
    ///
    /// # Safety
    ///
    /// The loan must be dropped while `host` is still borrowed, or else no clone of this may be used again.
    pub unsafe fn borrow(&self, host: &mut dyn Host, store_fuel: u64) -> Result<Loan, Stop> {
        // SAFETY: this only lengthens lifetimes, and the reference is not used once the loan has ended.
        let host = unsafe { std::mem::transmute::<&mut dyn Host, &'static mut dyn Host>(host) };
        *self.lock()? = State { host: Some(host), store_fuel, ..State::default() };
        Ok(Loan(self.clone()))
    }

    fn lock(&self) -> Result<MutexGuard<'_, State>, Stop> {
        self.0.try_lock().map_err(|_| Stop::fault("a program made two calls at once"))
    }

    /// Charges the fuel that has been burnt, and checks the budget.
    pub fn check(&self, store_fuel: u64) -> Result<(), Stop> {
        let mut state = self.lock()?;
        state.store_fuel = store_fuel;
        state.begin_import(0).map(drop)
    }

    /// The value, or else `None`, and the program is then stopped as its call returns.
    pub fn or_defer<T>(&self, result: Result<T, Stop>) -> Option<T> {
        result.map_err(|stop| self.lock().map(|mut state| _ = state.deferred.get_or_insert(stop))).ok()
    }

    pub fn raise_deferred(&self) -> Result<(), Stop> {
        self.lock()?.deferred.clone().map_or(Ok(()), Err)
    }

    pub fn charge_memory(&self, bytes: u64) -> Result<(), Stop> {
        let mut state = self.lock()?;
        let total = state.memory.saturating_add(bytes);
        if !state.host()?.request_memory(total)? {
            return Err(Stop::Limit(Limit::Memory));
        }
        state.memory = total;
        Ok(())
    }

    pub fn release_memory(&self, bytes: u64) -> Result<(), Stop> {
        let mut state = self.lock()?;
        state.memory = state.memory.saturating_sub(bytes);
        let total = state.memory;
        state.host()?.charge_memory(total)
    }

    /// Says that a timer has this long to go, or with `None` that the program no longer waits for any.
    pub fn set_wait(&self, nanoseconds: Option<u64>) {
        if let Ok(mut state) = self.lock() {
            state.wait = nanoseconds.map(|new| state.wait.map_or(new, |earlier| earlier.min(new)));
        }
    }

    pub fn take_wait(&self) -> Option<u64> {
        self.lock().ok()?.wait.take()
    }

    /// A program that was told no would abort with some words of its own, or go on with less. So it is stopped.
    fn grow(&self, bytes: u64) -> wasmtime::Result<bool> {
        self.or_defer(self.charge_memory(bytes));
        self.raise_deferred()?;
        Ok(true)
    }
}

macro_rules! define_calls {
    (
        immediate { $($i_name:ident($($i_arg:ident: $i_type:ty),*) -> $i_result:ty;)* }
        waiting { $($w_name:ident($($w_arg:ident: $w_type:ty),*) -> $w_result:ty;)* }
    ) => {
        impl SharedHost {
            $(pub fn $i_name(&self, $($i_arg: $i_type),*) -> Result<$i_result, Stop> {
                self.lock()?.begin_import(IMPORT_FUEL)?.$i_name($($i_arg),*)
            })*
            $(pub async fn $w_name(&self, $($w_arg: $w_type),*) -> Result<$w_result, Stop> {
                let mut state = self.lock()?;
                let call = state.begin_import(IMPORT_FUEL)?.$w_name($($w_arg),*);
                call.await
            })*
        }
    };
}

crate::with_wasi_imports!(define_calls);

impl ResourceLimiter for SharedHost {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        self.grow(desired.saturating_sub(current) as u64)
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        let bytes = (desired.saturating_sub(current) as u64).saturating_mul(TABLE_ELEMENT_SIZE);
        self.grow(bytes)?;
        wasmtime::ensure!(desired <= MAX_TABLE_ELEMENTS, "a table may have at most {MAX_TABLE_ELEMENTS} elements");
        Ok(true)
    }

    fn instances(&self) -> usize {
        fuelbox_wasm::MAX_INSTANCES as usize
    }

    fn tables(&self) -> usize {
        MAX_TABLES
    }

    fn memories(&self) -> usize {
        fuelbox_wasm::MAX_MEMORIES as usize
    }
}
