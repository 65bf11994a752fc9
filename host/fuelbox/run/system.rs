//! A run's clock and entropy. All of it follows from one starting time and one seed, real unless they are pinned.

use std::time::{Duration, Instant, SystemTime};

use fuelbox_core::{Budget, Limit, Stop};
use sha2::{Digest, Sha256};

use crate::Policy;
use crate::keys::Origin;

const ENTROPY_FUEL_PER_BYTE: u64 = 100;

/// Bytes of entropy between checks of the budget.
const ENTROPY_BATCH: usize = 64 << 10;

pub(crate) struct System {
    /// Nanoseconds since the Unix epoch when the run started.
    start: i64,
    /// The monotonic clock when the run started.
    earlier: Duration,
    /// `None` when the clock is pinned, and moves only by `slept`.
    started: Option<Instant>,
    slept: Duration,
    /// What a resumed run has spent on getting back to where it was, which its monotonic clock leaves out.
    repeated: Duration,
    /// Drawn from the operating system when it is first needed.
    seed: Option<[u8; 32]>,
    blocks: u64,
}

impl System {
    /// `earlier` and `earlier_runs` describe the session so far. Each fork has another `stream` of a pinned seed.
    pub(super) fn new(policy: &Policy, earlier: Duration, earlier_runs: u64, stream: u64) -> Self {
        let start = match policy.clock {
            Some(seconds) => seconds.saturating_mul(1_000_000_000).saturating_add(nanoseconds(earlier)),
            None => SystemTime::UNIX_EPOCH.elapsed().map_or(0, nanoseconds),
        };
        let started = policy.clock.is_none().then(Instant::now);
        let seed = policy.seed.map(|seed| hash(&(seed ^ stream).to_le_bytes(), earlier_runs));
        Self { start, earlier, started, slept: Duration::ZERO, repeated: Duration::ZERO, seed, blocks: 0 }
    }

    pub(super) fn origin(&mut self) -> Result<Origin, Stop> {
        Ok(Origin { start: self.start, seed: self.seed()? })
    }

    /// Starts as an earlier attempt did, unless the policy pins something else. A resumed run needs its seed in any case.
    pub(super) fn repeat(&mut self, policy: &Policy, origin: Origin, is_resumed: bool) {
        if policy.clock.is_none() {
            self.start = origin.start;
        }
        if policy.seed.is_none() || is_resumed {
            self.seed = Some(origin.seed);
        }
    }

    /// Has the monotonic clock go on from where a suspended run left it, and a pinned wall clock too.
    pub(super) fn continue_from(&mut self, uptime: Duration) {
        match self.started {
            Some(_) => self.earlier = uptime,
            None => self.slept = uptime.saturating_sub(self.earlier),
        }
    }

    /// Says that a resumed run is still repeating itself.
    pub(super) fn stand_still(&mut self) {
        self.repeated = self.started.map_or(Duration::ZERO, |started| started.elapsed());
    }

    pub fn wall_clock(&self) -> i64 {
        self.start.saturating_add(nanoseconds(self.elapsed()))
    }

    pub fn monotonic_clock(&self) -> u64 {
        nanoseconds(self.uptime()).unsigned_abs()
    }

    pub fn slept(&mut self, duration: Duration) {
        self.slept = self.slept.saturating_add(duration);
    }

    /// SHA-256 in counter mode.
    pub fn entropy(&mut self, budget: &mut Budget, length: u32) -> Result<Vec<u8>, Stop> {
        if u64::from(length) > budget.limits().memory {
            return Err(Stop::Limit(Limit::Memory));
        }
        let (seed, length) = (self.seed()?, length as usize);
        let mut bytes = Vec::new();
        while bytes.len() < length {
            if bytes.len().is_multiple_of(ENTROPY_BATCH) {
                budget.work((length - bytes.len()).min(ENTROPY_BATCH) as u64 * ENTROPY_FUEL_PER_BYTE)?;
            }
            bytes.extend(hash(&seed, self.blocks));
            self.blocks += 1;
        }
        bytes.truncate(length);
        Ok(bytes)
    }

    pub(super) fn uptime(&self) -> Duration {
        self.earlier.saturating_add(self.elapsed().saturating_sub(self.repeated))
    }

    fn elapsed(&self) -> Duration {
        self.started.map_or(self.slept, |started| started.elapsed())
    }

    fn seed(&mut self) -> Result<[u8; 32], Stop> {
        if let Some(seed) = self.seed {
            return Ok(seed);
        }
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(|error| Stop::fault(format!("the system has no entropy: {error}")))?;
        Ok(*self.seed.insert(seed))
    }
}

fn hash(key: &[u8], counter: u64) -> [u8; 32] {
    Sha256::new().chain_update(key).chain_update(counter.to_le_bytes()).finalize().into()
}

fn nanoseconds(duration: Duration) -> i64 {
    i64::try_from(duration.as_nanos()).unwrap_or(i64::MAX)
}
