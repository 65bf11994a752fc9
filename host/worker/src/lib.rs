//! Runs a guest in a worker process that the kernel confines, and serves its imports from the parent. It is a part of
//! `fuelbox`, which is the crate to depend on.
//!
//! In the parent, a [`WorkerPool`] starts workers and keeps them ready, and a [`RemoteInstance`] drives one for a run.
//! In the worker, [`serve`] gives up every right and then carries out the parent's requests, with a `Host` that passes
//! each import back. The run, and so all authority, stays in the parent.
//!
//! A WASI program gets a worker of its own each time, and another to compile it.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod channel;
mod confinement;
mod connection;
mod imports;
mod launcher;
mod pool;
#[cfg_attr(not(feature = "wasi"), path = "no_program.rs")]
mod program;
// Public for the tests that play a hostile worker.
#[doc(hidden)]
pub mod protocol;
mod remote;
#[cfg(feature = "wasi")]
mod remote_program;
mod serve;
mod stopping;
mod test_file;
mod transport;

pub use launcher::describe;
pub use pool::{Lease, WorkerPool};
pub use remote::RemoteInstance;
#[cfg(feature = "wasi")]
pub use remote_program::ProgramWorkers;
pub use serve::serve;
