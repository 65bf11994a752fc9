//! Hands the guest's whole state to the host, and takes it back in a fresh instance.
//!
//! Memory is the stack, read-only data, statics and the heap, in that order. Between runs the stack is empty,
//! so the state is the one range from the statics to the end of the heap. Restoring it takes no copy of our own:
//! the host asks `cabi_realloc` where to put its list, and is told the start of that range.

use std::alloc::{self, Layout};
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::heap;

static STATE_START: AtomicUsize = AtomicUsize::new(0);

/// Cleared by the restored state itself, in which it was never set.
static RESTORING: AtomicBool = AtomicBool::new(false);

/// The address and length of a returned list, as the canonical ABI lays them out.
static RETURNED_LIST: [AtomicUsize; 2] = [AtomicUsize::new(0), AtomicUsize::new(0)];

pub fn set_state_start(address: usize) {
    STATE_START.store(address, Relaxed);
}

#[unsafe(export_name = "checkpoint")]
extern "C" fn checkpoint() -> *const AtomicUsize {
    let start = STATE_START.load(Relaxed);
    RETURNED_LIST[0].store(start, Relaxed);
    RETURNED_LIST[1].store(heap::end() - start, Relaxed);
    RETURNED_LIST.as_ptr()
}

#[unsafe(export_name = "prepare-restore")]
extern "C" fn prepare_restore() {
    RESTORING.store(true, Relaxed);
}

/// By the time this runs, passing the argument has done the work.
#[unsafe(export_name = "restore")]
extern "C" fn restore(_address: usize, _length: usize) {}

/// Allocates room for a list or string that the host is about to pass.
#[unsafe(no_mangle)]
unsafe extern "C" fn cabi_realloc(old: *mut u8, old_size: usize, align: usize, size: usize) -> *mut u8 {
    if RESTORING.load(Relaxed) {
        let start = STATE_START.load(Relaxed);
        heap::make_addressable(start + size);
        return ptr::with_exposed_provenance_mut(start);
    }
    // SAFETY: the canonical ABI passes a power of two as `align`, and as `old` only a block that it got here.
    unsafe {
        match (old_size, size) {
            (0, 0) => ptr::without_provenance_mut(align),
            (0, _) => alloc::alloc(Layout::from_size_align_unchecked(size, align)),
            _ => alloc::realloc(old, Layout::from_size_align_unchecked(old_size, align), size),
        }
    }
}
