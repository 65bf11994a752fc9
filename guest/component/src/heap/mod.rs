//! The global allocator: free lists for small blocks, in front of `dlmalloc`.
//!
//! Allocation never fails. When memory runs out, the run ends at its memory limit.

mod large;
mod pacing;
mod region;
mod small;

use std::alloc::{GlobalAlloc, Layout};
use std::cell::UnsafeCell;
use std::ptr;

use fuelbox_boundary::{Host, Limit};

use crate::imports::Imports;
use large::Large;
use pacing::Pacing;
use small::{CHUNK, Class, FreeLists, Starter};

/// Free memory in the snapshot, so that a small run never has to grow it.
const HEADROOM: usize = 1 << 20;

struct Heap {
    small: FreeLists,
    starter: Starter,
    large: Large,
    pacing: Pacing,
}

struct Allocator(UnsafeCell<Heap>);

// SAFETY: the guest has one thread.
unsafe impl Sync for Allocator {}

#[global_allocator]
static ALLOCATOR: Allocator = Allocator(UnsafeCell::new(Heap {
    small: FreeLists::new(),
    starter: Starter::EMPTY,
    large: Large::new(),
    pacing: Pacing::new(),
}));

#[inline(always)]
fn with_heap<R>(operation: impl FnOnce(&mut Heap) -> R) -> R {
    // SAFETY: there is one thread, and no operation on the heap allocates, so this is the only reference.
    operation(unsafe { &mut *ALLOCATOR.0.get() })
}

// SAFETY: a layout always picks the same one of the two allocators, and each hands out disjoint, aligned blocks.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_heap(|heap| match Class::of(layout) {
            Some(class) => heap.small.pop(class).unwrap_or_else(|| heap.refill(class)),
            None => heap.allocate_large(layout),
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives up a block that was allocated with this layout.
        with_heap(|heap| unsafe {
            match Class::of(layout) {
                Some(class) => heap.small.push(class, block),
                None => heap.large.free(block, layout),
            }
        });
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block, and for the new size with the old alignment.
        unsafe {
            let resized = Layout::from_size_align_unchecked(size, layout.align());
            match (Class::of(layout), Class::of(resized)) {
                (None, None) => with_heap(|heap| heap.insist(|large| large.resize(block, layout, size))),
                (old, new) if old == new => block,
                _ => {
                    let moved = self.alloc(resized);
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                    self.dealloc(block, layout);
                    moved
                }
            }
        }
    }
}

impl Heap {
    #[cold]
    #[inline(never)]
    fn refill(&mut self, class: Class) -> *mut u8 {
        if let Some(block) = self.starter.take(class) {
            return block;
        }
        let chunk = self.allocate_large(CHUNK);
        // SAFETY: the chunk is new and has the layout that `carve` asks for.
        unsafe { self.small.carve(class, chunk) }
    }

    #[inline(never)]
    fn allocate_large(&mut self, layout: Layout) -> *mut u8 {
        self.insist(|large| large.allocate(layout))
    }

    /// Makes an allocation succeed, if need be with what the free lists can spare, or ends the run.
    fn insist(&mut self, attempt: impl Fn(&mut Large) -> *mut u8) -> *mut u8 {
        let mut block = attempt(&mut self.large);
        if block.is_null() {
            self.release_empty_chunks();
            self.large.trim();
            block = attempt(&mut self.large);
            if block.is_null() {
                Imports.exceed(Limit::Memory);
            }
        }
        if self.pacing.is_due(self.large.taken()) {
            fuelbox_interpreter::request_collection();
        }
        block
    }

    /// Returns the bytes that are left in the free lists.
    fn release_empty_chunks(&mut self) -> usize {
        // SAFETY: every chunk was allocated by `refill`, and an empty one is no longer referred to.
        self.small.release_empty_chunks(|chunk| unsafe { self.large.free(chunk, CHUNK) })
    }
}

/// Tells the heap of the memory limit, so that cycles are collected before it is reached.
pub fn set_limit(bytes: u64) {
    with_heap(|heap| heap.pacing.set_limit(usize::try_from(bytes).unwrap_or(usize::MAX), heap.large.taken()));
}

/// Paces the next cycle collection by what survived the last.
pub fn collected() {
    with_heap(|heap| {
        let spare = heap.release_empty_chunks();
        heap.pacing.restart(heap.large.taken(), spare);
    });
}

pub fn prepare_snapshot() {
    collected();
    with_heap(|heap| {
        // The blocks that are free by now are strewn over the snapshot, where using one would dirty a whole page.
        heap.small = FreeLists::new();
        // SAFETY: the allocation is new, and nothing else refers to it.
        heap.starter = unsafe { Starter::new(heap.allocate_large(Starter::LAYOUT)) };
        heap.large.trim();
    });
    make_addressable(end() + HEADROOM);
    region::GROWS_IN_STEPS.store(true, std::sync::atomic::Ordering::Relaxed);
}

/// The address above everything that is allocated.
pub fn end() -> usize {
    with_heap(|heap| heap.large.end())
}

/// Grows memory to reach `end`, or ends the run.
pub fn make_addressable(end: usize) {
    if !region::grow_to(end) {
        Imports.exceed(Limit::Memory);
    }
}
