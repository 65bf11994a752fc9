//! A run's clock, which stands still while someone is asked for approval.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// In place of the time that has been excused, while the clock stands still.
const PAUSED: u64 = u64::MAX;

pub(crate) struct Deadline {
    started: Instant,
    allowed: Duration,
    /// Nanoseconds that do not count.
    excused: AtomicU64,
    /// The nanoseconds that had counted when the clock was stopped.
    frozen: AtomicU64,
}

impl Deadline {
    pub fn new(allowed: Duration) -> Self {
        Self { started: Instant::now(), allowed, excused: AtomicU64::new(0), frozen: AtomicU64::new(0) }
    }

    pub fn elapsed(&self) -> Duration {
        match self.excused.load(Ordering::Acquire) {
            PAUSED => Duration::from_nanos(self.frozen.load(Ordering::Acquire)),
            excused => self.started.elapsed().saturating_sub(Duration::from_nanos(excused)),
        }
    }

    pub fn left(&self) -> Duration {
        self.allowed.saturating_sub(self.elapsed())
    }

    pub fn pause(&self) -> Pause<'_> {
        self.frozen.store(self.elapsed().as_nanos() as u64, Ordering::Release);
        self.excused.store(PAUSED, Ordering::Release);
        Pause(self)
    }
}

/// The clock goes on when this is dropped.
pub(crate) struct Pause<'a>(&'a Deadline);

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        let excused = self.0.started.elapsed().saturating_sub(self.0.elapsed());
        self.0.excused.store(excused.as_nanos() as u64, Ordering::Release);
    }
}
