//! How the policy's WASI programs look to code. The run itself runs them, since they share its files and its budget.

use std::collections::BTreeMap;
use std::future;

use fuelbox_core::audit::RunLog;
use fuelbox_core::policy::{COMMANDS, Program, ToolLimits};
use fuelbox_core::{Error, ErrorKind, Value};

use crate::call::ToolCall;
use crate::error::CallError;
use crate::provider::{CallFuture, Function, PreparedCall, Provider};
use crate::signature::Signature;
use crate::stubs::Stubs;

const PARAMETERS: &str = r#"{"properties": {
    "args": {"type": "array", "items": {"type": "string"}},
    "stdin": {"type": "string"}
}}"#;

const HOW_IT_WORKS: &str = "It is a program, and sees the same files as your code. The result is a dict of exit_code, \
    stdout and stderr. Its changes to files are kept only if exit_code is 0.";

/// The provider of a policy's `[programs]`.
pub struct ProgramTools(Vec<Signature>);

impl ProgramTools {
    /// Checks their names.
    pub fn new(programs: &BTreeMap<String, Program>) -> Result<Self, Error> {
        let signature = |(name, program): (&String, &Program)| {
            if COMMANDS.contains(&name.as_str()) {
                return Err(Error::policy(format!("a program cannot be named '{name}', which is a command")));
            }
            let signature =
                Signature::new(name.clone(), PARAMETERS).map_err(|error| error.with_kind(ErrorKind::Policy))?;
            Ok(Signature { description: format!("{}\n{HOW_IT_WORKS}", program.description).trim().into(), ..signature })
        };
        programs.iter().map(signature).collect::<Result<_, _>>().map(Self)
    }
}

impl Provider for ProgramTools {
    /// They change files, so an expression may call none.
    fn functions(&self) -> Vec<Function> {
        self.0.iter().map(|signature| signature.function(ToolLimits::default(), true)).collect()
    }

    fn stub(&self, index: usize, stubs: &mut Stubs) {
        self.0[index].stub(stubs);
    }

    fn prepare(&self, index: usize, arguments: &mut Value) -> Result<Box<dyn PreparedCall>, CallError> {
        // Standard input may be any bytes, which the schema would take only if they were text.
        let is_binary_input =
            |(name, value): &mut (Value, Value)| name.as_str() == Some("stdin") && matches!(value, Value::Bytes(_));
        let input =
            if let Value::Dict(entries) = arguments { entries.extract_if(.., is_binary_input).next() } else { None };
        self.0[index].schema.admit(arguments)?;
        if let Value::Dict(entries) = arguments {
            entries.extend(input);
        }
        Ok(Box::new(ProgramCall))
    }

    fn is_inline(&self) -> bool {
        true
    }
}

struct ProgramCall;

impl PreparedCall for ProgramCall {
    /// All that it does is staged, so a retry has to repeat it.
    fn has_effects(&self) -> bool {
        false
    }

    fn start(self: Box<Self>, _: ToolCall, _: &ToolLimits, _: Option<&RunLog>) -> CallFuture {
        Box::pin(future::ready(Err(CallError::failed("a program runs only as a part of its caller's run"))))
    }
}
