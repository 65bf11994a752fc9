//! What the gateway is handed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use fuelbox_core::policy::{HttpPolicy, Mount, Permissions, Server, ToolLimits};
use fuelbox_core::{Error, Wording};

/// The parts of a policy that bear on its servers.
pub struct Settings<'a> {
    /// The policy's `[servers]`.
    pub servers: &'a BTreeMap<String, Server>,
    /// The policy's `[tools]`.
    pub tool_limits: &'a BTreeMap<String, ToolLimits>,
    /// For its proxy and its authorities.
    pub http: &'a HttpPolicy,
    /// No server may run from where code can write.
    pub mounts: &'a [Mount],
    /// What is allowed, asked about or denied.
    pub permissions: &'a Permissions,
    /// Where a server works unless it has a `directory`.
    pub state: Arc<dyn StateFolder>,
    /// For the remedies within its messages.
    pub wording: &'a Wording,
}

/// The private folder that no mount can reach.
pub trait StateFolder: Send + Sync {
    /// Where it is. Nothing is created.
    fn path(&self) -> Result<PathBuf, Error>;

    /// Creates it if need be, and checks that nobody else can write to it.
    fn prepare(&self) -> Result<(), Error>;
}
