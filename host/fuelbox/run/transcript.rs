//! What a run has been told that it could not be told again: the time, its calls' answers, and the approver's.
//!
//! A resumed run starts from the beginning, and is told these until it is where it was. Its file operations are really
//! made again, under the policy of the day, which stages its writes anew. Each kind of answer has a list of its own, so
//! that a later build of the guest, which may look at the clock or the files a little differently, can follow too.

use std::collections::BTreeMap;

use fuelbox_core::Stop;
use fuelbox_core::value::codec;
use fuelbox_files::{EntryKind, Failure, Metadata, disk};
use fuelbox_tools::{ReportedError, SavedAnswer};
use serde::{Deserialize, Serialize};

use crate::{Error, Question};

/// About what an item takes besides its text.
const ITEM_SIZE: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Transcript {
    pub wall_clock: Track<i64>,
    pub monotonic_clock: Track<u64>,
    pub sleeps: Track<()>,
    pub metadata: Track<Lookup<Metadata>>,
    pub listings: Track<Lookup<Vec<(String, EntryKind)>>>,
    pub calls: Track<CallStep>,
    #[serde(default)]
    pub programs: Track<ProgramEnd>,
    /// By the digest of the question. Only those about files, since only those are asked again.
    pub decisions: BTreeMap<String, Result<(), String>>,
    /// What the run was resumed with, until it reaches the question with this digest.
    #[serde(skip)]
    pub answer: Option<(String, bool)>,
    /// The question that has just been answered "pending".
    #[serde(skip)]
    pub question: Option<Question>,
    /// About how many bytes it holds.
    size: u64,
    #[serde(skip)]
    pub max_size: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Track<T> {
    items: Vec<T>,
    /// How many this attempt has been told.
    #[serde(skip)]
    told: usize,
}

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self { items: Vec::new(), told: 0 }
    }
}

impl<T: Clone> Track<T> {
    /// The next item from before the pause, if there is one and it `fits`.
    pub fn next_if(&mut self, fits: impl FnOnce(&T) -> bool) -> Option<T> {
        self.items.get(self.told).filter(|item| fits(item)).cloned().inspect(|_| self.told += 1)
    }

    pub fn has_more(&self) -> bool {
        self.told < self.items.len()
    }

    fn drop_the_rest(&mut self) {
        self.items.truncate(self.told);
    }
}

/// A path, and what was there or the number of the error.
pub(super) type Lookup<T> = (String, Result<T, u16>);

/// How a WASI program that was called as a tool ended. It is run again, and must end in the same way.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ProgramEnd {
    /// The fuel that it had burnt when its time was up, if it was.
    pub timed_out_at: Option<u64>,
    /// Of its result, if it had one.
    pub digest: Option<String>,
}

/// One step of a call, and the fuel and operations that it was charged.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CallStep {
    pub event: CallEvent,
    pub fuel: u64,
    pub operations: u64,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum CallEvent {
    /// `digest` is of the name and the arguments.
    Start {
        digest: String,
        ticket: Result<u64, ReportedError>,
    },
    Wait(Option<SavedAnswer>),
}

impl Transcript {
    pub fn new(max_size: u64) -> Box<Self> {
        Box::new(Self { max_size, ..Self::default() })
    }

    /// Adds an item that holds `size` bytes of text. A transcript that outgrows its limit is given up.
    pub fn push<T: Clone>(&mut self, track: fn(&mut Self) -> &mut Track<T>, size: usize, item: impl FnOnce() -> T) {
        self.size = self.size.saturating_add((ITEM_SIZE + size) as u64);
        if !self.has_overflowed() {
            let track = track(self);
            track.drop_the_rest();
            track.items.push(item());
            track.told += 1;
        }
    }

    pub fn has_overflowed(&self) -> bool {
        self.size > self.max_size
    }

    /// What was at `path` before the pause, or else what is there `now`. A refusal of today stands.
    pub fn look_up<T: Clone>(
        &mut self,
        track: fn(&mut Self) -> &mut Track<Lookup<T>>,
        path: &str,
        now: Result<T, Failure>,
        size: fn(&T) -> usize,
    ) -> Result<T, Failure> {
        let earlier = track(self).next_if(|(earlier, _)| earlier == path);
        let found = match now {
            Ok(found) => Ok(found),
            Err(Failure::Errno(number)) => Err(number),
            Err(failure) => return Err(failure),
        };
        if earlier.is_none() && !track(self).has_more() {
            self.push(track, path.len() + found.as_ref().map_or(0, size), || (path.into(), found.clone()));
        }
        earlier.map_or(found, |(_, earlier)| earlier).map_err(Failure::Errno)
    }

    /// Whether the run has yet to repeat a call, or to reach the question that it was resumed at.
    pub fn is_behind(&self) -> bool {
        self.calls.has_more() || self.answer.is_some()
    }

    /// Says that the run is where it was. Whatever it has not asked for by now, it does not get.
    pub fn catch_up(&mut self) {
        self.wall_clock.drop_the_rest();
        self.monotonic_clock.drop_the_rest();
        self.sleeps.drop_the_rest();
        self.metadata.drop_the_rest();
        self.listings.drop_the_rest();
        self.programs.drop_the_rest();
    }
}

pub(super) fn digest_of_question(Question { name, arguments, protected, .. }: &Question) -> Result<String, Error> {
    let subject = format!("{name} {}", protected.as_deref().unwrap_or_default());
    Ok(digest_of_call(&subject, &codec::encode_result(arguments)?))
}

pub(super) fn digest_of_call(name: &str, arguments: &[u8]) -> String {
    disk::digest(format!("{} {name}", disk::digest(arguments)).as_bytes())
}

/// The end of a resumed run that does not do what it did before.
pub(super) fn departure() -> Stop {
    Stop::Conflict(
        "the resumed run did not come back to the call at which it was suspended, so nothing was done; its policy, its \
         files or the interpreter have changed"
            .into(),
    )
}
