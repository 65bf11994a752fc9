//! Where a sandbox's guest runs: in this process, or in a worker. Nothing here knows what a run is.

mod history;
mod instance;
mod loader;

pub(crate) use fuelbox_engine::sandbox_abi::Job;
pub(crate) use fuelbox_engine::sandbox_abi::wit::profiler::{Event, Phase};
pub(crate) use fuelbox_engine::sandbox_abi::wit::runs::{
    Action, Completion, Exception, Expression, Limits, Program, Syntax,
};
pub(crate) use fuelbox_engine::{CompileHook, Journal, LoadOptions, WASMTIME_VERSION};
#[cfg(feature = "isolation")]
pub use fuelbox_worker::serve as serve_as_worker;
pub(crate) use history::{History, Step};
pub(crate) use instance::Instance;
pub(crate) use loader::{Loader, Source, describe_execution};

/// A component of the world in `wit/sandbox.wit`, to run in place of the built-in interpreter.
pub type Guest = fuelbox_engine::Guest<fuelbox_engine::sandbox_abi::SandboxAbi>;
