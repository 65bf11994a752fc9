//! The names of the limits.

use std::fmt;

/// A limit of one run or session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The fuel budget.
    Fuel,
    /// The deadline.
    Timeout,
    /// The interpreter's heap, and what the host holds for the run.
    Memory,
    /// Bytes printed, or passed to a tool.
    Output,
    /// Files opened, and commands and tools called.
    Operations,
    /// Bytes written to files.
    Written,
    /// Files and folders created, changed or removed.
    Files,
    /// Bytes of source code.
    Source,
    /// How deeply the source code nests.
    Nesting,
    /// The native stack, should the interpreter's own guards not fire first. No policy sets it.
    Stack,
}

impl Limit {
    /// Its key in a policy's `limits`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Fuel => "fuel",
            Self::Timeout => "timeout",
            Self::Memory => "memory",
            Self::Output => "output",
            Self::Operations => "operations",
            Self::Written => "written",
            Self::Files => "files",
            Self::Source => "source",
            Self::Nesting => "nesting",
            Self::Stack => "stack",
        }
    }
}

/// A limit of one tool or HTTP command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolLimit {
    /// How long one call may take.
    Timeout,
    /// Calls in one run.
    Calls,
    /// Calls in a span of time.
    Rate,
    /// Bytes of one result.
    ResultSize,
}

impl ToolLimit {
    /// Its key in a policy's `tools.NAME`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Timeout => "timeout",
            Self::Calls => "calls",
            Self::Rate => "rate",
            Self::ResultSize => "result_size",
        }
    }
}

/// A limit on loading a WASI module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WasiLimit {
    /// Bytes of the module.
    Size,
    /// How long compiling it may take.
    CompileTime,
    /// Bytes that compiling it may take.
    CompileMemory,
}

impl WasiLimit {
    /// Its key in a policy's `wasi`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Size => "size",
            Self::CompileTime => "compile_time",
            Self::CompileMemory => "compile_memory",
        }
    }
}

/// The limit that ended a run. It displays as the problem's kind, such as `fuel` or `tools.search.calls`.
///
/// ```
/// use fuelbox::{Exceeded, Limit, Policy, Sandbox};
///
/// let mut policy = Policy::default();
/// policy.limits.output = 10;
/// let problem = Sandbox::new(policy)?.run("print('x' * 100)")?.error.unwrap();
/// assert_eq!(problem.limit(), Some(&Exceeded::Run(Limit::Output)));
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exceeded {
    /// One of the policy's `limits`.
    Run(Limit),
    /// One of the policy's `session` limits.
    Session(Limit),
    /// One of the policy's `tools` limits.
    Tool {
        /// The tool or HTTP command.
        tool: String,
        /// Which of its limits.
        limit: ToolLimit,
    },
    /// One of the policy's `wasi` limits.
    Wasi(WasiLimit),
}

impl fmt::Display for Exceeded {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(limit) => formatter.write_str(limit.key()),
            Self::Session(limit) => write!(formatter, "session.{}", limit.key()),
            Self::Tool { tool, limit } => write!(formatter, "tools.{tool}.{}", limit.key()),
            Self::Wasi(limit) => write!(formatter, "wasi.{}", limit.key()),
        }
    }
}
