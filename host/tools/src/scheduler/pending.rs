//! A call under way, and what it leaves when it ends.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Instant;

use fuelbox_core::audit::RunLog;
use fuelbox_core::policy::ToolLimits;
use fuelbox_core::policy::units::format_duration;
use fuelbox_core::report::EffectStatus;
use fuelbox_core::value::codec;
use fuelbox_core::waiting::{self, Task};
use fuelbox_core::{Cancellation, Error, Value};

use crate::call::ToolCall;
use crate::error::CallError;
use crate::secrets::Secrets;
use crate::toolbox::Admitted;

type CallResult = Result<Value, CallError>;

/// Dropping it cancels the call.
pub(super) struct PendingCall {
    pub ticket: u64,
    pub name: String,
    pub due: Instant,
    limits: ToolLimits,
    effect: Option<usize>,
    identity: String,
    /// Its arguments and its idempotency key, in case it answers "pending".
    given: (Value, String),
    /// `None` if it overran.
    task: Task<Option<CallResult>>,
    /// Kept here until it is recorded, so that a cancelled wait does not lose it.
    result: Option<CallResult>,
    cancellation: Cancellation,
}

/// A call that has ended, and has yet to be [delivered](crate::Scheduler::deliver).
pub struct FinishedCall {
    /// Its place among the run's effects.
    pub effect: Option<usize>,
    /// A digest of its name and arguments.
    pub identity: String,
    /// Whether it happened.
    pub status: EffectStatus,
    /// The masked result and its encoding, whatever its size.
    pub result: Result<(Value, Vec<u8>), CallError>,
    /// Those of its tool.
    pub limits: ToolLimits,
    pub(super) ticket: u64,
    pub(super) name: String,
    pub(super) given: (Value, String),
}

impl PendingCall {
    pub fn start(
        ticket: u64,
        effect: Option<usize>,
        identity: String,
        call: Admitted<'_>,
        given: ToolCall,
        log: Option<&RunLog>,
    ) -> Result<Self, Error> {
        let (name, limits, cancellation) = (call.name.to_owned(), call.limits().clone(), given.cancellation.clone());
        let (due, on_timeout) = (waiting::after(limits.timeout), cancellation.clone());
        let (given, work) = ((given.arguments.clone(), given.idempotency_key.clone()), call.start(given, log));
        // The run may be computing when the time is up, so the task keeps the time as well.
        let task = waiting::spawn(async move {
            tokio::time::timeout_at(due.into(), work).await.inspect_err(|_| on_timeout.cancel()).ok()
        })?;
        Ok(Self { ticket, name, due, limits, effect, identity, given, task, result: None, cancellation })
    }

    pub fn has_effects(&self) -> bool {
        self.effect.is_some()
    }

    pub fn has_ended(&mut self, context: &mut Context<'_>) -> bool {
        self.result = self.result.take().or_else(|| self.poll(context));
        self.result.is_some()
    }

    fn poll(&mut self, context: &mut Context<'_>) -> Option<CallResult> {
        let name = &self.name;
        match Pin::new(&mut self.task).poll(context) {
            Poll::Ready(Some(Some(result))) => Some(result),
            Poll::Ready(None) => Some(Err(CallError::panicked(name))),
            Poll::Pending if Instant::now() < self.due => None,
            _ => {
                let limit = format_duration(self.limits.timeout);
                Some(Err(CallError::TimedOut(format!("{name}() took longer than {limit}"))))
            }
        }
    }

    /// `None` unless it [has ended](Self::has_ended).
    pub fn finish(mut self, secrets: &Secrets) -> Option<FinishedCall> {
        let result = self.result.take()?;
        let status = match &result {
            Ok(_) => EffectStatus::Completed,
            Err(CallError::Pending(_)) => EffectStatus::Pending,
            Err(error) if error.is_uncertain() => EffectStatus::Unknown,
            Err(_) => EffectStatus::Failed,
        };
        Some(FinishedCall {
            effect: self.effect,
            identity: std::mem::take(&mut self.identity),
            status,
            result: result.and_then(|value| encode_masked(&self.name, value, secrets)),
            limits: self.limits.clone(),
            ticket: self.ticket,
            name: std::mem::take(&mut self.name),
            given: std::mem::replace(&mut self.given, (Value::None, String::new())),
        })
    }
}

impl Drop for PendingCall {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}

pub(super) fn encode_masked(name: &str, mut value: Value, secrets: &Secrets) -> Result<(Value, Vec<u8>), CallError> {
    let encode = |value: &Value| {
        codec::encode_input(value).map_err(|cause| CallError::failed(format!("the result of {name}() {cause}")))
    };
    // This also bounds the depth that masking meets.
    let mut bytes = encode(&value)?;
    if !secrets.is_empty() {
        secrets.mask_value(&mut value);
        bytes = encode(&value)?;
    }
    Ok((value, bytes))
}
