//! The HTTP commands, made by the host.

mod client;

use serde::{Deserialize, Serialize};

pub(crate) use client::client_builder;

use crate::audit::RunLog;
use crate::tools::{CallFailure, Secrets};
use crate::waiting::Boxed;
use crate::{Error, Policy, ToolLimits, Value};

pub(crate) const COMMANDS: [&str; 2] = ["http_get", "http_request"];

/// A policy file's `[http]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HttpPolicy {}

impl HttpPolicy {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        Ok(())
    }

    pub(crate) fn relative_to(&mut self, _folder: &std::path::Path) {}

    /// Host files that the policy relies on, which no mount may reach.
    pub(crate) fn own_files(&self) -> Vec<std::path::PathBuf> {
        Vec::new()
    }
}

impl Policy {
    /// Allows HTTP to `[SCHEME://]HOST[:PORT]`.
    pub fn allow_host(self, _target: &str) -> Result<Self, Error> {
        Err(Error::policy("HTTP is not built"))
    }
}

/// The `network` lines of `fuelbox policy`.
pub(crate) fn describe(_policy: &Policy, _warnings: &mut Vec<String>) -> Vec<String> {
    vec!["none".into()]
}

pub(crate) struct Net;

/// A request whose target is allowed.
pub(crate) struct Prepared;

impl Prepared {
    /// The method, a space and the URL.
    pub fn target(&self) -> String {
        String::new()
    }

    pub fn has_effects(&self) -> bool {
        true
    }
}

impl Net {
    pub fn open(_policy: &HttpPolicy, _secrets: &mut Secrets) -> Result<Self, Error> {
        Ok(Self)
    }

    pub fn stub(&self, command: &str) -> String {
        format!("def {command}(): ...\n")
    }

    pub fn prepare(&self, _command: &str, _arguments: &Value) -> Result<Prepared, CallFailure> {
        self.permit_target("").map(|()| Prepared)
    }

    pub fn permit_target(&self, _target: &str) -> Result<(), CallFailure> {
        Err(CallFailure::refused("http", "no host is allowed"))
    }

    pub fn send(
        &self,
        _: Prepared,
        _idempotency_key: String,
        _: &ToolLimits,
        _: Option<RunLog>,
    ) -> Boxed<Result<Value, CallFailure>> {
        Box::pin(async { Err(CallFailure::failed("HTTP is not built")) })
    }
}
