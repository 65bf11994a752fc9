//! The tool boundary: what code may call on the host, and how those calls are run.
//!
//! A [`Provider`] supplies functions: the embedder's, those of other MCP servers, or the HTTP commands. A [`Toolbox`]
//! holds a sandbox's providers, and [`Toolbox::admit`] is the check that every call passes. The [`Scheduler`] then
//! counts, starts and logs a run's calls, and masks [`Secrets`] in their answers. Approvals and idempotency keys are
//! the business of the crate `fuelbox`.

#![warn(missing_docs)]

#[cfg(feature = "schema")]
mod abandoned;
mod call;
mod error;
#[cfg(feature = "schema")]
mod programs;
mod provider;
mod rate;
mod scheduler;
#[cfg(feature = "schema")]
mod schema;
mod secrets;
#[cfg(feature = "schema")]
mod signature;
mod stubs;
#[cfg(feature = "schema")]
mod tool;
mod toolbox;

pub use call::{Context, ToolCall};
pub use error::{CallError, ReportedError};
#[cfg(feature = "schema")]
pub use programs::ProgramTools;
pub use provider::{CallFuture, Declaration, Function, PreparedCall, Provider};
pub use scheduler::{
    AcceptedCall, Answer, CallCounts, CallState, FinishedCall, PostponedCall, SavedAnswer, SavedCalls, Scheduler,
    charge_call, log_refusal,
};
#[cfg(feature = "schema")]
pub use schema::Schema;
pub use secrets::Secrets;
#[cfg(feature = "schema")]
pub use signature::Signature;
pub use stubs::Stubs;
#[cfg(feature = "schema")]
pub use tool::{HostTools, Tool, ToolError};
pub use toolbox::{Admitted, Toolbox};
