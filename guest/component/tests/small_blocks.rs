//! The allocator's small blocks, natively: the rest of the component builds only for WebAssembly.

#[path = "../src/heap/small.rs"]
mod small;

use std::alloc::{self, Layout};
use std::iter;

use small::{CHUNK, Class, FreeLists, Starter};

fn class(size: usize) -> Class {
    Class::of(Layout::from_size_align(size, 8).unwrap()).unwrap()
}

fn with_memory(layout: Layout, test: impl FnOnce(*mut u8)) {
    // SAFETY: the layout is not empty, and is the same for both calls.
    unsafe {
        let memory = alloc::alloc(layout);
        assert!(!memory.is_null());
        test(memory);
        alloc::dealloc(memory, layout);
    }
}

#[test]
fn starter_blocks_lie_side_by_side_and_clear_of_the_headers() {
    for stride in 0..64 {
        with_memory(Starter::LAYOUT, |memory| {
            // SAFETY: the memory is new, and outlives the starter.
            let mut starter = unsafe { Starter::new(memory) };
            let (mut end, mut used) = (0, 0);
            for size in (0..).map(|index| 8 + index * stride % 64 * 8) {
                let Some(block) = starter.take(class(size)) else { break };
                let start = block.addr() - memory.addr();
                assert!(start >= end && start % 4096 >= 8 && start % 4096 + size <= 4096, "{size} bytes at {start}");
                (end, used) = (start + size, used + size);
            }
            assert!(end <= Starter::LAYOUT.size() && used > Starter::LAYOUT.size() * 3 / 4, "{used} bytes up to {end}");
        });
    }
    let mut empty = Starter::EMPTY;
    assert_eq!(empty.take(class(8)), None);
}

/// Seven of the largest blocks are all that a chunk of their own holds, but here an eighth block is alive beside them.
#[test]
fn a_starter_chunk_is_never_released() {
    with_memory(Starter::LAYOUT, |memory| {
        // SAFETY: the memory is new, and outlives the starter.
        let (mut starter, mut lists) = (unsafe { Starter::new(memory) }, FreeLists::new());
        starter.take(class(8)).unwrap();
        for _ in 0..7 {
            // SAFETY: the block is unused, and of this class.
            unsafe { lists.push(class(512), starter.take(class(512)).unwrap()) };
        }
        assert_eq!(lists.release_empty_chunks(|_| panic!("released")), 7 * 512);
        assert_eq!(iter::from_fn(|| lists.pop(class(512))).count(), 7);
    });
}

#[test]
fn a_chunk_is_released_with_its_last_block() {
    with_memory(CHUNK, |chunk| {
        let (mut lists, mut released) = (FreeLists::new(), Vec::new());
        // SAFETY: the chunk is new.
        let first = unsafe { lists.carve(class(512), chunk) };
        assert_eq!(lists.release_empty_chunks(|chunk| released.push(chunk)), 6 * 512);
        // SAFETY: the block is unused, and of this class.
        unsafe { lists.push(class(512), first) };
        assert_eq!(lists.release_empty_chunks(|chunk| released.push(chunk)), 0);
        assert_eq!((released, lists.pop(class(512))), (vec![chunk], None));
    });
}
