//! What a suspended run waits for, and the answer that resumes it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Question, Value, escape_text};

/// What a run with [`Status::Suspended`](crate::Status::Suspended) waits for.
///
/// It displays whole, with every character that could mislead a reader spelt out.
///
/// ```
/// use fuelbox::{Policy, Sandbox, Tool, ToolError, WaitingKind};
///
/// # let state = tempfile::tempdir()?;
/// # let mut policy = Policy::default();
/// # policy.state = Some(state.path().into());
/// let sandbox = Sandbox::builder(policy).tool(Tool::new("quote", "{}", |_| Err(ToolError::PENDING))?).build()?;
/// let outcome = sandbox.run("quote() * 2")?;
/// assert_eq!(outcome.waiting.unwrap().kind, WaitingKind::Result);
/// assert_eq!(sandbox.resume(outcome.suspended.unwrap(), 21)?.value, Some(42.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Waiting {
    /// Which kind of [`Answer`] it needs.
    pub kind: WaitingKind,
    /// The command or tool.
    pub name: String,
    /// A dict, as in a [`Question`].
    pub arguments: Value,
    /// For an approval: the rule that protects the path, if that is a reason for asking.
    pub protected: Option<String>,
    /// For a result: the idempotency key that the tool was given, by which its work can be found again.
    pub idempotency_key: Option<String>,
}

/// Who answered "pending".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WaitingKind {
    /// The approver. The answer is `true` or `false`.
    Approval,
    /// A tool. The answer is its result, or its error.
    Result,
}

impl Waiting {
    pub(crate) fn approval(Question { name, arguments, protected, .. }: Question) -> Self {
        Self { kind: WaitingKind::Approval, name, arguments, protected, idempotency_key: None }
    }

    /// Without the arguments, which may be long.
    pub(crate) fn subject(&self) -> String {
        let what = if self.kind == WaitingKind::Approval { "approval" } else { "the result" };
        format!("{what} of {}", escape_text(&self.name))
    }
}

impl fmt::Display for Waiting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments = serde_json::to_string(&self.arguments).map_err(|_| fmt::Error)?;
        let protected = self.protected.as_ref().map(|rule| format!(", which is protected by {rule}"));
        write!(formatter, "{} {}", self.subject(), escape_text(&(arguments + &protected.unwrap_or_default())))
    }
}

/// [`Waiting`], as it is stored.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Waiting")]
pub(crate) struct StoredWaiting {
    kind: WaitingKind,
    name: String,
    #[serde(with = "fuelbox_core::stored::value")]
    arguments: Value,
    protected: Option<String>,
    idempotency_key: Option<String>,
}

/// What a suspended run is resumed with. Anything that converts to a [`Value`] will do in its place.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// `true` or `false` for an approval, or else the tool's result.
    Value(Value),
    /// The tool failed. Code sees a `ToolError` with this message.
    Error(String),
}

impl<T: Into<Value>> From<T> for Answer {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}
