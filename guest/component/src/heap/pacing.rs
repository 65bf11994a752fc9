//! When to look for garbage cycles: once the heap has grown by half, and sooner near the memory limit.

/// Growth below this is not worth a collection while there is plenty of room.
const USUAL_LEAST_GROWTH: usize = 2 << 20;

/// Keeps a nearly full heap from being collected at every allocation.
const LEAST_GROWTH: usize = 128 << 10;

/// The part of the limit that statics and fragmentation are expected to take.
const OVERHEAD: usize = 1 << 20;

pub struct Pacing {
    due_at: usize,
    limit: usize,
}

impl Pacing {
    pub const fn new() -> Self {
        Self { due_at: usize::MAX, limit: usize::MAX }
    }

    pub fn set_limit(&mut self, limit: usize, taken: usize) {
        self.limit = limit;
        self.due_at = self.due_at.min(taken.saturating_add(self.most_growth(taken)));
    }

    pub fn is_due(&mut self, taken: usize) -> bool {
        let due = taken >= self.due_at;
        if due {
            self.restart(taken, 0);
        }
        due
    }

    /// `spare` is the part of `taken` that lies in free lists, and so is used up before the heap grows.
    pub fn restart(&mut self, taken: usize, spare: usize) {
        let live = taken - spare;
        let growth = (live / 2).saturating_sub(spare).max(live / 8).max(USUAL_LEAST_GROWTH);
        self.due_at = taken.saturating_add(growth.min(self.most_growth(taken)));
    }

    fn most_growth(&self, taken: usize) -> usize {
        (self.limit.saturating_sub(taken.saturating_add(OVERHEAD)) / 2).max(LEAST_GROWTH)
    }
}
