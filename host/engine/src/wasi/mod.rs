//! The adapter for programs that are written for standard WASI: preview 1 modules, and 0.2 command components.
//!
//! [`Host`] is all that such a program can reach. `wasmtime-wasi` turns that into streams, arguments, clocks and random
//! numbers. The file system is ours, in `filesystem`, and `preview1` and `preview2` each translate for one version.

#[cfg(feature = "wasi")]
mod context;
#[cfg(feature = "wasi")]
mod filesystem;
mod host;
mod imports;
#[cfg(feature = "wasi")]
mod instance;
#[cfg(feature = "wasi")]
mod preview1;
#[cfg(feature = "wasi")]
mod preview2;
#[cfg(feature = "wasi")]
mod program;
#[cfg(feature = "wasi")]
mod shared_host;
#[cfg(feature = "wasi")]
mod streams;
mod types;

pub use host::{Host, TimeLeft};
#[cfg(feature = "wasi")]
pub use instance::Instance;
#[cfg(feature = "wasi")]
pub use program::{Program, compile};
pub use types::{Errno, Exit, Forbidden, Invocation, Rejection, Status};
