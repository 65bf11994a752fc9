//! Loads WebAssembly guests and meters them. Wasmtime stays inside this crate, which knows nothing of policy, files or
//! tools. It is a part of `fuelbox`, which is the crate to depend on.
//!
//! A [`Guest`] is a component together with its compiled code. Loading it gives a [`Template`], from which one instance
//! is made. That instance reports its fuel and memory to a [`GuestMeter`]. None of these knows what the guest imports or
//! exports: that is the job of an adapter, and [`sandbox_abi`] is the one for both runtimes. [`wasi`] runs the programs
//! that users bring.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod cache;
mod config;
mod error;
mod guest;
mod journal;
mod kind;
mod meter;
mod pages;
pub mod sandbox_abi;
mod store;
mod template;
pub mod wasi;
pub mod wire;
mod wire_types;

pub use guest::{CompileHook, Guest, LoadOptions};
pub use journal::{Journal, Journaled};
pub use kind::GuestKind;
pub use meter::{GuestMeter, HasBudget, IMPORT_FUEL, YIELD_INTERVAL};
pub use pages::{PageChanges, Pages};
use sandbox_abi::wit;
pub use template::{Abi, GuestInfo, Template};

/// The exact version of Wasmtime, on which fuel and compiled code depend.
pub const WASMTIME_VERSION: &str = wasmtime_environ::VERSION;
