//! A tool or an HTTP request as a command. A program that ends with a status other than 0 has failed.

use fuelbox_core::Stop;
use fuelbox_core::value::codec;
use fuelbox_tools::ReportedError;

use crate::run::Run;
use crate::wasi::{self, Exit};
use crate::{Limit, Outcome, Problem, Status, Value};

pub(super) async fn carry_out(run: &mut Run, name: &str, arguments: &[u8]) -> Result<Outcome, Stop> {
    let result = match run.start_call(name, arguments).await? {
        Ok(_) => run.next_answer(None).await?.ok_or_else(|| Stop::fault("a call had no answer"))?.1,
        Err(failure) => Err(failure),
    };
    match result {
        Ok(bytes) => {
            let budget = &mut run.context.budget;
            budget.output(bytes.len() as u64)?;
            let value = codec::decode(&bytes, budget.memory_left()).map_err(|_| Stop::Limit(Limit::Memory))?;
            let exit_code = if let Some(&Value::Int(code)) = value.get("exit_code") { code as i32 } else { 0 };
            let problem = run.is_program(name).then(|| wasi::problem_of(Exit::Code(exit_code), None)).flatten();
            let outcome = problem.map_or_else(Outcome::success, |problem| Outcome::failure(Status::Error, problem));
            Ok(Outcome { value: Some(value), ..outcome })
        }
        Err(ReportedError::Denied(message)) => Ok(Outcome::blocked(run.denial(&message), message)),
        Err(ReportedError::Invalid(message)) => Ok(Outcome::failure(Status::Error, Problem::new("TypeError", message))),
        Err(error) => Ok(Outcome::failure(Status::Error, Problem::new("ToolError", error.into_message()))),
    }
}
