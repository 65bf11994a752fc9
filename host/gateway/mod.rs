//! Other MCP servers, whose allowed tools become host tools.

use serde::{Deserialize, Serialize};

use crate::tools::Secrets;
use crate::{Error, Policy, Tool, ToolLimits};

/// A policy file's `[servers.NAME]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Server {}

impl Server {
    pub(crate) fn validate(&self, _name: &str) -> Result<(), Error> {
        Ok(())
    }

    pub(crate) fn relative_to(&mut self, _folder: &std::path::Path) {}

    /// Host files that the server is started from, which no mount may reach.
    pub(crate) fn own_files(&self) -> Vec<std::path::PathBuf> {
        Vec::new()
    }
}

/// The `servers` lines of `fuelbox policy`. It starts nothing.
pub(crate) fn describe(_policy: &Policy, _warnings: &mut Vec<String>) -> Vec<String> {
    vec!["none".into()]
}

/// The allowed tools of every server, each with the limits that hold unless `[tools.NAME]` names others.
pub(crate) fn connect(_policy: &Policy, _secrets: &mut Secrets) -> Result<Vec<(Tool, ToolLimits)>, Error> {
    Ok(Vec::new())
}
