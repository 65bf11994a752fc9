//! The range of linear memory that the heap covers. Memory cannot shrink, but the range can,
//! which keeps checkpoints small.

use core::arch::wasm32::{memory_grow, memory_size};
use std::cell::Cell;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

const PAGE: usize = 64 << 10;

/// The least that memory grows by, in pages, as long as the limit allows: each growth is a system call.
const LEAST_STEP: usize = 16;

/// Until the snapshot, memory grows by no more than it must, since every run's limit counts all of that.
pub static GROWS_IN_STEPS: AtomicBool = AtomicBool::new(false);

pub struct Region {
    /// Zero until the first allocation.
    end: Cell<usize>,
    pub may_shrink: bool,
}

impl Region {
    pub const fn new() -> Self {
        Self { end: Cell::new(0), may_shrink: true }
    }

    pub fn end(&self) -> usize {
        if self.end.get() == 0 {
            self.end.set(memory_size::<0>() * PAGE);
        }
        self.end.get()
    }
}

/// Whether memory now reaches `end`.
pub fn grow_to(end: usize) -> bool {
    let pages = memory_size::<0>();
    let missing = end.div_ceil(PAGE).saturating_sub(pages);
    let generous =
        if GROWS_IN_STEPS.load(Ordering::Relaxed) { missing.max(LEAST_STEP).max(pages / 16) } else { missing };
    missing == 0 || memory_grow::<0>(generous) != usize::MAX || memory_grow::<0>(missing) != usize::MAX
}

// SAFETY: nothing else grows memory, so everything from the first end upwards is ours to hand out, once.
unsafe impl dlmalloc::Allocator for Region {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        let start = self.end();
        match start.checked_add(size) {
            Some(end) if grow_to(end) => {
                self.end.set(end);
                (ptr::with_exposed_provenance_mut(start), size, 0)
            }
            _ => (ptr::null_mut(), 0, 0),
        }
    }

    fn remap(&self, _start: *mut u8, _old_size: usize, _size: usize, _may_move: bool) -> *mut u8 {
        ptr::null_mut()
    }

    fn free_part(&self, start: *mut u8, old_size: usize, size: usize) -> bool {
        let is_last = start.addr() + old_size == self.end();
        if is_last {
            self.end.set(start.addr() + size);
        }
        is_last
    }

    fn free(&self, _start: *mut u8, _size: usize) -> bool {
        false
    }

    fn can_release_part(&self, _flags: u32) -> bool {
        self.may_shrink
    }

    fn allocates_zeros(&self) -> bool {
        false
    }

    fn page_size(&self) -> usize {
        PAGE
    }
}
