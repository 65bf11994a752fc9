//! Why a call has no result.

use std::fmt;

use fuelbox_core::value::JsonTreeError;
use fuelbox_core::{Denial, Error, Remedy, Rule, ToolLimit, Wording, text};
use serde::{Deserialize, Serialize};

const MAX_CLASS_SHOWN: usize = 300;

/// Why a call has no result. Code can catch each of these but the last two.
///
/// Its text may hold secrets, and has no remedy yet. [`Scheduler::report`](crate::Scheduler::report) sees to both.
#[derive(Clone, Debug)]
pub enum CallError {
    /// The policy or the approver said no.
    Denied(Denial),
    /// The arguments do not fit, and nothing was done.
    Invalid(String),
    /// The tool or its service failed.
    Failed {
        /// What code is told.
        message: String,
        /// What the audit log is told in place of the message.
        source: Option<Error>,
        /// Whether the effect may have happened all the same.
        is_uncertain: bool,
    },
    /// It took longer than its `timeout`.
    TimedOut(String),
    /// The result is beyond `result_size`, which ends the run. It was not read to its end, so the effect is unknown.
    TooLarge(String),
    /// The result will come later, to the run's resumption. Code is never told.
    Pending(String),
}

impl CallError {
    /// A denial that has no remedy.
    pub fn denied(rule: Rule, reason: impl Into<String>) -> Self {
        Self::Denied(Denial::new(rule, reason))
    }

    /// Arguments that do not fit.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    /// A failure that had no effect.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::Failed { message: message.into(), source: None, is_uncertain: false }
    }

    /// Gives a failure its cause, which code is not shown.
    #[must_use]
    pub fn with_source(mut self, cause: Error) -> Self {
        if let Self::Failed { source, .. } = &mut self {
            *source = Some(cause);
        }
        self
    }

    /// Says of a failure that the effect may have happened all the same.
    #[must_use]
    pub fn uncertain(mut self) -> Self {
        if let Self::Failed { is_uncertain, .. } = &mut self {
            *is_uncertain = true;
        }
        self
    }

    /// Puts `prefix` before its text.
    #[must_use]
    pub fn prefixed(mut self, prefix: &str) -> Self {
        let (Self::Denied(Denial { reason: text, .. })
        | Self::Invalid(text)
        | Self::Failed { message: text, .. }
        | Self::TimedOut(text)
        | Self::TooLarge(text)
        | Self::Pending(text)) = &mut self;
        text.insert_str(0, prefix);
        self
    }

    pub(crate) fn panicked(name: &str) -> Self {
        Self::failed(format!("{name}() failed")).with_source(Error::internal("it panicked")).uncertain()
    }

    pub(crate) fn is_uncertain(&self) -> bool {
        matches!(self, Self::TimedOut(_) | Self::TooLarge(_) | Self::Failed { is_uncertain: true, .. })
    }

    /// Its text and its remedy, for a call to `tool`.
    pub(crate) fn message(&self, tool: &str, wording: &Wording) -> String {
        let raise = |limit| wording.advise(self, &Remedy::RaiseToolLimit { tool: tool.into(), limit });
        match self {
            Self::Denied(denial) => denial.message(wording),
            Self::TimedOut(_) => raise(ToolLimit::Timeout),
            Self::TooLarge(_) => raise(ToolLimit::ResultSize),
            Self::Invalid(_) | Self::Failed { .. } | Self::Pending(_) => self.to_string(),
        }
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Denied(Denial { reason: text, .. })
        | Self::Invalid(text)
        | Self::Failed { message: text, .. }
        | Self::TimedOut(text)
        | Self::TooLarge(text)
        | Self::Pending(text)) = self;
        formatter.write_str(text)
    }
}

impl std::error::Error for CallError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Failed { source: Some(source), .. } = self { Some(source) } else { None }
    }
}

impl From<Denial> for CallError {
    fn from(denial: Denial) -> Self {
        Self::Denied(denial)
    }
}

/// A [`CallError`] as code sees it: worded, masked and bounded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReportedError {
    /// A `PermissionError`.
    Denied(String),
    /// A `TypeError`.
    Invalid(String),
    /// A `ToolError`.
    Failed(String),
    /// The call overran its `timeout`.
    TimedOut(String),
}

impl ReportedError {
    /// What code is told.
    pub fn into_message(self) -> String {
        let (Self::Denied(message) | Self::Invalid(message) | Self::Failed(message) | Self::TimedOut(message)) = self;
        message
    }
}

/// For arguments that cannot be made into JSON.
impl From<JsonTreeError> for CallError {
    fn from(error: JsonTreeError) -> Self {
        Self::Invalid(match error {
            JsonTreeError::TooDeep(depth) => format!("takes no value nested more than {depth} deep"),
            JsonTreeError::DuplicateName => "got one name twice".into(),
            JsonTreeError::Opaque(class) => {
                format!("cannot take a '{}' object; pass plain data", text::abridge(class, MAX_CLASS_SHOWN))
            }
            JsonTreeError::NumberTooLarge => "takes no number that large".into(),
        })
    }
}
