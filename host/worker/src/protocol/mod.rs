//! All that passes between a worker and its parent.

pub mod message;

use fuelbox_engine::sandbox_abi::wit;
pub use fuelbox_engine::wire;
use fuelbox_engine::{Guest, WASMTIME_VERSION, wasi, with_imports, with_wasi_imports};

/// A buffer that one message has made larger than this is given back.
pub(crate) const MAX_KEPT_BUFFER: usize = 1 << 20;

/// What a worker and its parent must have in common. The built-in guest stands for the WIT file that it was built from.
pub fn version() -> String {
    let (version, guest) = (env!("CARGO_PKG_VERSION"), hex::encode(&Guest::builtin().info().digest[..8]));
    format!("fuelbox {version} with interpreter {guest} and Wasmtime {WASMTIME_VERSION}")
}
