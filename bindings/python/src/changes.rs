//! Change sets.

use std::sync::Mutex;
use std::time::SystemTime;

use fuelbox::Selection;
use pyo3::prelude::*;

use crate::errors::{ChangeSetError, raise};
use crate::lock;
use crate::results::json;

#[pyclass(frozen, module = "fuelbox._native")]
pub struct ChangeSets(pub fuelbox::ChangeSets);

#[pymethods]
impl ChangeSets {
    fn pending(&self, py: Python<'_>) -> PyResult<Vec<ChangeSet>> {
        py.detach(|| self.0.list()).map_err(raise)?.into_iter().map(ChangeSet::new).collect()
    }

    fn get(&self, py: Python<'_>, id: &str) -> PyResult<ChangeSet> {
        ChangeSet::new(py.detach(|| self.0.get(id)).map_err(raise)?)
    }
}

#[pyclass(frozen, module = "fuelbox._native")]
pub struct ChangeSet {
    /// Its ID, changes, mounts and expiry, as JSON.
    #[pyo3(get)]
    summary: String,
    /// Locked only without the GIL, which the audit sink needs.
    set: Mutex<Option<fuelbox::ChangeSet>>,
}

impl ChangeSet {
    fn new(set: fuelbox::ChangeSet) -> PyResult<Self> {
        let expires = set.expires().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        Ok(Self { summary: json(&(set.id(), set.changes(), set.mounts(), expires))?, set: Mutex::new(Some(set)) })
    }

    fn with<T: Send>(
        &self,
        py: Python<'_>,
        action: impl FnOnce(&mut Option<fuelbox::ChangeSet>) -> Option<Result<T, fuelbox::Error>> + Send,
    ) -> PyResult<T> {
        let spent =
            || ChangeSetError::new_err("apply() or discard() has been called already; get the change set again");
        py.detach(|| action(&mut lock(&self.set))).ok_or_else(spent)?.map_err(raise)
    }
}

#[pymethods]
impl ChangeSet {
    fn diff(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |set| set.as_ref().map(fuelbox::ChangeSet::diff))
    }

    fn mark_shown(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |set| set.as_ref().map(fuelbox::ChangeSet::mark_shown))
    }

    fn has_grown_since_shown(&self, py: Python<'_>) -> PyResult<bool> {
        self.with(py, |set| set.as_ref().map(fuelbox::ChangeSet::has_grown_since_shown))
    }

    fn apply(&self, py: Python<'_>, paths: Option<Vec<String>>, protected: bool) -> PyResult<String> {
        let selection = paths.map_or_else(Selection::all, Selection::paths);
        let selection = if protected { selection.including_protected() } else { selection };
        json(&self.with(py, |set| set.take().map(|set| set.apply(&selection)))?)
    }

    fn discard(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |set| set.take().map(fuelbox::ChangeSet::discard))
    }
}
