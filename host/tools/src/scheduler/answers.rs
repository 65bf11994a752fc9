//! What code is told of its calls.

use fuelbox_core::policy::ToolLimits;
use fuelbox_core::policy::units::format_size;
use fuelbox_core::report::EffectStatus;
use fuelbox_core::value::codec;
use fuelbox_core::{Denial, Exceeded, Stop, ToolLimit, Value, text};

use super::pending::{FinishedCall, encode_masked};
use super::{Answer, PostponedCall, RECORD_SIZE, Scheduler};
use crate::error::{CallError, ReportedError};
use crate::toolbox::Admitted;

const MAX_MESSAGE_LENGTH: usize = 4000;

impl Scheduler<'_> {
    /// Logs how a call ended, and keeps its answer until code takes it.
    pub fn deliver(&mut self, call: FinishedCall) -> Result<(), Stop> {
        let FinishedCall { ticket, name, status, result, limits, effect, given: (arguments, key), .. } = call;
        let result = result.and_then(|(value, bytes)| Ok((value, check_size(&name, &limits, bytes)?)));
        self.log_result(ticket, &name, status, result.as_ref().map(|(value, _)| value))?;
        if status == EffectStatus::Pending {
            self.budget.hold(RECORD_SIZE + codec::encode_result(&arguments)?.len() as u64)?;
            self.state.postponed.push_back(PostponedCall { ticket, name, arguments, key, effect });
            return Ok(());
        }
        self.answer(ticket, &name, result.map(|(_, bytes)| bytes))
    }

    /// Answers a call with what an earlier one gave, under the limits that hold now.
    pub fn deliver_recorded(
        &mut self,
        ticket: u64,
        call: &Admitted<'_>,
        result: Result<Vec<u8>, CallError>,
    ) -> Result<(), Stop> {
        self.answer(ticket, call.name, result.and_then(|bytes| check_size(call.name, call.limits(), bytes)))
    }

    /// Answers a call that got its ticket and could not start after all.
    pub fn deliver_error(&mut self, ticket: u64, name: &str, error: CallError) -> Result<(), Stop> {
        self.answer(ticket, name, Err(error))
    }

    /// Logs how an inline call ended, and gives its answer, charged for.
    pub fn finish_inline(&mut self, ticket: u64, name: &str, result: Result<Value, CallError>) -> Result<Answer, Stop> {
        let status = if result.is_ok() { EffectStatus::Completed } else { EffectStatus::Failed };
        let result = result.and_then(|value| encode_masked(name, value, self.toolbox.secrets()));
        let limits = self.toolbox.limits(name);
        let result = result.and_then(|(value, bytes)| Ok((value, check_size(name, &limits, bytes)?)));
        self.log_result(ticket, name, status, result.as_ref().map(|(value, _)| value))?;
        self.budget.work(result.as_ref().map_or(0, |(_, bytes)| bytes.len() as u64))?;
        Ok(match result {
            Ok((_, bytes)) => (ticket, Ok(bytes)),
            Err(error) => (ticket, Err(self.report(name, error)?)),
        })
    }

    fn answer(&mut self, ticket: u64, name: &str, result: Result<Vec<u8>, CallError>) -> Result<(), Stop> {
        let answer = match result {
            Ok(bytes) => (ticket, Ok(bytes)),
            Err(error) => (ticket, Err(self.report(name, error)?)),
        };
        self.budget.hold(size_of_answer(&answer))?;
        self.state.answers.push_back(answer);
        Ok(())
    }

    /// The oldest answer, charged for.
    pub fn take_answer(&mut self) -> Result<Option<Answer>, Stop> {
        let Some(answer) = self.state.answers.pop_front() else { return Ok(None) };
        self.budget.release(size_of_answer(&answer));
        self.budget.work(size_of_answer(&answer))?;
        Ok(Some(answer))
    }

    /// Frees the answers that no code is left to take.
    pub fn discard_answers(&mut self) {
        for answer in std::mem::take(&mut self.state.answers) {
            self.budget.release(size_of_answer(&answer));
        }
    }

    /// Makes an error fit for code to see, and logs it if it is a denial. A limit ends the run instead.
    pub fn report(&mut self, name: &str, error: CallError) -> Result<ReportedError, Stop> {
        let message = self.fit_for_code(error.message(name, self.toolbox.wording()));
        match error {
            CallError::Denied(denial) => {
                let message = text::one_line(&message);
                super::log_refusal(self.log, name, &denial.rule, &message)?;
                if self.state.denials.insert(message.clone(), self.masked(denial)).is_none() {
                    self.budget.hold(RECORD_SIZE + message.len() as u64)?;
                }
                Ok(ReportedError::Denied(message))
            }
            CallError::Invalid(_) => Ok(ReportedError::Invalid(message)),
            CallError::Failed { .. } | CallError::Pending(_) => Ok(ReportedError::Failed(message)),
            CallError::TimedOut(_) => {
                self.state.timed_out.insert(name.into());
                Ok(ReportedError::TimedOut(message))
            }
            CallError::TooLarge(_) => {
                let exceeded = Exceeded::Tool { tool: name.into(), limit: ToolLimit::ResultSize };
                Err(Stop::CallLimit { exceeded, message })
            }
        }
    }

    fn fit_for_code(&self, mut message: String) -> String {
        self.toolbox.secrets().mask_text(&mut message);
        text::abridge(message, MAX_MESSAGE_LENGTH)
    }

    /// An outcome carries the denial beside its message, so it must show no more than that does.
    fn masked(&self, mut denial: Denial) -> Denial {
        denial.reason = text::one_line(&self.fit_for_code(denial.reason));
        // A remedy may name a host that a server chose.
        denial.remedy.take_if(|remedy| self.fit_for_code(remedy.to_string()) != remedy.to_string());
        denial
    }
}

/// Passes an encoded result on, if it fits.
fn check_size(name: &str, limits: &ToolLimits, result: Vec<u8>) -> Result<Vec<u8>, CallError> {
    if result.len() as u64 <= limits.result_size {
        return Ok(result);
    }
    Err(CallError::TooLarge(format!("the result of {name}() is larger than {}", format_size(limits.result_size))))
}

pub(super) fn size_of_answer((_, result): &Answer) -> u64 {
    result.as_ref().map_or(MAX_MESSAGE_LENGTH, Vec::len) as u64
}
