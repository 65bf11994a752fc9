//! A sandbox for the Python that AI agents write.
//!
//! Code runs in a Python 3.13 interpreter inside WebAssembly, under a budget, and reaches only what a [`Policy`]
//! opens. Whatever it does, failing included, comes back as an [`Outcome`].
//!
//! ```
//! use fuelbox::{Policy, Request, Sandbox, Status, Value};
//!
//! let sandbox = Sandbox::new(Policy::default())?;
//!
//! let mean = Request::new("round(sum(orders) / len(orders), 2)").input("orders", vec![250.0, 180.0, 90.0]);
//! assert_eq!(sandbox.eval(mean)?.value, Some(Value::Float(173.33)));
//!
//! assert_eq!(sandbox.eval("__import__('os')")?.status, Status::Blocked);
//! assert_eq!(sandbox.run("print('hello')")?.stdout, b"hello\n");
//! # Ok::<(), fuelbox::Error>(())
//! ```
//!
//! By default the boundary is in-process: it is Wasmtime's. [`Isolation`] puts the kernel's behind it.
//!
//! The features `cpython`, `diff`, `gateway`, `http`, `isolation`, `keys`, `parallel`, `saving`, `toml`, `tools` and `wasi`
//! are on by default. Without them the crate still evaluates and runs code over mounts, and asking for what is missing
//! is an [`Error`].

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod approval;
mod call;
mod code;
mod commands;
mod cost;
mod exec;
mod exposure;
mod formula;
mod functions;
mod guest;
#[cfg_attr(not(feature = "keys"), allow(dead_code))]
mod keys;
mod loading;
mod lock;
mod module;
mod outcome;
mod policy;
mod profile;
mod prompt;
mod providers;
pub mod pull;
mod request;
mod resumption;
mod rows;
mod run;
mod runtime;
mod sandbox;
mod saved;
#[cfg(feature = "saving")]
#[doc(hidden)]
pub mod saved_file;
mod saved_runs;
mod services;
mod session;
mod stream;
#[doc(hidden)]
pub mod summary;
mod waiting;
mod wasi;

pub use approval::{Approver, Decision, Question};
pub use call::Call;
pub use exposure::Exposure;
pub use formula::{Formula, Mistake, Position};
#[doc(hidden)]
pub use fuelbox_core::Envelope;
pub use fuelbox_core::audit::{AuditRecord, AuditSink};
#[doc(hidden)]
pub use fuelbox_core::error::explain;
pub use fuelbox_core::escape::escape_text;
#[doc(hidden)]
pub use fuelbox_core::flush;
#[doc(hidden)]
pub use fuelbox_core::folders::{self, expand_home};
#[doc(hidden)]
pub use fuelbox_core::identifier::word_to_identifier;
#[doc(hidden)]
pub use fuelbox_core::policy::units::parse_count;
pub use fuelbox_core::policy::{
    CpythonPolicy, FilePolicy, HttpCredential, HttpPolicy, HttpTarget, Isolation, Limits, Mount, MountMode, Permission,
    Program, Rate, Runtime, Server, SessionLimits, Syntax, ToolLimits, WasiLimits,
};
pub use fuelbox_core::report::{Change, ChangeKind, Changes, Effect, EffectStatus};
pub use fuelbox_core::text::decode_text;
pub use fuelbox_core::waiting::Clock;
pub use fuelbox_core::{
    BigInt, Cancellation, Channel, Denial, Display, Error, ErrorKind, Exceeded, HttpRule, Limit, Problem, Remedy, Rule,
    Status, ToolLimit, Usage, Value, WasiLimit, Wording,
};
pub use fuelbox_files::{Applied, ChangeSet, Selection};
#[cfg(feature = "tools")]
pub use fuelbox_tools::{Tool, ToolCall, ToolError};
#[doc(hidden)]
pub use guest::Guest;
#[cfg(feature = "isolation")]
#[doc(hidden)]
pub use guest::serve_as_worker;
pub use keys::Key;
pub use module::Module;
pub use outcome::{Outcome, RowsOutcome};
pub use policy::Policy;
pub use profile::{Cost, FrameFuel, FrameKind, FuelVersion, FunctionFuel, Phases, Profile, StackFuel};
pub use prompt::Prompt;
pub use request::Request;
#[cfg(feature = "cpython")]
pub use runtime::{Installer, RuntimeInfo};
pub use sandbox::{Sandbox, SandboxBuilder};
pub use session::{Dump, Session};
pub use stream::Calls;
pub use waiting::{Answer, Waiting, WaitingKind};

/// Review and apply what runs have changed.
///
/// ```
/// use fuelbox::{Call, Mount, MountMode, Policy, Sandbox, Selection};
///
/// # let (project, state) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// # let (project, state) = (project.path(), state.path());
/// let mut policy = Policy::default().mount(Mount::new(project, MountMode::Review));
/// policy.state = Some(state.into());
/// let sandbox = Sandbox::new(policy)?;
///
/// let outcome = sandbox.call(Call::write_file("notes.txt", "hello\n"))?;
/// assert!(!project.join("notes.txt").exists());
///
/// let set = sandbox.change_sets().get(&outcome.changes.change_set.unwrap())?;
/// assert!(set.diff()?.ends_with(b"+hello\n"));
/// set.apply(&Selection::all())?;
/// assert_eq!(std::fs::read_to_string(project.join("notes.txt"))?, "hello\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub use fuelbox_files::ChangeSets;

/// Pass it to [`Session::sharing`].
///
/// ```
/// use fuelbox::{Call, Mount, MountMode, Policy, Sandbox, SeenFiles, Status};
///
/// # let project = tempfile::tempdir()?;
/// # let project = project.path();
/// let sandbox = Sandbox::new(Policy::default().mount(Mount::new(project, MountMode::Write)))?;
/// let seen = SeenFiles::default();
/// sandbox.session().sharing(&seen).call(Call::write_file("notes.txt", "first"))?;
///
/// std::fs::write(project.join("notes.txt"), "the user's edit")?;
/// let outcome = sandbox.session().sharing(&seen).call(Call::write_file("notes.txt", "second"))?;
/// assert_eq!(outcome.status, Status::Conflict);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub use fuelbox_files::SeenFiles;
