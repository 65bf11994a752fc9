//! Asking someone before a command, a tool or a protected write goes ahead.

use std::fmt;
use std::sync::Arc;

use fuelbox_core::waiting::{self, Boxed};
use serde::Serialize;

use crate::{Error, Value, escape_text};

/// What code wants to do. If it is approved, exactly this is done.
///
/// It displays whole, with every character that could mislead a reader spelt out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Question {
    /// The command or tool.
    pub name: String,
    /// A dict. For `write_file` it has the `path` and one of `text`, `bytes` and `directory`. With `append`, those
    /// are only what is added to a file that code may not read.
    pub arguments: Value,
    /// The rule that protects the path, if that is a reason for asking.
    pub protected: Option<String>,
    /// Whether it was done by an earlier run under the same [`Key`](crate::Key). Approving it then releases the recorded
    /// result, and does nothing again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replayed: bool,
}

impl fmt::Display for Question {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments = serde_json::to_string(&self.arguments).map_err(|_| fmt::Error)?;
        let protected = self.protected.as_ref().map(|rule| format!(", which is protected by {rule}"));
        let replayed = if self.replayed { ", only to release its recorded result" } else { "" };
        let question = format!("{} {arguments}{}{replayed}", self.name, protected.unwrap_or_default());
        formatter.write_str(&escape_text(&question))
    }
}

/// What an [`Approver`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It goes ahead.
    Approved,
    /// Code sees a `PermissionError`.
    Refused,
    /// The answer will come later. The run is suspended until [`Sandbox::resume`](crate::Sandbox::resume) gives it.
    Pending,
}

impl From<bool> for Decision {
    fn from(is_approved: bool) -> Self {
        if is_approved { Self::Approved } else { Self::Refused }
    }
}

/// Answers the [`Question`]s of what a policy marks [`Permission::Ask`](crate::Permission::Ask). Waiting for it uses no fuel and no deadline.
///
/// Reads and calls are asked about as they happen. Writes and removals are asked about once the code has succeeded,
/// with their final content, and one refusal discards them all. A panic counts as a refusal.
///
/// ```
/// use fuelbox::{Approver, Permission, Policy, Sandbox, Status, Tool};
///
/// let schema = r#"{"type": "object", "properties": {"amount": {"type": "number"}}}"#;
/// let sandbox = Sandbox::builder(Policy::default().mark("refund", Permission::Ask))
///     .tool(Tool::new("refund", schema, |_| Ok("done".into()))?)
///     .approver(Approver::new(|question| question.arguments.get("amount").and_then(|n| n.as_f64()) == Some(5.0)))
///     .build()?;
/// assert!(sandbox.run("refund(5)")?.is_ok());
/// assert_eq!(sandbox.run("refund(5000)")?.status, Status::Blocked);
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone)]
pub struct Approver(Arc<dyn Fn(Question) -> Boxed<Decision> + Send + Sync>);

impl Approver {
    /// An approver that may block. It is called on a thread of fuelbox's own.
    pub fn new(decide: impl Fn(&Question) -> bool + Send + Sync + 'static) -> Self {
        Self::deciding(move |question| decide(question).into())
    }

    /// An approver whose future runs on fuelbox's own Tokio runtime. It is dropped if the run is cancelled.
    pub fn new_async<F>(decide: impl Fn(Question) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        Self::deciding_async(move |question| {
            let is_approved = decide(question);
            async move { is_approved.await.into() }
        })
    }

    /// As [`new`](Self::new), for an approver that may also answer [`Decision::Pending`].
    pub fn deciding(decide: impl Fn(&Question) -> Decision + Send + Sync + 'static) -> Self {
        let decide = Arc::new(decide);
        Self::deciding_async(move |question| {
            let decide = Arc::clone(&decide);
            async move { waiting::blocking(move || decide(&question)).await.unwrap_or(Decision::Refused) }
        })
    }

    /// As [`new_async`](Self::new_async), for an approver that may also answer [`Decision::Pending`].
    pub fn deciding_async<F>(decide: impl Fn(Question) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Decision> + Send + 'static,
    {
        Self(Arc::new(move |question| Box::pin(decide(question))))
    }

    pub(crate) async fn ask(self, question: Question) -> Result<Decision, Error> {
        Ok(waiting::spawn(async move { self.0(question).await })?.await.unwrap_or(Decision::Refused))
    }
}

impl fmt::Debug for Approver {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Approver").finish_non_exhaustive()
    }
}
