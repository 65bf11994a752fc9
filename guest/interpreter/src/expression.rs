//! The expression profile.

use fuelbox_compile::Mode;
use fuelbox_runtime::builtins::builtins;
use fuelbox_runtime::host::{Completion, Expression};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::function::Function;
use fuelbox_runtime::vm::{Source, compile};

use crate::{completion, values};

pub fn evaluate(expression: Expression) -> Completion {
    let Expression { source, inputs, functions, limits } = expression;
    limits::apply(&limits);
    let result = match compile(Source::new("<expression>".into(), source), Mode::Expression { functions: &functions }) {
        Ok(Err(reason)) => return Completion::Disallowed(reason),
        Ok(Ok(code)) => globals(&inputs, &functions).and_then(|globals| Function::top_level(code, globals).call(&[])),
        Err(raised) => Err(raised),
    };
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
