//! The guest: the shipped component, its native code, and instances of it. Wasmtime stays inside this folder.

pub(crate) mod cache;
mod engine;
mod imports;
mod instance;
mod loader;
mod shipped;

pub(crate) use instance::{Checkpoint, Instance, Job};
pub(crate) use loader::{CompileHook, Loader};
pub(crate) use shipped::digest;
pub(crate) use wit::fuelbox::sandbox::profiler::{Event, Phase};
pub(crate) use wit::fuelbox::sandbox::runs::{Batch, Completion, Exception, Expression, Limits, Program};

/// Only the types are used. Imports are linked by hand, since each must reach the store's fuel.
mod wit {
    wasmtime::component::bindgen!({ path: "wit", world: "sandbox" });
}
