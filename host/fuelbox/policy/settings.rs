//! The part of a policy that each boundary is given.

use std::path::PathBuf;

use fuelbox_core::folders;
use fuelbox_files::{Files, Setup, StoragePaths};

use crate::{Error, Policy, Wording, providers};

impl Policy {
    /// Opens the mounts, none of which will reach a file that fuelbox itself relies on.
    pub(crate) fn open_files(&self, cache: Option<PathBuf>, wording: Wording) -> Result<Files, Error> {
        let own =
            [cache.clone(), folders::cache(), self.origin.clone(), self.audit.clone(), self.isolation.worker.clone()];
        let own = own.into_iter().flatten().chain(self.cpython.file.clone()).chain(folders::runtimes());
        let own = own.chain(self.programs.values().map(|program| program.module.clone()));
        Files::open(Setup {
            policy: &self.files,
            permissions: self.permissions(),
            wording,
            unreachable: own.chain(providers::own_files(&self.provider_settings())).collect(),
            state: self.state.clone(),
            written_limit: self.limits.written,
            cache: cache.or_else(folders::cache),
        })
    }

    pub(crate) fn provider_settings(&self) -> providers::Settings<'_> {
        providers::Settings {
            permissions: self.permissions(),
            tools: &self.tools,
            http: &self.http,
            servers: &self.servers,
            programs: &self.programs,
            mounts: &self.files.mounts,
            state: self.state.as_deref(),
        }
    }
}

impl<'a> From<&'a Policy> for StoragePaths<'a> {
    fn from(policy: &'a Policy) -> Self {
        Self { state: policy.state.as_deref(), audit: policy.audit.as_deref() }
    }
}
