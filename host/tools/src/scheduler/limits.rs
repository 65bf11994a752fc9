//! The limits on calls. They end the run, since code that caught one could go on to a short result.

use std::time::Duration;

use fuelbox_core::policy::units::{format_duration, format_size};
use fuelbox_core::value::codec::{self, DecodeError};
use fuelbox_core::{Budget, Exceeded, Limit, Remedy, Rule, Stop, ToolLimit, Value, waiting};

use super::Scheduler;
use crate::error::CallError;
use crate::toolbox::Admitted;

/// The fuel that a call costs, on top of the bytes of its arguments and result.
const CALL_FUEL: u64 = 20_000;
const FUEL_PER_BYTE: u64 = 20;

/// Charges for a call, whatever becomes of it.
pub fn charge_call(budget: &mut Budget) -> Result<(), Stop> {
    budget.operation()?;
    budget.work(CALL_FUEL)
}

impl Scheduler<'_> {
    /// The value, and about how much memory it takes.
    pub fn decode_arguments(&mut self, name: &str, encoded: &[u8]) -> Result<Result<(Value, u64), CallError>, Stop> {
        let (length, max_length) = (encoded.len() as u64, self.budget.limits().output);
        if length > max_length {
            let what = format!("{name}() takes at most {} of arguments", format_size(max_length));
            let message = self.toolbox.wording().advise(what, &Remedy::RaiseLimit(Limit::Output));
            return Err(Stop::CallLimit { exceeded: Exceeded::Run(Limit::Output), message });
        }
        self.budget.work(length * FUEL_PER_BYTE)?;
        match codec::rows::decode(encoded, self.budget.memory_left()) {
            Ok((value, containers)) => Ok(Ok((value, length + containers))),
            Err(DecodeError::TooDeep) => Ok(Err(CallError::Invalid(format!("{name}() got a value nested too deeply")))),
            Err(DecodeError::TooLarge) => Err(Stop::Limit(Limit::Memory)),
            Err(DecodeError::Malformed) => Err(Stop::fault("the guest sent malformed arguments")),
        }
    }

    /// Whether the tool's `calls` limit has room for one more.
    pub fn check_count(&self, call: &Admitted<'_>) -> Result<(), Stop> {
        let (name, max_calls) = (call.name, call.limits().calls);
        if self.state.counts.by_tool.get(name).copied().unwrap_or(0) < max_calls {
            return Ok(());
        }
        let remedy = self.how_to_raise(name, ToolLimit::Calls);
        let message = format!("limit of {max_calls} calls to '{name}' reached; {remedy}");
        super::log_refusal(self.log, name, &Rule::Calls(name.into()), &message)?;
        Err(Stop::CallLimit { exceeded: Exceeded::Tool { tool: name.into(), limit: ToolLimit::Calls }, message })
    }

    /// Waits until the tool's rate has room for the call, unless the deadline would pass first.
    pub async fn wait_for_rate(&mut self, call: &Admitted<'_>) -> Result<(), Stop> {
        while let Err((rate, wait)) = call.count_against_rate() {
            if wait >= self.budget.time_left() {
                let (name, wait) = (call.name, format_duration(Duration::from_millis(wait.as_millis() as u64 + 1)));
                let remedy = self.how_to_raise(name, ToolLimit::Rate);
                let message = format!("'{name}' may be called {rate}; try again in {wait}, or {remedy}");
                super::log_refusal(self.log, name, &Rule::Rate(name.into()), &message)?;
                let exceeded = Exceeded::Tool { tool: name.into(), limit: ToolLimit::Rate };
                return Err(Stop::CallLimit { exceeded, message });
            }
            self.budget.watch().over(waiting::sleep(wait)).await??;
        }
        Ok(())
    }

    /// A timeout is the service's failure, which code may handle. A run that succeeds all the same prints these lines.
    pub fn take_timeout_notes(&mut self) -> Vec<String> {
        let timed_out = std::mem::take(&mut self.state.timed_out);
        let note = |name: &String| {
            let remedy = self.how_to_raise(name, ToolLimit::Timeout);
            format!("fuelbox: a call to '{name}' timed out and the code went on; if the result is short, {remedy}\n")
        };
        timed_out.iter().map(note).collect()
    }

    fn how_to_raise(&self, tool: &str, limit: ToolLimit) -> String {
        self.toolbox.wording().phrase(&Remedy::RaiseToolLimit { tool: tool.into(), limit })
    }
}
