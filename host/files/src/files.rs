//! The mounts of one sandbox, with their rules.

use std::path::PathBuf;
use std::sync::Arc;

use fuelbox_core::policy::Permissions;
use fuelbox_core::policy::{FilePolicy, Mount};
use fuelbox_core::{Error, Wording};

use crate::access::{AccessPolicy, CommandPermissions};
use crate::disk;
use crate::links::Links;
use crate::mounts::Mounts;
use crate::rules::{ReservedPaths, Rules, names};
use crate::state::StateFolder;

/// What [`Files`] needs of a policy.
pub struct Setup<'a> {
    /// The mounts, and the names to hide or protect.
    pub policy: &'a FilePolicy,
    /// Which commands are allowed.
    pub permissions: Permissions,
    /// How refusals name their remedies.
    pub wording: Wording,
    /// Host paths that no mount may reach, besides the state folder. They need not exist.
    pub unreachable: Vec<PathBuf>,
    /// The state folder, if not the default one.
    pub state: Option<PathBuf>,
    /// Where the search for links in large mounts is kept. It must be among the `unreachable` paths.
    pub cache: Option<PathBuf>,
    /// The most bytes that one run may write.
    pub written_limit: u64,
}

/// The opened mounts and their rules, shared by every run of a sandbox.
#[derive(Clone)]
pub struct Files {
    pub(crate) policy: Arc<AccessPolicy>,
    pub(crate) state: Arc<StateFolder>,
    pub(crate) written_limit: u64,
}

impl Files {
    /// Opens the mounts, and changes nothing.
    pub fn open(setup: Setup<'_>) -> Result<Self, Error> {
        let Setup { policy, permissions, wording, mut unreachable, state, cache, written_limit } = setup;
        let rules = Rules::new(policy)?;
        let state = StateFolder::new(state);
        let mut reserved = ReservedPaths::default();
        if !policy.mounts.is_empty() {
            unreachable.extend(state.locations());
            reserved = ReservedPaths::new(&unreachable);
        }
        let mounts = Arc::new(Mounts::open(&policy.mounts, &reserved)?);
        if !policy.hide.is_empty() || !policy.protect.is_empty() {
            for (mount, given) in mounts.iter().zip(&policy.mounts) {
                let guest_path: Vec<String> = disk::components(&mount.at).map(names::fold).collect();
                let given_path = std::path::absolute(&given.path).unwrap_or_default();
                for path in [&mount.folded, &guest_path, &names::fold_path(&given_path)] {
                    rules.check_against(path)?;
                }
            }
        }
        let (links, commands) = (Links::new(cache), CommandPermissions::new(&permissions));
        let policy = AccessPolicy { mounts, rules, reserved, links, commands, permissions, wording };
        Ok(Self { policy: Arc::new(policy), state: Arc::new(state), written_limit })
    }

    /// Finishes or undoes any commit that was interrupted in the mounts.
    pub fn recover(&self) -> Result<(), Error> {
        Ok(self.policy.mounts.recover()?)
    }

    /// The mounts, with their canonical host paths and their guest paths.
    pub fn mounts(&self) -> Vec<Mount> {
        self.policy.mounts.iter().map(|mount| Mount::new(mount.root.path(), mount.mode).at(&mount.at)).collect()
    }

    /// The rules that hide or protect the whole of the mount at `at`, because of where it lies on the host.
    pub fn rules_over(&self, at: &str) -> [Option<String>; 2] {
        let Some(mount) = self.policy.mounts.holding(at) else { return [None, None] };
        let (rules, names) = (&self.policy.rules, &mount.folded);
        [rules.hidden(names, names.len()), rules.protected(names, names.len())]
            .map(|rule| rule.map(|rule| rule.to_string()))
    }

    /// The folder that holds change sets and idempotency keys.
    pub fn state(&self) -> &StateFolder {
        &self.state
    }

    /// The most bytes that a session may have staged: one run's writes beside as much again from earlier runs, and the
    /// pages that writes copy.
    pub fn scratch_capacity(&self) -> u64 {
        self.written_limit.saturating_mul(2).saturating_add(64 << 20)
    }

    /// Whether code has a private `/tmp`, as it does unless a folder is mounted at `/`.
    pub fn has_scratch(&self) -> bool {
        self.policy.mounts.has_scratch()
    }

    /// The guest path at which relative paths start.
    pub fn working_directory(&self) -> &str {
        self.policy.mounts.working_directory()
    }
}
