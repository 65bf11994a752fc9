//! What every crate of fuelbox shares: values, the sections of a policy, the budget, refusals and the audit log.
//!
//! It knows nothing of Wasmtime, mounts or tools. Programs use the crate `fuelbox`, which re-exports the public parts.

#![warn(clippy::undocumented_unsafe_blocks)]

pub mod audit;
pub mod budget;
mod cancellation;
mod denial;
mod display;
mod envelope;
pub mod error;
pub mod escape;
pub mod flush;
pub mod folders;
pub mod fork;
pub mod identifier;
mod limit;
mod outcome;
pub mod policy;
pub mod random;
pub mod report;
mod stop;
pub mod stored;
pub mod text;
pub mod value;
pub mod waiting;
mod wording;

pub use budget::{Budget, Scope};
pub use cancellation::Cancellation;
pub use denial::{Denial, HttpRule, Rule};
pub use display::Display;
pub use envelope::Envelope;
pub use error::{Error, ErrorKind};
pub use limit::{Exceeded, Limit, ToolLimit, WasiLimit};
pub use outcome::{Channel, Problem, Status, Usage};
pub use stop::Stop;
pub use value::{BigInt, Value};
pub use wording::{Remedy, Wording};
