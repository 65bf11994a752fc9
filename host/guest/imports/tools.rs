//! The `tools` interface. It only translates: every decision is the toolbox's.

use std::time::Duration;

use wasmtime::component::Linker;

use super::super::instance::State;
use super::super::wit::fuelbox::sandbox::tools as wit;
use super::{Store, begin, end, serve};
use crate::tools::CallFailure;

pub(super) fn link(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    let mut tools = linker.instance("fuelbox:sandbox/tools")?;
    tools.func_wrap("available", |mut store: Store<'_>, ()| {
        serve(&mut store, |run| {
            let describe = |tool: &crate::Tool| wit::Tool {
                name: tool.name.clone(),
                description: tool.description.clone(),
                parameters: tool.schema.parameters[..tool.positional].into(),
                awaited: tool.awaited,
            };
            let tools: Vec<_> = run.tools().map(describe).collect();
            run.budget.work(tools.iter().map(|tool| 1000 + tool.description.len() as u64).sum())?;
            Ok((tools,))
        })
    })?;
    tools.func_wrap_async("start", |mut store: Store<'_>, (name, arguments): (String, Vec<u8>)| {
        Box::new(async move {
            let started = begin(&mut store)?.start_call(&name, &arguments).await?;
            end(&mut store, (started.map_err(translate),))
        })
    })?;
    tools.func_wrap_async("wait", |mut store: Store<'_>, (nanoseconds,): (Option<u64>,)| {
        Box::new(async move {
            let answer = begin(&mut store)?.next_answer(nanoseconds.map(Duration::from_nanos)).await?;
            end(
                &mut store,
                (answer.map(|(ticket, result)| wit::Answer { ticket, outcome: result.map_err(translate) }),),
            )
        })
    })
}

fn translate(failure: CallFailure) -> wit::Failure {
    match failure {
        CallFailure::Refused { reason, .. } => wit::Failure::Refused(reason),
        CallFailure::Invalid(message) => wit::Failure::Invalid(message),
        CallFailure::Failed { message, .. } => wit::Failure::Failed(message),
        CallFailure::TimedOut(message) => wit::Failure::TimedOut(message),
    }
}
