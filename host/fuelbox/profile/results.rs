//! What measuring gives.

use serde::{Deserialize, Serialize};

use crate::{Outcome, guest};

/// What an expression costs. See [`Sandbox::cost`](crate::Sandbox::cost).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// That of an ordinary evaluation, with its fuel, peak memory and time.
    pub outcome: Outcome,
    /// They sum to the outcome's fuel.
    pub phases: Phases,
}

/// Fuel by the phase of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Phases {
    /// Entering the interpreter and taking in the inputs.
    pub startup: u64,
    /// Parsing, checking and compiling.
    pub compile: u64,
    /// Running.
    pub run: u64,
    /// Making the result, its repr or a traceback, and releasing the variables.
    pub finish: u64,
}

impl Phases {
    /// Their sum.
    pub fn total(&self) -> u64 {
        self.startup + self.compile + self.run + self.finish
    }
}

/// Where a program's fuel went. See [`Sandbox::profile`](crate::Sandbox::profile).
///
/// Builtins, imported modules and the host's charges count toward the line that called them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// How the run ended. Its usage includes the profiler's own fuel, which the other fields leave out.
    pub outcome: Outcome,
    /// The sum of `outside` and any one of `lines`, `functions`, `stacks` and `frames`.
    pub fuel: u64,
    /// What was burnt while none of the program's lines was running.
    pub outside: Phases,
    /// The fuel of each line of the source, without the program's functions that it called.
    pub lines: Vec<u64>,
    /// The module, then each function and class body in the order of definition.
    pub functions: Vec<FunctionFuel>,
    /// The chains of calls that occurred: the first 10,000, up to 64 deep. Any other counts toward its caller's.
    pub stacks: Vec<StackFuel>,
    /// A tree for a flame graph: beneath each function its lines, and beneath each line what that called.
    pub frames: Vec<FrameFuel>,
}

/// One node of [`Profile::frames`]. There are at most 30,000, up to 192 deep. Any other counts toward its parent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FrameFuel {
    /// An earlier index, or `None` at the top.
    pub parent: Option<usize>,
    /// What it stands for.
    pub kind: FrameKind,
    /// Empty for a line.
    pub name: String,
    /// That of a line or a function, counting from one, and otherwise zero.
    pub line: u32,
    /// What it burnt itself.
    pub fuel: u64,
}

/// What a [`FrameFuel`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FrameKind {
    /// One of the program's own.
    Function,
    /// A line of its parent.
    Line,
    /// A builtin function, a method of a builtin type, or a tool.
    Builtin,
    /// Something that a module defines, or an import.
    Module,
}

/// One function of a [`Profile`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FunctionFuel {
    /// Its qualified name.
    pub name: String,
    /// Where it is defined, counting from one.
    pub line: u32,
    /// How often it started. Resuming a generator does not count.
    pub calls: u64,
    /// The fuel of its own lines.
    pub fuel: u64,
    /// With all that it called, and recursion counted once.
    pub inclusive: u64,
}

/// One chain of calls in a [`Profile`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StackFuel {
    /// Indexes into [`Profile::functions`], outermost first.
    pub functions: Vec<usize>,
    /// What the innermost burnt itself.
    pub fuel: u64,
}

/// What fuel depends on besides the code and its inputs. Keep it with any figure that you store.
///
/// ```
/// assert!(fuelbox::FuelVersion::current().wasmtime.starts_with("48."));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FuelVersion {
    /// The SHA-256 of the interpreter, in hexadecimal.
    pub guest: String,
    /// Wasmtime's version.
    pub wasmtime: String,
}

impl FuelVersion {
    /// That of this build.
    pub fn current() -> Self {
        Self { guest: hex::encode(guest::Guest::builtin().info().digest), wasmtime: guest::WASMTIME_VERSION.into() }
    }
}
