//! WASI programs: what it may take to load one, and those that code may call.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::units;

/// A policy file's `[wasi]`: the bounds on a module, which is as untrusted as what it does.
///
/// Compiling is done once for each module, and does not count against a run's limits.
///
/// ```
/// let policy = fuelbox::Policy::from_toml("wasi.size = '1MiB'")?;
/// assert_eq!(policy.wasi.size, 1 << 20);
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WasiLimits {
    /// Bytes of one module: 128 MiB.
    #[serde(deserialize_with = "units::size")]
    pub size: u64,
    /// How long compiling it may take: 60 seconds.
    #[serde(deserialize_with = "units::duration", serialize_with = "units::serialise_duration")]
    pub compile_time: Duration,
    /// Bytes that compiling it may take: 2 GiB.
    #[serde(deserialize_with = "units::size")]
    pub compile_memory: u64,
}

impl Default for WasiLimits {
    fn default() -> Self {
        Self { size: 128 << 20, compile_time: Duration::from_secs(60), compile_memory: 2 << 30 }
    }
}

impl WasiLimits {
    #[doc(hidden)]
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// A WASI program that code may call as a tool: a policy file's `[programs.NAME]`.
///
/// ```
/// use fuelbox::{Policy, Program};
///
/// let mut js = Program::new("js.wasm");
/// js.description = "Runs JavaScript.".into();
///
/// let file = r#"
///     [programs.js]
///     module = "js.wasm"
///     description = "Runs JavaScript."
/// "#;
/// assert_eq!(Policy::from_toml(file)?.programs["js"], js);
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Program {
    /// Its `.wasm` file.
    pub module: PathBuf,
    /// What a model is told of it.
    #[serde(default)]
    pub description: String,
    /// The arguments that come before those of each call.
    #[serde(default)]
    pub arguments: Vec<String>,
}

impl Program {
    /// One with no description and no arguments of its own.
    pub fn new(module: impl Into<PathBuf>) -> Self {
        Self { module: module.into(), description: String::new(), arguments: Vec::new() }
    }
}
