//! Why source did not compile.

use std::fmt;

use ruff_text_size::Ranged;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CompileError {
    /// `start` and `end` are byte offsets in the source.
    Syntax { kind: SyntaxKind, message: String, start: u32, end: u32 },
    /// An expression's allowlist refuses what is at this byte offset.
    Disallowed { message: String, at: u32 },
    /// The source nests too deeply.
    TooDeep,
}

/// The Python exception that reports a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxKind {
    Syntax,
    Indentation,
    Tab,
}

impl CompileError {
    pub(crate) fn syntax(message: impl Into<String>, at: impl Ranged) -> Self {
        Self::of_kind(SyntaxKind::Syntax, message, at)
    }

    pub(crate) fn of_kind(kind: SyntaxKind, message: impl Into<String>, at: impl Ranged) -> Self {
        Self::Syntax { kind, message: message.into(), start: at.start().into(), end: at.end().into() }
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Syntax { message, .. } | Self::Disallowed { message, .. } => message,
            Self::TooDeep => "the source is nested too deeply",
        })
    }
}

impl std::error::Error for CompileError {}
