//! The guest's account of how its code ended.

use fuelbox_core::value::codec::{self, DecodeError};
use fuelbox_core::{Stop, text};

use crate::guest::{self, Completion};
use crate::run::Run;
use crate::{Denial, Outcome, Problem, Remedy, Rule, Status, Wording, runtime};

/// The least room for an error's text, and the allowance for a notice that text was cut.
const SHORT_TEXT: usize = 64 << 10;

/// Makes an outcome of what the guest says, believing no more of it than need be.
pub(super) fn interpret(run: &mut Run, completion: Completion, wording: &Wording) -> Result<Outcome, Stop> {
    // The guest can return with no fuel left, or after the deadline.
    run.context.budget.work(0)?;
    let limits = run.context.budget.limits();
    let max_text = usize::try_from(limits.output).unwrap_or(usize::MAX).saturating_add(SHORT_TEXT);
    match completion {
        Completion::Returned(success) => {
            let too_large = || wording.advise("the value is too large", &Remedy::RaiseValueLimits);
            let value = match success.value {
                Ok(bytes) if bytes.len() as u64 > limits.output => Err(too_large()),
                Ok(bytes) => match codec::decode(&bytes, limits.memory) {
                    Ok(value) => Ok(value),
                    Err(DecodeError::TooLarge) => Err(too_large()),
                    Err(DecodeError::TooDeep) => Err("the value nests more than 200 deep".to_owned()),
                    Err(DecodeError::Malformed) => return Err(Stop::fault("the guest sent a malformed value")),
                },
                Err(reason) => Err(text::abridge(reason, SHORT_TEXT)),
            };
            let (value_error, repr) = (value.as_ref().err().cloned(), Some(text::abridge(success.repr, max_text)));
            Ok(Outcome { value: value.ok(), value_error, repr, ..Outcome::success() })
        }
        Completion::Raised(exception) => Ok(interpret_exception(run, exception, max_text, wording)),
        Completion::Disallowed(reason) => {
            let reason = text::one_line(&text::abridge(reason, SHORT_TEXT));
            let denial = Denial::new(Rule::Expression, &reason);
            Ok(Outcome::failure(Status::Blocked, Problem::new("expression", reason).with_denial(denial)))
        }
    }
}

fn interpret_exception(run: &Run, exception: guest::Exception, max_text: usize, wording: &Wording) -> Outcome {
    let mut problem =
        Problem::new(text::abridge(exception.kind, SHORT_TEXT), text::abridge(exception.message, max_text));
    problem.traceback = Some(text::abridge(exception.traceback, max_text));
    problem.exit_code = exception.exit_code;
    if problem.kind == "ModuleNotFoundError" && run.library.is_none() && runtime::cpython_has(&problem.message) {
        let advice = wording.advise("The CPython runtime has this module", &Remedy::UseCpython);
        problem.message += &format!("\n{advice}");
        problem.traceback.iter_mut().for_each(|traceback| *traceback += &format!("{advice}\n"));
    }
    match exception.refusal.and_then(|reason| Some((run.denial(&reason)?, reason))) {
        Some((denial, reason)) => {
            problem.message = reason;
            Outcome::failure(Status::Blocked, problem.with_denial(denial))
        }
        None => Outcome::failure(Status::Error, problem),
    }
}
