//! Large blocks, and the chunks that small ones are carved from.

use std::alloc::Layout;

use dlmalloc::Dlmalloc;

use super::region::Region;

/// From this size on, a block at the end of the heap grows where it is.
const GROW_IN_PLACE: usize = 256 << 10;

/// The most free memory that `dlmalloc` keeps at the end of the heap.
const UNTRIMMED: usize = (2 << 20) + (128 << 10);

pub struct Large {
    blocks: Dlmalloc<Region>,
    taken: usize,
}

impl Large {
    pub const fn new() -> Self {
        Self { blocks: Dlmalloc::new_with_allocator(Region::new()), taken: 0 }
    }

    /// The bytes in allocated blocks.
    pub fn taken(&self) -> usize {
        self.taken
    }

    pub fn end(&self) -> usize {
        self.blocks.allocator().end()
    }

    /// Null if there is no room.
    pub fn allocate(&mut self, layout: Layout) -> *mut u8 {
        // SAFETY: the size and alignment are those of a valid layout.
        let block = unsafe { self.blocks.malloc(layout.size(), layout.align()) };
        if !block.is_null() {
            self.taken += layout.size();
        }
        block
    }

    /// # Safety
    /// `block` must have been allocated here with this layout, and be unused.
    #[inline(never)]
    pub unsafe fn free(&mut self, block: *mut u8, layout: Layout) {
        self.taken -= layout.size();
        // SAFETY: as the caller promises.
        unsafe { self.blocks.free(block, layout.size(), layout.align()) };
    }

    /// Null if there is no room, and the block is then unchanged.
    ///
    /// # Safety
    /// `block` must have been allocated here with this layout.
    pub unsafe fn resize(&mut self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let old_size = layout.size();
        if old_size >= GROW_IN_PLACE && size > old_size && self.end() - (block.addr() + old_size) <= UNTRIMMED {
            self.reserve(size - old_size);
        }
        // SAFETY: as the caller promises.
        let resized = unsafe { self.blocks.realloc(block, old_size, layout.align(), size) };
        if !resized.is_null() {
            self.taken = self.taken - old_size + size;
        }
        resized
    }

    /// Leaves `size` bytes free, usually at the end of the heap. `dlmalloc` extends a block into free memory but
    /// never asks for more to that end, and moving a large block needs room for both copies.
    fn reserve(&mut self, size: usize) {
        self.blocks.allocator_mut().may_shrink = false;
        // SAFETY: the block is freed as it was allocated, without being used.
        unsafe {
            let block = self.blocks.malloc(size, 1);
            if !block.is_null() {
                self.blocks.free(block, size, 1);
            }
        }
        self.blocks.allocator_mut().may_shrink = true;
    }

    /// Lowers the end of the heap as far as it will go.
    pub fn trim(&mut self) {
        // SAFETY: only free memory is given back.
        unsafe { self.blocks.trim(0) };
    }
}
