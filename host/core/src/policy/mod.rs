//! The sections of a policy, as plain data. The crate that enforces a section also checks it.

mod files;
mod http;
mod isolation;
mod limits;
mod permissions;
mod runtime;
pub mod server;
mod syntax;
mod tools;
pub mod units;
mod wasi;

pub use files::{FilePolicy, Mount, MountMode};
pub use http::{HttpCredential, HttpPolicy, HttpTarget};
pub use isolation::Isolation;
pub use limits::{Limits, SessionLimits};
pub use permissions::{COMMANDS, PROTECTED_WRITE, Permission, Permissions};
pub use runtime::{CpythonPolicy, Runtime};
pub use server::Server;
pub use syntax::Syntax;
pub use tools::{Rate, ToolLimits};
pub use wasi::{Program, WasiLimits};
