//! The right to run under a key, and what is recorded by that right.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use fuelbox_core::Error;
use fuelbox_core::error::explain;
use fuelbox_core::folders::create_private;
use fuelbox_files::{StateFolder, disk};

use super::earlier::{Earlier, Match, Source};
use super::recording::Recording;
#[cfg(feature = "keys")]
use super::sqlite::open;
use super::store::{NewCall, Origin, Progress, Store};
use crate::Effect;
use crate::lock::FileLock;

const FOLDER: &str = "keys";

/// In place of the request of a suspended run, until it has an answer.
const UNANSWERED: &str = "";

pub(crate) enum Claimed {
    /// Nothing has succeeded under this key, so the run goes ahead.
    Fresh(Box<Claim>),
    Succeeded(Box<Recording>),
    /// Another request has succeeded under it, or a suspended run has been given another answer.
    Taken,
}

pub(crate) struct Claim {
    store: Box<dyn Store>,
    id: String,
    folder: PathBuf,
    pub origin: Origin,
    pub earlier: Earlier,
    /// What this attempt has been shown beyond the earlier ones, and the part of that which is not stored yet.
    sources: BTreeSet<Source>,
    staged_sources: Vec<Source>,
    _lock: FileLock,
}

pub(super) fn try_claim(
    state: &StateFolder,
    id: &str,
    request: &str,
    origin: Origin,
    is_suspension: bool,
) -> Result<Option<Claimed>, Error> {
    let folder = state.open()?.path().join(FOLDER);
    let unusable = |error: Error| error.context(format!("cannot use the keys in '{}'", folder.display()));
    let lock = create_private(&folder).and_then(|()| try_lock(&folder, id));
    let Some(lock) = lock.map_err(io_error).map_err(unusable)? else { return Ok(None) };
    // The last holder may have died in the middle of its commit, since the folder was opened.
    state.open()?;
    let claim = Claim {
        store: open(&folder).map_err(unusable)?,
        id: id.into(),
        folder: folder.clone(),
        origin,
        earlier: Earlier::default(),
        sources: BTreeSet::new(),
        staged_sources: Vec::new(),
        _lock: lock,
    };
    claim.look_up(request, is_suspension).map(Some).map_err(unusable)
}

pub(super) fn register(state: &StateFolder, id: &str, origin: Origin) -> Result<(), Error> {
    with_store(state, |store| {
        // A run with a pinned clock and seed can give the same bytes again, and they may have been answered.
        store.get(id)?.map_or_else(|| store.begin(id, UNANSWERED, origin), |_| Ok(()))?;
        store.prolong(id)
    })
}

pub(super) fn is_registered(state: &StateFolder, id: &str) -> Result<bool, Error> {
    with_store(state, |store| Ok(store.get(id)?.is_some()))
}

fn with_store<T>(state: &StateFolder, action: impl FnOnce(&dyn Store) -> Result<T, Error>) -> Result<T, Error> {
    let folder = state.open()?.path().join(FOLDER);
    let done = create_private(&folder).map_err(io_error).and_then(|()| action(&*open(&folder)?));
    done.map_err(|error| error.context(format!("cannot use the keys in '{}'", folder.display())))
}

#[cfg(not(feature = "keys"))]
fn open(_: &Path) -> Result<Box<dyn Store>, Error> {
    Err(Error::internal("this build has no store"))
}

impl Claim {
    fn look_up(mut self, request: &str, is_suspension: bool) -> Result<Claimed, Error> {
        self.purge()?;
        let earlier = self.store.get(&self.id)?;
        let has_receipt = receipt_path(&self.folder, &self.id).try_exists().map_err(io_error)?;
        let succeeded = |progress| progress == Progress::Done || (progress == Progress::Committing && has_receipt);
        match earlier {
            None if is_suspension => return Err(Error::input("the suspended run has just expired")),
            Some(row) if row.request == UNANSWERED => self.origin.seed = row.origin.seed,
            Some(row) if is_suspension && row.request != request => return Ok(Claimed::Taken),
            Some(row) if succeeded(row.progress) && row.request != request => return Ok(Claimed::Taken),
            Some(row) if succeeded(row.progress) => {
                if has_receipt {
                    self.confirm();
                }
                return Ok(Claimed::Succeeded(Box::new(Recording::from_bytes(&row.recording)?)));
            }
            Some(row) => {
                let earlier = self.store.earlier_calls(&self.id)?;
                // Another request inherits from the earlier ones only if they have had an effect.
                if row.request == request || earlier.unmatched().next().is_some() {
                    (self.origin, self.earlier) = (row.origin, earlier);
                } else {
                    self.store.forget_calls(&self.id)?;
                }
            }
            None => self.store.forget_calls(&self.id)?,
        }
        remove_receipt(&self.folder, &self.id)?;
        self.store.begin(&self.id, request, self.origin)?;
        Ok(Claimed::Fresh(Box::new(self)))
    }

