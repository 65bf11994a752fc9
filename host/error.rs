//! The embedder's mistakes and our own faults.

use std::fmt;

/// Why there is no [`Outcome`](crate::Outcome). Nothing that sandboxed code does is an `Error`.
///
/// ```
/// use fuelbox::{ErrorKind, Policy};
///
/// let error = Policy::from_toml("[limits]\nfule = 1000").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Policy);
/// assert!(error.to_string().contains("did you mean `fuel`?"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// Who has to act on an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The policy cannot be read or applied.
    Policy,
    /// An input, or a command's arguments, are malformed.
    Input,
    /// A change set no longer fits the host's files, or has itself changed.
    Conflict,
    /// A fault of fuelbox itself, or of the machine.
    Internal,
}

impl Error {
    /// Who has to act on this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn policy(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Policy, message: message.to_string() }
    }

    pub(crate) fn input(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Input, message: message.to_string() }
    }

    pub(crate) fn conflict(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Conflict, message: message.to_string() }
    }

    pub(crate) fn internal(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Internal, message: message.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
