//! The program profile.

use fuelbox_compile::Mode;
use fuelbox_compile::bytecode::CodeKind;
use fuelbox_runtime::builtins::sys;
use fuelbox_runtime::host::{Completion, Phase, Program};
use fuelbox_runtime::import::{import, modules};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::process;
use fuelbox_runtime::types::function::Function;
use fuelbox_runtime::vm::{Code, profiler};

use crate::{ending, tools, values};

pub fn run(program: Program) -> Completion {
    if program.profiled {
        profiler::start();
    }
    limits::apply(&program.limits);
    ending::finish(execute(&program), &program)
}

fn execute(program: &Program) -> PyResult {
    let main = main_module(program)?;
    let globals = if program.internal { Dict::new() } else { main.globals.clone() };
    tools::abandon_earlier_calls()?;
    if !program.internal {
        tools::define(&main, program.tools)?;
    }
    process::set_environment(program.environment.clone());
    sys().set_name(
        name!("argv"),
        program.arguments.iter().map(|word| word.as_str().into_value()).collect::<Vec<_>>().into_value(),
    );
    values::decode_inputs(&program.inputs)?.items().try_for_each(|(name, value)| globals.set(name, value))?;

    profiler::enter(Phase::Compile);
    let code = Code::compile(&program.file_name, &program.source, Mode::Program)?;
    if let Some(doc) = &code.doc {
        globals.set_name(name!("__doc__"), doc.as_str().into_value());
    }
    let awaits = code.kind == CodeKind::Coroutine;
    profiler::enter(Phase::Run);
    let result = Function::top_level(code, globals).call(&[])?;
    if !awaits {
        return Ok(result);
    }
    import("asyncio._runner")?.call_method(name!("run_program"), &[result, Value::bool(program.in_session)])
}

/// `__main__`, which the first run makes.
fn main_module(program: &Program) -> PyResult<Ref<Module>> {
    if let Some(module) = modules().get_name(name!("__main__")).as_ref().and_then(Value::exact::<Module>) {
        return Ok(module.clone());
    }
    process::set_working_directory(program.working_directory.clone());
    let module = Module::named("__main__");
    ["__package__", "__loader__", "__spec__"].into_iter().for_each(|name| module.define(name, ()));
    module.define("__builtins__", import("builtins").ok());
    if !program.file_name.starts_with('<') {
        module.globals.set_name(name!("__file__"), program.file_name.as_str().into_value());
    }
    if let Some((folder, _)) = program.file_name.rsplit_once('/') {
        sys().set_name(name!("path"), vec![folder.into_value(), "".into_value()].into_value());
    }
    modules().set_name(name!("__main__"), module.to_value());
    Ok(module)
}
