//! Getting a request ready for the guest.

use std::collections::HashSet;
use std::sync::Arc;

use fuelbox_core::value::codec;
use fuelbox_core::waiting::Watch;
use fuelbox_core::{Budget, Stop};

use crate::guest::{Action, Expression, Source, Syntax};
use crate::run::{RunOptions, Scope, Script, Task, guest_limits};
use crate::services::Services;
use crate::{Cancellation, Error, Limit, Request};

/// Also gives the run its task, and no tools but those of expressions.
pub(super) fn expression(
    services: &Services,
    request: Request,
    options: &mut RunOptions,
    action: Action,
) -> Result<(Expression, Box<Scope>), Error> {
    if request.resumption.is_some() {
        return Err(Error::input("a suspended run is resumed by `resume` or `run`"));
    }
    let (functions, inputs) = (&services.functions, codec::encode_inputs_apart(&request.inputs)?);
    options.task = Task::Expression(services.audit.is_on().then(|| Task::digest(&request.source)));
    options.toolbox.clone_from(&functions.toolbox);
    // Another sandbox's allowlist may have been wider.
    let compiled = request.compiled.filter(|compiled| Arc::ptr_eq(&compiled.functions, functions));
    let expression = Expression {
        source: request.source,
        code: compiled.map(|compiled| compiled.code.clone()).unwrap_or_default(),
        functions: functions.names.clone(),
        provided: functions.provided.clone(),
        syntax: if functions.syntax == crate::Syntax::Formula { Syntax::Formula } else { Syntax::Basic },
        action,
        limits: guest_limits(options.limits(services)),
    };
    Ok((expression, Box::new(Scope { inputs, functions: Arc::clone(functions), used: HashSet::new() })))
}

pub(super) fn script(request: Request) -> Result<Script, Error> {
    if request.resumption.is_some() {
        return Err(Error::input("a suspended run cannot be profiled"));
    }
    let Request { source, file_name, inputs, mut arguments, .. } = request;
    if arguments.is_empty() {
        arguments.push(file_name.clone().unwrap_or_else(|| "-c".into()));
    }
    let file_name = file_name.unwrap_or_else(|| "<string>".into());
    Ok(Script { source, file_name, inputs: codec::encode_inputs(&inputs)?, arguments })
}

/// Finds somewhere for this run, and has a worker started for the next unless the sandbox runs code only once.
///
/// That may mean compiling, which is not on the run's clock. If it is cancelled, the run is to end with that `Stop`.
pub(super) async fn load(
    services: &Services,
    task: &Task,
    in_session: bool,
    cancellation: Option<Cancellation>,
) -> Result<Result<Source, Stop>, Error> {
    let loader = if task.is_expression() { &services.expression_loader } else { &services.loader };
    // A session would hold a slot of the pool for as long as it lives.
    let loading = loader.source(services.is_pooled && !in_session);
    let source = match (Watch { deadline: None, cancellation }).over(loading).await {
        Ok(source) => source?,
        Err(interruption) => return Ok(Err(interruption.into())),
    };
    if services.is_pooled {
        loader.start_spare_worker();
    }
    Ok(Ok(source))
}

/// Charges what the host holds for the code before it starts.
pub(super) fn admit(budget: &mut Budget, source: &str, stdin_length: usize) -> Result<(), Stop> {
    if source.len() as u64 > budget.limits().source {
        return Err(Stop::Limit(Limit::Source));
    }
    budget.hold(stdin_length as u64)?;
    budget.work(0)
}
