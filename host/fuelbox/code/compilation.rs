//! Having the guest compile an expression or the policy's definitions, for later instances to load.

use std::sync::Arc;

use fuelbox_core::audit::Audit;
use fuelbox_core::text;

use super::execution::{Kind, execute};
use crate::run::SessionState;
use crate::services::Services;
use crate::{Denial, Error, Limits, Outcome, Problem, Request, Rule, Status, Value};

pub(crate) enum Compilation {
    /// The code, and each variable with the byte offset of its first use.
    Done(Vec<u8>, Vec<(String, usize)>),
    Failed(Status, Problem, Option<usize>),
}

/// This is no evaluation, so it is not logged, and a budget that is meant for one does not stop it.
pub(crate) fn compile(services: &Services, kind: Kind, source: &str) -> Result<Compilation, Error> {
    let (mut policy, usual) = ((*services.policy).clone(), Limits::default());
    let limits = &mut policy.limits;
    (limits.fuel, limits.timeout) = (limits.fuel.max(usual.fuel), limits.timeout.max(usual.timeout));
    limits.output = limits.output.max(usual.output);
    let services = Services { policy: Arc::new(policy), audit: Audit::default(), ..services.clone() };
    let (request, mut state) = (Request::new(source), SessionState::default());
    let outcome = pollster::block_on(Box::pin(execute(&services, kind, request, &mut state, &mut None)))?;
    read(outcome).ok_or_else(|| Error::internal("the guest sent malformed code"))
}

fn read(outcome: Outcome) -> Option<Compilation> {
    if let Some(problem) = outcome.error {
        return Some(Compilation::Failed(outcome.status, problem, None));
    } else if let Some(reason) = outcome.value_error {
        return Some(Compilation::Failed(Status::Limit, Problem::new("output", reason), None));
    }
    let offset = |value: &Value| usize::try_from(value.as_i64()?).ok();
    let Some(Value::Tuple(parts)) = outcome.value else { return None };
    Some(match &parts[..] {
        [Value::Bytes(code), Value::List(names)] => {
            let name = |pair: &Value| match pair {
                Value::Tuple(pair) => Some((pair.first()?.as_str()?.to_owned(), offset(pair.get(1)?)?)),
                _ => None,
            };
            Compilation::Done(code.clone(), names.iter().map(name).collect::<Option<_>>()?)
        }
        [Value::Str(kind), Value::Str(message), at] => {
            let message = text::one_line(message);
            let (status, problem) = match kind.as_str() {
                "expression" => {
                    (Status::Blocked, Problem::new(kind, &message).with_denial(Denial::new(Rule::Expression, &message)))
                }
                _ => (Status::Error, Problem::new("SyntaxError", message)),
            };
            Compilation::Failed(status, problem, Some(offset(at)?))
        }
        _ => return None,
    })
}

pub(crate) fn compile_definitions(services: &mut Services) -> Result<(), Error> {
    let source = text::normalise_source(services.policy.definitions.clone());
    if source.trim().is_empty() {
        return Ok(());
    }
    match compile(services, Kind::Definitions, &source)? {
        Compilation::Done(code, _) => Arc::make_mut(&mut services.functions).definitions = Some((code, source)),
        Compilation::Failed(_, Problem { kind, message, .. }, at) => {
            let before = at.and_then(|at| source.get(..at));
            let line = before.map(|text| format!(", line {}", text.split('\n').count())).unwrap_or_default();
            return Err(Error::policy(text::one_line(&format!("`definitions`{line}: {kind}: {message}"))));
        }
    }
    Ok(())
}
