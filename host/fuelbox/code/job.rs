//! Getting a request ready for the guest.

use fuelbox_core::value::codec;
use fuelbox_core::waiting::Watch;
use fuelbox_core::{Budget, Stop};

use crate::guest::{Expression, Source};
use crate::run::{RunOptions, Script, Task, guest_limits};
use crate::services::Services;
use crate::{Cancellation, Error, Limit, Request};

pub(super) fn expression(
    services: &Services,
    request: Request,
    options: &RunOptions,
    profiled: bool,
) -> Result<(Task, Expression), Error> {
    if request.resumption.is_some() {
        return Err(Error::input("a suspended run is resumed by `resume` or `run`"));
    }
    let (policy, inputs) = (&services.policy, codec::encode_inputs(&request.inputs)?);
    let task = Task::Expression(services.audit.is_on().then(|| Task::digest(&request.source)));
    let functions = policy.functions.clone();
    Ok((
        task,
        Expression {
            source: request.source,
            inputs,
            functions,
            profiled,
            limits: guest_limits(options.limits(services)),
        },
    ))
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
