//! The second wall: the guest in a worker process that the kernel confines.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A policy file's `[isolation]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Isolation {
    /// Whether the guest runs in a worker process.
    pub enabled: bool,
    /// The `fuelbox` executable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<PathBuf>,
    /// Whether a worker may serve one run after another.
    pub reuse: bool,
}

impl Default for Isolation {
    fn default() -> Self {
        Self { enabled: false, worker: None, reuse: true }
    }
}

impl Isolation {
    /// The `execution` lines of `fuelbox policy`.
    pub(crate) fn describe(&self, _warnings: &mut Vec<String>) -> Result<Vec<String>, Error> {
        Ok(vec!["in this process, in Wasmtime; the kernel does not confine it".into()])
    }
}
