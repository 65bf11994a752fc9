//! Everything that the guest can call.

mod files;
mod profiler;
#[cfg(test)]
mod tests;
mod tools;

use std::time::Duration;

use wasmtime::component::{Linker, WasmList};
use wasmtime::{Engine, StoreContextMut};

use super::instance::{State, YIELD_INTERVAL};
use super::wit::fuelbox::sandbox::{budget, console};
use crate::run::{Limit, Run, Stop};
use crate::{Channel, text, waiting};

type Store<'a> = StoreContextMut<'a, State>;

/// The fuel that any call to the host costs, on top of what depends on its size.
const CALL_FUEL: u64 = 500;

const LONGEST_PANIC_MESSAGE: usize = 1000;

pub(super) fn linker(engine: &Engine) -> wasmtime::Result<Linker<State>> {
    let mut linker = Linker::new(engine);
    link_console(&mut linker)?;
    link_system(&mut linker)?;
    link_endings(&mut linker)?;
    files::link(&mut linker)?;
    tools::link(&mut linker)?;
    profiler::link(&mut linker)?;
    Ok(linker)
}

/// Serves one call that does not wait.
fn serve<T>(store: &mut Store<'_>, call: impl FnOnce(&mut Run) -> Result<T, Stop>) -> wasmtime::Result<T> {
    let result = call(begin(store)?)?;
    end(store, result)
}

/// The host's work burns no fuel and cannot be interrupted, so each call checks the budget itself.
fn begin<'a>(store: &'a mut Store<'_>) -> wasmtime::Result<&'a mut Run> {
    let tank = store.get_fuel()?;
    let run = store.data_mut().run();
    run.budget.observe_tank(tank);
    run.budget.work(CALL_FUEL)?;
    Ok(run)
}

/// Setting fuel restarts the countdown to the next yield, so charges are taken from the tank only in bulk.
fn end<T>(store: &mut Store<'_>, result: T) -> wasmtime::Result<T> {
    let tank = store.get_fuel()?;
    let budget = &mut store.data_mut().run().budget;
    if tank.saturating_sub(budget.fuel_left()) >= YIELD_INTERVAL {
        let fuel = budget.fill_tank();
        store.set_fuel(fuel)?;
    }
    Ok(result)
}

fn link_console(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    let mut console = linker.instance("fuelbox:sandbox/console")?;
    console.func_wrap("write", |mut store: Store<'_>, (channel, bytes): (console::Channel, WasmList<u8>)| {
        let channel = match channel {
            console::Channel::Stdout => Channel::Stdout,
            console::Channel::Stderr => Channel::Stderr,
        };
        // One byte beyond the limit is enough to pass it.
        let most = usize::try_from(store.data_mut().run().budget.output_left()).unwrap_or(usize::MAX).saturating_add(1);
        let bytes = bytes.as_le_slice(&store)[..bytes.len().min(most)].to_vec();
        serve(&mut store, |run| run.console.write(&mut run.budget, channel, &bytes))
    })?;
    console.func_wrap("read", |mut store: Store<'_>, (limit,): (u32,)| {
        serve(&mut store, |run| Ok((run.console.read(&mut run.budget, limit)?,)))
    })
}

fn link_system(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    let mut system = linker.instance("fuelbox:sandbox/system")?;
    system
        .func_wrap("wall-clock", |mut store: Store<'_>, ()| serve(&mut store, |run| Ok((run.system.wall_clock(),))))?;
    system.func_wrap("monotonic-clock", |mut store: Store<'_>, ()| {
        serve(&mut store, |run| Ok((run.system.monotonic_clock(),)))
    })?;
    system.func_wrap("entropy", |mut store: Store<'_>, (length,): (u32,)| {
        serve(&mut store, |run| Ok((run.system.entropy(&mut run.budget, length)?,)))
    })?;
    system.func_wrap_async("sleep", |mut store: Store<'_>, (nanoseconds,): (u64,)| {
        Box::new(async move {
            let asked = Duration::from_nanos(nanoseconds);
            let wait = serve(&mut store, |run| Ok(asked.min(run.budget.time_left())))?;
            if !wait.is_zero() {
                waiting::sleep(wait).await.map_err(Stop::from)?;
            }
            serve(&mut store, |run| {
                run.system.slept(asked);
                if wait < asked { Err(Stop::Limit(Limit::Timeout)) } else { Ok(()) }
            })
        })
    })
}

/// The imports that never return.
fn link_endings(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    linker.instance("fuelbox:sandbox/budget")?.func_wrap("exceed", |_, (limit,): (budget::Limit,)| {
        Err::<(), _>(wasmtime::Error::from(Stop::Limit(match limit {
            budget::Limit::Memory => Limit::Memory,
            budget::Limit::Nesting => Limit::Nesting,
        })))
    })?;
    linker.instance("fuelbox:sandbox/faults")?.func_wrap("abort", |_, (message,): (String,)| {
        let message = text::one_line(&text::abridge(message, LONGEST_PANIC_MESSAGE));
        Err::<(), _>(wasmtime::Error::from(Stop::Fault(format!("the interpreter panicked: {message}"))))
    })
}
