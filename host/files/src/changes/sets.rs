//! The change sets of a state folder.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use fuelbox_core::audit::Audit;
use fuelbox_core::{Error, Wording};

use super::set::ChangeSet;
use super::store::Stored;
use crate::commit;
use crate::disk::Root;
use crate::rules::names::quote;
use crate::state::StateFolder;

/// What [`ChangeSets::new`] takes from a policy. A `&Policy` converts to it.
#[derive(Clone, Copy, Debug)]
pub struct StoragePaths<'a> {
    /// The state folder, if not the default one.
    pub state: Option<&'a Path>,
    /// The audit log's file, if there is one.
    pub audit: Option<&'a Path>,
}

/// The change sets that wait in a state folder. Each expires seven days after the last run that added to it.
#[derive(Clone)]
pub struct ChangeSets {
    state: StateFolder,
    audit: Audit,
    wording: Wording,
}

impl ChangeSets {
    /// Those of the policy's state folder, logged to its audit file. Its mounts play no part.
    pub fn new<'a>(policy: impl Into<StoragePaths<'a>>) -> Result<Self, Error> {
        let StoragePaths { state, audit } = policy.into();
        let state = StateFolder::new(state.map(Path::to_owned));
        Ok(Self::with_audit(state, Audit::open(audit, None)?, Wording::default()))
    }

    #[doc(hidden)]
    pub fn with_audit(state: StateFolder, audit: Audit, wording: Wording) -> Self {
        Self { state, audit, wording }
    }

    /// The pending change sets, oldest first.
    pub fn list(&self) -> Result<Vec<ChangeSet>, Error> {
        let mut sets = Vec::new();
        for state in self.open_states()? {
            sets.extend(Stored::all(&state)?.into_iter().map(|stored| self.wrap(&state, stored)));
        }
        sets.into_iter().collect()
    }

    /// The pending change set with this ID.
    pub fn get(&self, id: &str) -> Result<ChangeSet, Error> {
        let missing =
            || Error::input(format!("there is no change set {}; it may be applied, discarded or expired", quote(id)));
        for state in self.open_states()? {
            if let Some(stored) = Stored::load(&state, id)? {
                return self.wrap(&state, stored);
            }
        }
        Err(missing())
    }

    fn open_states(&self) -> Result<Vec<Arc<Root>>, Error> {
        self.state.open_all_existing().map_err(|error| error.worded(&self.wording))
    }

    fn wrap(&self, state: &Arc<Root>, stored: Stored) -> Result<ChangeSet, Error> {
        // An interrupted `apply` may have staged files there.
        for root in stored.manifest.folders.iter().filter_map(|folder| Root::open(&folder.path).ok()) {
            commit::only_incomplete(commit::recover(&root))?;
        }
        Ok(ChangeSet { state: Arc::clone(state), stored, audit: self.audit.clone() })
    }
}

impl fmt::Debug for ChangeSets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ChangeSets").field("state", &self.state).finish_non_exhaustive()
    }
}
