//! The expression profile.

use std::rc::Rc;

use fuelbox_compile::{CompileError, Mode, Unit};
use fuelbox_runtime::host::{Action, Completion, Expression, Phase, Syntax};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::Bytes;
use fuelbox_runtime::types::function::Function;
use fuelbox_runtime::vm::{Code, Source, profiler};

use crate::completion;
use crate::scope::{self, Scope};

pub fn evaluate(mut expression: Expression) -> Completion {
    if expression.action == Action::Profile {
        profiler::start();
    }
    limits::apply(&expression.limits);
    if expression.action == Action::Compile {
        return completion::of(compile_ahead(&mut expression), &expression.limits);
    }
    let result = match load(&mut expression, &[]) {
        Err(reason) => return Completion::Disallowed(reason),
        Ok(loaded) => loaded.and_then(|(code, scope)| {
            let function = Function::top_level(code, scope.globals.clone());
            profiler::enter(Phase::Run);
            let result = function.call(&[]);
            profiler::enter(Phase::Finish);
            result.map_err(|raised| scope.with_hints(raised, &expression))
        }),
    };
    profiler::enter(Phase::Finish);
    completion::of(result, &expression.limits)
}

/// The outer error is the allowlist's refusal.
pub fn load(expression: &mut Expression, columns: &[String]) -> Result<PyResult<(Ref<Code>, Scope)>, String> {
    profiler::enter(Phase::Compile);
    let (source, compiled) = compile(expression);
    let Unit { code, mentions } = match compiled {
        Ok(unit) => unit,
        Err(CompileError::Disallowed { message, .. }) => return Err(message),
        Err(error) => return Ok(Err(source.raise(error))),
    };
    Ok(Code::link(code, source).and_then(|code| {
        profiler::enter(Phase::StartUp);
        Ok((code, Scope::new(expression, mentions, columns)?))
    }))
}

fn compile(expression: &mut Expression) -> (Rc<Source>, Result<Unit, CompileError>) {
    let functions = &expression.functions;
    let (file_name, mode) = match expression.syntax {
        Syntax::Basic => ("<expression>", Mode::Expression { functions }),
        Syntax::Formula => ("<expression>", Mode::Formula { functions }),
        Syntax::Definitions => (scope::DEFINITIONS, Mode::Module),
    };
    let source = Source::new(file_name.into(), std::mem::take(&mut expression.source));
    let compiled = match std::mem::take(&mut expression.code) {
        code if code.is_empty() => source.compile(mode),
        code => Ok(fuelbox_compile::load_unit(code.leak())),
    };
    (source, compiled)
}

/// Definitions are also run once, so that their mistakes show now.
fn compile_ahead(expression: &mut Expression) -> PyResult {
    let (source, compiled) = compile(expression);
    let unit = match compiled {
        Ok(unit) => unit,
        Err(CompileError::Disallowed { message, at }) => return Ok(tuple!["expression", message, at]),
        Err(CompileError::Syntax { message, start, .. }) => return Ok(tuple!["SyntaxError", message, start]),
        Err(error) => return Err(source.raise(error)),
    };
    let stored = Bytes::new(fuelbox_compile::store_unit(&unit)).into_value();
    if expression.syntax == Syntax::Definitions {
        Function::top_level(Code::link(unit.code, source)?, scope::definitions_module().globals.clone()).call(&[])?;
    }
    let variables = unit.mentions.into_iter().filter(|mention| !mention.is_function);
    Ok(tuple![stored, Vec::from_iter(variables.map(|mention| tuple![mention.name, mention.at]))])
}
