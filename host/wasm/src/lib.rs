//! Inspects and rewrites WebAssembly before it is compiled. It is a part of `fuelbox`, which is the crate to depend on.

#![warn(missing_docs)]

mod bulk;
mod estimate;
mod instances;

use std::fmt;

pub use bulk::split_large_copies;
pub use estimate::estimate_compiler_memory;
pub use instances::check_instances;

/// The most linear memories of one program. Each reserves 4 GiB of address space.
pub const MAX_MEMORIES: u32 = 8;

/// The most instances of modules in one program: enough for the components that toolchains compose.
pub const MAX_INSTANCES: u32 = 64;

/// Why a binary cannot be run.
#[derive(Debug)]
pub struct Invalid(String);

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Invalid {}

impl From<wasmparser::BinaryReaderError> for Invalid {
    fn from(error: wasmparser::BinaryReaderError) -> Self {
        Self(error.to_string())
    }
}

impl From<wasm_encoder::reencode::Error> for Invalid {
    fn from(error: wasm_encoder::reencode::Error) -> Self {
        Self(error.to_string())
    }
}