    /// Forgets some expired keys, with what a crash may have left of them.
    fn purge(&self) -> Result<(), Error> {
        let (mut ids, mut locks) = (Vec::new(), Vec::new());
        for id in self.store.expired()? {
            if let Ok(Some(lock)) = try_lock(&self.folder, &id)
                && self.store.get(&id)?.is_none()
            {
                remove_receipt(&self.folder, &id)?;
                ids.push(id);
                locks.push(lock);
            }
        }
        self.store.forget(&ids)
    }

    /// The file that the run's commit must create, relative to the state folder.
    pub fn receipt(&self) -> String {
        format!("{FOLDER}/{}.done", self.id)
    }

    /// Stores a suspension, which a retry is then given in place of a second one.
    pub fn record_suspension(&self, recording: &Recording) -> Result<(), Error> {
        self.in_context(self.store.prolong(&self.id)).and_then(|()| self.record(recording, false))
    }

    /// Stores a success. If it `awaits_receipt`, it counts only once that exists.
    pub fn record(&self, recording: &Recording, awaits_receipt: bool) -> Result<(), Error> {
        let progress = if awaits_receipt { Progress::Committing } else { Progress::Done };
        self.in_context(recording.to_bytes().and_then(|bytes| self.store.record(&self.id, progress, &bytes)))
    }

    /// Notes in the store that the receipt exists. If that fails, the receipt stays, and still counts.
    pub fn confirm(&self) {
        _ = self.store.confirm(&self.id).and_then(|()| remove_receipt(&self.folder, &self.id));
    }

    /// The encoded result of an earlier call, or why that could not be delivered.
    pub fn recorded_result(&self, found: &Match) -> Result<Result<Vec<u8>, String>, Error> {
        self.in_context(self.store.recorded_result(&self.id, found))
    }

    pub fn stage_read(&self, identity: &str, result: &[u8]) -> Result<(), Error> {
        self.in_context(self.store.stage_read(identity, result))
    }

    /// Notes something that the arguments of a later effect may come from.
    pub fn stage_source(&mut self, source: Source) {
        if !self.earlier.sources.contains(&source) && self.sources.insert(source.clone()) {
            self.staged_sources.push(source);
        }
    }

    /// Comes before the call, so that a crash leaves it unknown. Whatever is staged is kept with it.
    pub fn begin_call(&mut self, effect: &Effect, identity: &str) -> Result<(), Error> {
        // A new effect may take the place of one that failed, which is then no longer safe to make again.
        let failed = &mut self.earlier.failed;
        let superseded = if failed.remove(&effect.idempotency_key) { BTreeSet::new() } else { mem::take(failed) };
        let call = NewCall { effect, identity, sources: mem::take(&mut self.staged_sources), superseded };
        self.in_context(self.store.begin_call(&self.id, &call))
    }

    pub fn complete_call(&self, call: &str, result: Result<&[u8], &str>) -> Result<(), Error> {
        self.in_context(self.store.complete_call(&self.id, call, result))
    }

    /// For a call that is known to have failed, which a retry makes again.
    pub fn fail_call(&self, call: &str) -> Result<(), Error> {
        self.in_context(self.store.fail_call(&self.id, call))
    }

    fn in_context<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| error.context(format!("cannot record the key in '{}'", self.folder.display())))
    }
}

fn try_lock(folder: &Path, id: &str) -> io::Result<Option<FileLock>> {
    FileLock::try_acquire(folder.join(format!("{id}.lock")))
}

fn receipt_path(folder: &Path, id: &str) -> PathBuf {
    folder.join(format!("{id}.done"))
}

fn remove_receipt(folder: &Path, id: &str) -> Result<(), Error> {
    disk::unless_absent(fs::remove_file(receipt_path(folder, id))).map(drop).map_err(io_error)
}

fn io_error(error: io::Error) -> Error {
    Error::internal(explain(&error)).with_source(error)
}
