//! One instance of a guest in this process, and the calls to its exports.

use std::any::Any;
use std::marker::PhantomData;

use fuelbox_core::Stop;
use wasmtime::Store;
use wasmtime::component::{self, ComponentExportIndex, ComponentNamedList, Lift, Lower, WasmList};

use super::host::Host;
use super::linker::{BoxedHost, Data, SandboxAbi};
use super::wit::runs::{Completion, Expression, Program};
use crate::error::to_stop;
use crate::pages::{InitialState, PageChanges, PageHashes, Pages};
use crate::template::Template;

/// Enough to instantiate, or to take or restore a snapshot. It is not charged to any run.
const UNCHARGED_FUEL: u64 = 100_000_000;

/// The code that a run executes.
pub enum Job {
    /// An expression.
    Evaluate(Expression),
    /// A program.
    Run(Program),
}

/// An instance whose imports an `H` serves. Each `fuel` is what its store is filled with for that call.
///
/// After an error, or if one of its futures is dropped, the guest may not be called again.
pub struct Instance<H> {
    store: Store<Data>,
    /// `None` until it is first needed.
    exports: Option<component::Instance>,
    /// Whether the store's fuel is a run's.
    is_metered: bool,
    /// Its state at the last snapshot.
    hashes: PageHashes,
    /// Declared after the store, so that its slot is given up after the store has left the pool.
    template: Template<SandboxAbi>,
    host: PhantomData<H>,
}

impl<H: Host> Instance<H> {
    /// Nothing is instantiated yet.
    pub fn new(template: Template<SandboxAbi>) -> Self {
        let store = Data::new_store(template.linked.component.engine(), template.linked.info.fixed_memory);
        Self { store, exports: None, is_metered: false, hashes: PageHashes::default(), template, host: PhantomData }
    }

    /// Drops this instance, and makes a fresh one in its place in the pool.
    #[must_use]
    pub fn renew(self) -> Self {
        drop(self.store);
        Self::new(self.template)
    }

    /// Has `host` serve the calls that follow, for a run with this memory limit.
    pub fn attach(&mut self, host: H, memory_limit: u64) {
        self.store.set_hostcall_fuel(self.template.linked.info.max_transfer(memory_limit));
        self.store.data_mut().host = Some(BoxedHost(Box::new(host)));
    }

    /// The host that is attached.
    pub fn host(&mut self) -> Option<&mut H> {
        let host: &mut dyn Any = &mut *self.store.data_mut().host.as_mut()?.0;
        host.downcast_mut()
    }

    /// Takes the host back.
    pub fn detach(&mut self) -> Option<H> {
        let host: Box<dyn Any> = self.store.data_mut().host.take()?.0;
        host.downcast().ok().map(|host| *host)
    }

    /// What is left in the store, once for each call that was given fuel.
    pub fn take_store_fuel(&mut self) -> Option<u64> {
        std::mem::take(&mut self.is_metered).then(|| self.store.get_fuel().unwrap_or(0))
    }

    /// Does now what the first call would. It needs no host.
    pub async fn instantiate(&mut self) -> Result<(), Stop> {
        self.exports().await.map(drop).map_err(to_stop)
    }

    /// Evaluates an expression or runs a program.
    pub async fn execute(&mut self, fuel: u64, job: Job) -> Result<Completion, Stop> {
        let result = match job {
            Job::Evaluate(expression) => self.call(fuel, self.abi().evaluate, (expression,)).await,
            Job::Run(program) => {
                if program.in_session && self.template.linked.initial_state.get().is_none() {
                    let state = Box::pin(self.state()).await.map_err(to_stop)?;
                    _ = self.template.linked.initial_state.set(InitialState::new(state.as_le_slice(&self.store)));
                }
                self.call(fuel, self.abi().run, (program,)).await
            }
        };
        result.map(|(completion,)| completion).map_err(to_stop)
    }

    /// Compiles an expression for [`evaluate_rows`](Self::evaluate_rows). Only for a new instance.
    pub async fn prepare_rows(
        &mut self,
        fuel: u64,
        expression: Expression,
        columns: &[String],
    ) -> Result<Completion, Stop> {
        self.call(fuel, self.abi().prepare_rows, (expression, columns)).await.map(|(it,)| it).map_err(to_stop)
    }

    /// Evaluates the prepared expression for each of the encoded `rows`.
    pub async fn evaluate_rows(&mut self, fuel: u64, rows: &[u8], is_limited: bool) -> Result<(), Stop> {
        self.call(fuel, self.abi().evaluate_rows, (rows, is_limited)).await.map_err(to_stop)
    }

    /// What has changed since the last snapshot, or since [`restore`](Self::restore). Only after a run of a session.
    pub async fn snapshot(&mut self) -> Result<PageChanges, Stop> {
        let state = self.state().await.map_err(to_stop)?;
        let initial = self.template.linked.initial_state.get().ok_or_else(|| Stop::fault("no session has run"))?;
        Ok(self.hashes.update(state.as_le_slice(&self.store), initial))
    }

    /// Gives the guest the state that `pages` describe. Only for a new instance.
    pub async fn restore(&mut self, pages: &Pages) -> Result<(), Stop> {
        let fresh = self.state().await.map_err(to_stop)?;
        let fresh = fresh.as_le_slice(&self.store);
        let state = pages.over(fresh, self.template.linked.initial_state.get_or_init(|| InitialState::new(fresh)));
        self.hashes = PageHashes::of(&state);
        self.set_state(&state).await.map_err(to_stop)
    }

    /// Where the state lies in the guest's memory.
    async fn state(&mut self) -> wasmtime::Result<WasmList<u8>> {
        let (exports, export) = (self.exports().await?, self.abi().checkpoint);
        let function = exports.get_typed_func::<(), (WasmList<u8>,)>(&mut self.store, export)?;
        Ok(function.call_async(&mut self.store, ()).await?.0)
    }

    async fn set_state(&mut self, state: &[u8]) -> wasmtime::Result<()> {
        let exports = self.exports().await?;
        let (store, abi) = (&mut self.store, &self.template.linked.abi);
        store.data_mut().charge_memory()?;
        let prepare = exports.get_typed_func::<(), ()>(&mut *store, abi.prepare_restore)?;
        prepare.call_async(&mut *store, ()).await?;
        let restore = exports.get_typed_func::<(&[u8],), ()>(&mut *store, abi.restore)?;
        restore.call_async(store, (state,)).await
    }

    fn abi(&self) -> &SandboxAbi {
        &self.template.linked.abi
    }

    /// Calls an export on a run's fuel.
    async fn call<P, R>(&mut self, fuel: u64, export: ComponentExportIndex, parameters: P) -> wasmtime::Result<R>
    where
        P: ComponentNamedList + Lower,
        R: ComponentNamedList + Lift + 'static,
    {
        let exports = self.exports().await?;
        let store = &mut self.store;
        store.data_mut().charge_memory()?;
        store.set_fuel(fuel)?;
        self.is_metered = true;
        exports.get_typed_func::<P, R>(&mut *store, export)?.call_async(store, parameters).await
    }

    /// Instantiates if need be, and leaves the store with fuel that is no run's.
    async fn exports(&mut self) -> wasmtime::Result<component::Instance> {
        self.store.set_fuel(UNCHARGED_FUEL)?;
        if let Some(exports) = self.exports {
            return Ok(exports);
        }
        self.store.fuel_async_yield_interval(Some(self.template.yield_interval()))?;
        Ok(*self.exports.insert(self.template.linked.abi.pre.instantiate_async(&mut self.store).await?))
    }
}
