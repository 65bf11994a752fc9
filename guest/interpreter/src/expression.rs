//! The expression profile.

use fuelbox_compile::Mode;
use fuelbox_runtime::builtins::builtins;
use fuelbox_runtime::host::{Completion, Expression, Phase};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::function::Function;
use fuelbox_runtime::vm::{Source, compile, profiler};

use crate::{completion, values};

pub fn evaluate(expression: Expression) -> Completion {
    let Expression { source, inputs, functions, profiled, limits } = expression;
    if profiled {
        profiler::start();
    }
    limits::apply(&limits);
    profiler::enter(Phase::Compile);
    let result = match compile(Source::new("<expression>".into(), source), Mode::Expression { functions: &functions }) {
        Ok(Err(reason)) => return Completion::Disallowed(reason),
        Ok(Ok(code)) => {
            profiler::enter(Phase::StartUp);
            globals(&inputs, &functions).and_then(|globals| {
                let function = Function::top_level(code, globals);
                profiler::enter(Phase::Run);
                let result = function.call(&[]);
                profiler::enter(Phase::Finish);
                result
            })
        }
        Err(raised) => Err(raised),
    };
    profiler::enter(Phase::Finish);
    completion::of(result, &limits)
}

/// The inputs, with the allowed functions as the only builtins: no other can even be passed as a `key`.
pub fn globals(inputs: &[u8], functions: &[String]) -> PyResult<Ref<Dict>> {
    let allowed = Dict::with_capacity(functions.len());
    for name in functions.iter().map(|name| Name::new(name)) {
        if let Some(function) = builtins().get_name(name) {
            allowed.set_name(name, function);
        }
    }
    let globals = values::decode_inputs(inputs)?;
    globals.set_name(name!("__builtins__"), allowed.into());
    Ok(globals)
}
