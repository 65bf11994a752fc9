//! Why a pattern or a template was refused.

use std::fmt;

/// The Python exception that an [`Error`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// `re.PatternError`
    Pattern,
    Value,
    Overflow,
    Index,
    Recursion,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// Counted in characters.
    pub position: Option<usize>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), position: None }
    }

    pub(crate) fn at(position: usize, message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Pattern, message: message.into(), position: Some(position) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.position.map_or(Ok(()), |position| write!(formatter, " at position {position}"))
    }
}

impl std::error::Error for Error {}
