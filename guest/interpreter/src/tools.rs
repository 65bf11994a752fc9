//! `_host_tools`: the host's `tools` interface, of which the library's `_tools` makes Python functions.

use std::cell::Cell;

use fuelbox_runtime::heap::collector;
use fuelbox_runtime::host::{Channel, Tool, ToolFailure, host};
use fuelbox_runtime::import::{import, modules};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::exception::Exception;
use fuelbox_runtime::types::function::Function;
use fuelbox_runtime::vm::unawaited::{self, ToolCall};
use fuelbox_runtime::vm::{Generator, State};

use crate::values;

const PERMISSION_DENIED: i64 = 13;

static HOST_TOOLS: ModuleDef = ModuleDef::new("_host_tools").functions(&[ToolFunctions::TABLE]);

/// How many of this run's tickets have had no answer.
static UNANSWERED: Global<Cell<u64>> = Global::new(Cell::new(0));

/// Of the tools that are defined.
static DIGEST: Global<Cell<u64>> = Global::new(Cell::new(0));

/// The module is here, rather than with the other native ones, because it needs the encoding of values.
pub fn install() -> PyResult<()> {
    modules().set_name(Name::new(HOST_TOOLS.name), Module::from_definition(&HOST_TOOLS)?.into());
    Ok(())
}

/// Gives each of the run's tools its name, unless the last run had the same.
pub fn define(main: &Ref<Module>, digest: u64) -> PyResult<()> {
    if DIGEST.get() != digest {
        define_these(main, host().available())?;
        DIGEST.set(digest);
    }
    Ok(())
}

pub fn define_these(main: &Ref<Module>, tools: Vec<Tool>) -> PyResult<()> {
    let describe = |tool: Tool| {
        let parameters = Tuple::new(tool.parameters.into_iter().map(IntoValue::into_value).collect::<Vec<_>>());
        tuple![tool.name, tool.description, parameters, tool.awaited]
    };
    let tools: Vec<Value> = tools.into_iter().map(describe).collect();
    import("_tools")?.call_method(name!("define"), &[main.to_value(), tools.into_value()]).map(drop)
}

/// Tickets end with their run, so whatever still waits for one is told.
pub fn abandon_earlier_calls() -> PyResult<()> {
    if UNANSWERED.get() > 0 {
        UNANSWERED.set(0);
        import("_tools")?.call_method(name!("abandon_calls"), &[])?;
    }
    Ok(())
}

/// Raises if this run called an asynchronous tool and did not await it. A session may keep the call for a later run.
pub fn require_awaited(in_session: bool) -> PyResult<()> {
    let mut calls = unawaited::take_tool_calls();
    calls.retain(|call| call.is_given_up || call.coroutine.state() == State::Created);
    if calls.is_empty() {
        return Ok(());
    } else if in_session {
        collector::collect();
    }
    let is_kept = |call: &ToolCall| {
        in_session && !call.is_shown && !call.is_given_up && call.coroutine.as_value().reference_count() > 1
    };
    let (kept, forgotten): (Vec<_>, Vec<_>) = calls.into_iter().partition(is_kept);
    let Some(first) = forgotten.first() else {
        let (name, call) = describe(&kept[0], kept.len())?;
        let notice =
            format!("fuelbox: {call}, and has not run: it runs when a later run awaits what {name}() returned\n");
        host().write(Channel::Stderr, notice.as_bytes());
        return Ok(());
    };
    let (name, call) = describe(first, forgotten.len())?;
    let error = Exc::RuntimeError.with_message(&if first.is_given_up {
        format!("{call}, in a task that was never awaited, so it may not have run: await the task, or cancel it")
    } else {
        format!("{call}, but never awaited, so it did not run: write `await {name}(...)`")
    });
    error.traceback.set(first.traceback.clone());
    // The error takes the place of their warnings.
    for call in forgotten.iter().filter(|call| !in_session || call.coroutine.as_value().reference_count() == 1) {
        call.coroutine.close()?;
    }
    Err(Raised::again(error))
}

/// The tool's name, and words for the first of `count` calls.
fn describe(call: &ToolCall, count: usize) -> PyResult<(String, String)> {
    let name = call.coroutine.function.qualified_name();
    let mut words = format!("the tool {name}() was called");
    if !call.traceback.is_none() {
        words += &format!(" on line {}", call.traceback.get_attr(name!("tb_lineno"))?.to_i64()?);
    }
    if count > 1 {
        words += &format!(" (the first of {count} such calls)");
    }
    Ok((name, words))
}

fn raise(failure: ToolFailure) -> Raised {
    let of_library = |class: Name, message: &str| match import("_tools").and_then(|tools| tools.get_attr(class)) {
        Ok(class) => Raised::of_class(&class, message),
        Err(raised) => raised,
    };
    match failure {
        ToolFailure::Refused(reason) => {
            let exception = Exception::of(Exc::PermissionError.get(), Tuple::new([reason.as_str().into_value()]));
            exception.set_detail("errno", PERMISSION_DENIED);
            exception.set_detail("refusal", reason);
            Raised::new(exception)
        }
        ToolFailure::Invalid(message) => error!(TypeError, "{message}"),
        ToolFailure::Failed(message) => of_library(name!("ToolError"), &message),
        ToolFailure::TimedOut(message) => of_library(name!("TimedOut"), &message),
    }
}

#[natives]
impl ToolFunctions {
    fn start(name: &str, arguments: &Value) -> PyResult<u64> {
        let ticket = host().start(name, &values::encode_arguments(name, arguments)?).map_err(raise)?;
        UNANSWERED.set(UNANSWERED.get() + 1);
        Ok(ticket)
    }

    /// Has the calls of asynchronous tools noted. They all share this one's code.
    fn watch(tool: &Ref<Function>) {
        unawaited::set_tool_code(tool.code());
    }

    fn give_up(coroutine: &Value) {
        coroutine.exact::<Generator>().into_iter().for_each(unawaited::give_up);
    }

    /// A ticket, its value and its exception, or `None`. A wait too long to count in nanoseconds has no limit.
    fn wait(seconds: f64) -> Option<Value> {
        let nanoseconds = (seconds * 1e9).ceil();
        let answer = host().wait((nanoseconds < i64::MAX as f64).then_some(nanoseconds as u64))?;
        UNANSWERED.set(UNANSWERED.get().saturating_sub(1));
        Some(match answer.outcome.map_err(raise).and_then(|bytes| values::decode(&bytes)) {
            Ok(value) => tuple![answer.ticket, value, ()],
            Err(raised) => tuple![answer.ticket, (), raised.take()],
        })
    }
}
