//! What came of a run.

use std::borrow::Cow;

use fuelbox_files::Refusal;
use serde::Serialize;

use crate::{Changes, Denial, Display, Effect, Problem, Status, Usage, Value, Waiting};

/// What came of a run or a command, whether it succeeded or not.
///
/// It serialises as the command line's `--json` does.
///
/// ```
/// use fuelbox::{Policy, Sandbox, Status};
///
/// let outcome = Sandbox::new(Policy::default())?.eval("1 // 0")?;
/// assert_eq!(outcome.status, Status::Error);
/// assert_eq!(outcome.error.unwrap().kind, "ZeroDivisionError");
/// assert!(outcome.usage.fuel > 0);
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// How the run ended.
    pub status: Status,
    /// The value of the last expression, or the result of a command.
    pub value: Option<Value>,
    /// Why a successful run has no value: it is cyclic, too deep or too large.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_error: Option<String>,
    /// Python's `repr` of the last expression. One beyond the output limit is cut, and says so.
    pub repr: Option<String>,
    /// What the code printed.
    #[serde(serialize_with = "serialize_lossily")]
    pub stdout: Vec<u8>,
    /// What the code printed to `sys.stderr`. A traceback is in [`error`](Self::error) instead.
    #[serde(serialize_with = "serialize_lossily")]
    pub stderr: Vec<u8>,
    /// The pictures and tables that a program showed in the CPython runtime.
    pub displays: Vec<Display>,
    /// Present unless the status is [`Status::Ok`].
    pub error: Option<Problem>,
    /// What the run used of its budget.
    pub usage: Usage,
    /// What became of the files that the run wrote.
    pub changes: Changes,
    /// The calls with effects that the run made, in the order of their start. A failure undoes none of them.
    pub effects: Vec<Effect>,
    /// Whether this is the recorded outcome of an earlier run under the same [`Key`](crate::Key).
    pub replayed: bool,
    /// With [`Status::Suspended`]: the bytes to give [`Sandbox::resume`](crate::Sandbox::resume).
    #[serde(skip)]
    pub suspended: Option<Vec<u8>>,
    /// With [`Status::Suspended`]: what the run waits for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiting: Option<Box<Waiting>>,
}

impl Outcome {
    /// Whether the run succeeded.
    pub fn is_ok(&self) -> bool {
        self.status == Status::Ok
    }

    /// [`stdout`](Self::stdout) as text, with U+FFFD for what is not UTF-8.
    pub fn stdout_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }

    pub(crate) fn success() -> Self {
        Self {
            status: Status::Ok,
            value: None,
            value_error: None,
            repr: None,
            stdout: Vec::new(),
            stderr: Vec::new(),
            displays: Vec::new(),
            error: None,
            usage: Usage::default(),
            changes: Changes::default(),
            effects: Vec::new(),
            replayed: false,
            suspended: None,
            waiting: None,
        }
    }

    pub(crate) fn failure(status: Status, problem: Problem) -> Self {
        Self { status, error: Some(problem), ..Self::success() }
    }

    pub(crate) fn blocked(denial: Option<Denial>, message: String) -> Self {
        let problem = denial.into_iter().fold(Problem::new("PermissionError", message), Problem::with_denial);
        Self::failure(Status::Blocked, problem)
    }

    pub(crate) fn refused(refusal: Refusal) -> Self {
        Self::blocked(Some(refusal.denial), refusal.message)
    }

    pub(crate) fn suspension(bytes: Vec<u8>, waiting: Waiting) -> Self {
        let problem = Problem::new("suspended", format!("it waits for {}", waiting.subject()));
        Self { suspended: Some(bytes), waiting: Some(Box::new(waiting)), ..Self::failure(Status::Suspended, problem) }
    }

    pub(crate) fn cancelled() -> Self {
        Self::failure(Status::Cancelled, Problem::new("cancelled", "it was cancelled"))
    }
}

fn serialize_lossily<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&String::from_utf8_lossy(bytes))
}

/// What came of [`Sandbox::eval_rows`](crate::Sandbox::eval_rows).
///
/// ```
/// use fuelbox::{Policy, Sandbox, Status, Value};
///
/// let outcome = Sandbox::new(Policy::default())?.eval_rows("open(name)", ["name"], [[Value::from("notes.txt")]])?;
/// assert_eq!(outcome.status, Status::Blocked);
/// assert!(outcome.rows.is_empty());
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RowsOutcome {
    /// [`Status::Ok`] if every row was evaluated, even if some raised.
    pub status: Status,
    /// For each row in order, its value, or its exception without a traceback. A value that is too deep or too large
    /// is a problem of the kind `value`, and a row beyond its own limit one of the kind `row_fuel`. After any other limit
    /// or a cancellation, only the rows that had ended are here.
    pub rows: Vec<Result<Value, Problem>>,
    /// The fuel of each of them: taking in its columns, running, and giving its value.
    pub fuel: Vec<u64>,
    /// Present unless the status is [`Status::Ok`].
    pub error: Option<Problem>,
    /// What all the rows together used of the budget.
    pub usage: Usage,
}
