//! The imports of a profiled run. They add no charge of their own, which would only have to be taken out again.

use wasmtime::component::Linker;

use super::{State, Store};
use crate::cost::Profiler;
use crate::guest::{Event, Phase};
use crate::run::{Budget, Stop};

pub(super) fn link(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    let mut profiler = linker.instance("fuelbox:sandbox/profiler")?;
    profiler.func_wrap("enter-phase", |mut store: Store<'_>, (phase,): (Phase,)| {
        serve(&mut store, |profiler, budget| {
            profiler.enter_phase(budget, phase);
            Ok(())
        })
    })?;
    profiler.func_wrap("declare", |mut store: Store<'_>, (functions, places): (Vec<_>, Vec<_>)| {
        serve(&mut store, |profiler, budget| profiler.declare(budget, functions, places))
    })?;
    profiler.func_wrap("mark", |mut store: Store<'_>, (event, depth, place): (Event, u32, u32)| {
        serve(&mut store, |profiler, budget| profiler.mark(budget, event, depth, place))
    })
}

fn serve(
    store: &mut Store<'_>,
    call: impl FnOnce(&mut Profiler, &mut Budget) -> Result<(), Stop>,
) -> wasmtime::Result<()> {
    let tank = store.get_fuel()?;
    let run = store.data_mut().run();
    run.budget.observe_tank(tank);
    run.budget.work(0)?;
    let profiler = run.profiler.as_mut().ok_or_else(|| Stop::Fault("the guest profiled an ordinary run".into()))?;
    Ok(call(profiler, &mut run.budget)?)
}
