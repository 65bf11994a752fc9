//! One run of a WASI program in this process.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use fuelbox_core::{Limit, Stop, text};
use wasmtime::{CallHook, Engine, FrameInfo, Store, Trap, WasmBacktrace};
use wasmtime_wasi::I32Exit;

use super::host::Host;
use super::preview1::{self, Preview1};
use super::preview2::{self, Preview2};
use super::program::{Linked, Program};
use super::shared_host::SharedHost;
use super::types::{Exit, Invocation};
use crate::meter::yield_interval;

/// Of all the resources that a component holds, its own included.
const MAX_HANDLES: usize = 100_000;

/// Of a trap's message, and of each name in its backtrace.
const MAX_TEXT: usize = 1000;

/// A program that has been given its arguments, and has not started.
pub struct Instance {
    store: Version,
    host: SharedHost,
}

enum Version {
    Preview1(Store<Preview1>, preview1::Linked),
    Preview2(Store<Preview2>, preview2::Linked),
}

impl Instance {
    /// Does all that needs the operating system's help, so that a worker can be confined afterwards.
    pub fn new(program: &Program, invocation: &Invocation) -> Self {
        let host = SharedHost::default();
        let store = match &*program.0 {
            Linked::Module(linked) => {
                let data = Preview1::new(&host, invocation);
                Version::Preview1(new_store(linked.module().engine(), data, invocation), linked.clone())
            }
            Linked::Component(linked) => {
                let data = Preview2::new(&host, invocation);
                Version::Preview2(new_store(linked.engine(), data, invocation), linked.clone())
            }
        };
        Self { store, host }
    }

    /// The fuel that it burns between two yields.
    pub fn yield_interval(&self) -> u64 {
        yield_interval(match &self.store {
            Version::Preview1(store, _) => store.engine(),
            Version::Preview2(store, _) => store.engine(),
        })
    }

    /// Runs it to its end, with `fuel` in its store. The `host` has been charged for all that it burnt.
    pub async fn run(self, host: &mut dyn Host, fuel: u64) -> Result<Exit, Stop> {
        let shared = self.host.clone();
        // SAFETY: the loan ends within this function. If this future is leaked, so is the store, and nothing runs.
        let _loan = unsafe { shared.borrow(host, fuel) }?;
        let mut store = self.store;
        let (ending, store_fuel) = match &mut store {
            Version::Preview1(store, linked) => {
                fill(store, fuel)?;
                (sleeping_for_timers(&shared, preview1::run(store, linked)).await, store.get_fuel())
            }
            Version::Preview2(store, linked) => {
                fill(store, fuel)?;
                (sleeping_for_timers(&shared, preview2::run(store, linked)).await, store.get_fuel())
            }
        };
        // A program can end with no fuel left, or after the deadline.
        shared.check(store_fuel.unwrap_or(0))?;
        // The host closes what is still open, and must charge nothing more.
        shared.or_defer::<()>(Err(Stop::Cancelled));
        ending.map_or_else(interpret, |status| Ok(Exit::Code(status)))
    }
}

fn new_store<T: AsMut<SharedHost> + Send>(engine: &Engine, data: T, invocation: &Invocation) -> Store<T> {
    let mut store = Store::new(engine, data);
    store.limiter(|data| data.as_mut());
    store.set_hostcall_fuel(usize::try_from(invocation.max_transfer).unwrap_or(usize::MAX));
    store.set_max_component_handles(MAX_HANDLES);
    // The imports that `wasmtime-wasi` serves cannot see the store's fuel. This also runs when the program yields.
    store.call_hook(|mut store, transition| {
        let store_fuel = store.get_fuel()?;
        match transition {
            CallHook::CallingHost => store.data_mut().as_mut().check(store_fuel)?,
            CallHook::ReturningFromHost => store.data_mut().as_mut().raise_deferred()?,
            CallHook::CallingWasm | CallHook::ReturningFromWasm => {}
        }
        Ok(())
    });
    store
}

fn fill<T>(store: &mut Store<T>, fuel: u64) -> Result<(), Stop> {
    store.set_fuel(fuel).map_err(Stop::fault)?;
    store.fuel_async_yield_interval(Some(yield_interval(store.engine()))).map_err(Stop::fault)
}

/// Drives `program`. When it waits only for timers, the host sleeps until the first, which also moves a pinned clock.
async fn sleeping_for_timers<T>(
    host: &SharedHost,
    program: impl Future<Output = wasmtime::Result<T>>,
) -> wasmtime::Result<T> {
    let mut program = pin!(program);
    loop {
        let step = poll_fn(|context| match program.as_mut().poll(context) {
            Poll::Ready(ending) => Poll::Ready(Ok(ending)),
            Poll::Pending => host.take_wait().map_or(Poll::Pending, |nanoseconds| Poll::Ready(Err(nanoseconds))),
        });
        match step.await {
            Ok(ending) => return ending,
            Err(nanoseconds) => host.sleep(nanoseconds).await?,
        }
    }
}

/// Whatever is not a limit is the program's own doing.
fn interpret(error: wasmtime::Error) -> Result<Exit, Stop> {
    if let Some(stop) = error.downcast_ref::<Stop>() {
        return Err(stop.clone());
    } else if let Some(I32Exit(status)) = error.downcast_ref() {
        return Ok(Exit::Code(*status));
    } else if error.is::<wasmtime::GcHeapOutOfMemory<()>>() {
        return Err(Stop::Limit(Limit::Memory));
    }
    match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => Err(Stop::Limit(Limit::Fuel)),
        Some(Trap::StackOverflow) => Err(Stop::Limit(Limit::Stack)),
        _ => {
            let frames = error.downcast_ref::<WasmBacktrace>().map_or(&[][..], WasmBacktrace::frames);
            let cause = error.root_cause().to_string();
            let message = cause.strip_prefix("wasm trap: ").unwrap_or(&cause);
            let names = frames.iter().map(|frame| text::abridge(function_name(frame), MAX_TEXT));
            Ok(Exit::Trap(text::abridge(message.into(), MAX_TEXT), names.collect()))
        }
    }
}

fn function_name(frame: &FrameInfo) -> String {
    match frame.func_name() {
        Some(name) => format!("{:#}", rustc_demangle::demangle(name)),
        None => format!("<function {}>", frame.func_index()),
    }
}
