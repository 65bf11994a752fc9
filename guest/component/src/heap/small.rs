//! One free list for each size of small block. Blocks have no header, since Rust says their size on release.

use std::alloc::Layout;
use std::ptr;

const STEP: usize = 8;
const LARGEST: usize = 512;
const CHUNK_ALIGNMENT: usize = 4096;

/// What blocks are carved from. It stops short of the next chunk by the room that `dlmalloc` needs for a header.
pub const CHUNK: Layout = match Layout::from_size_align(CHUNK_ALIGNMENT - STEP, CHUNK_ALIGNMENT) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

/// A block size, in steps.
#[derive(Clone, Copy, PartialEq)]
pub struct Class(usize);

impl Class {
    #[inline(always)]
    pub fn of(layout: Layout) -> Option<Self> {
        (layout.size() <= LARGEST && layout.align() <= STEP).then(|| Self(layout.size().div_ceil(STEP)))
    }

    fn size(self) -> usize {
        self.0 * STEP
    }

    fn blocks_per_chunk(self) -> usize {
        (CHUNK.size() - STEP) / self.size()
    }
}

struct FreeBlock {
    next: *mut FreeBlock,
}

/// The first step of a chunk. The counts are zero except while free blocks are being counted.
struct ChunkHeader {
    free: u16,
    unlinked: u16,
    /// Whether it belongs to the [`Starter`], and so is never released.
    is_mixed: bool,
}

fn header_of(block: *mut FreeBlock) -> *mut ChunkHeader {
    block.map_addr(|address| address & !(CHUNK_ALIGNMENT - 1)).cast()
}

/// A few chunks that give a run its first blocks, of all sizes side by side. The host has to restore each page that a
/// run writes, and a chunk for each size would make that dozens.
pub struct Starter {
    next: *mut u8,
    end: usize,
}

impl Starter {
    pub const LAYOUT: Layout = match Layout::from_size_align(8 * CHUNK_ALIGNMENT - STEP, CHUNK_ALIGNMENT) {
        Ok(layout) => layout,
        Err(_) => unreachable!(),
    };

    pub const EMPTY: Self = Self { next: ptr::null_mut(), end: 0 };

    /// # Safety
    /// `chunks` must be an unused allocation with the layout [`Self::LAYOUT`], which is never freed.
    pub unsafe fn new(chunks: *mut u8) -> Self {
        for offset in (0..Self::LAYOUT.size()).step_by(CHUNK_ALIGNMENT) {
            // SAFETY: each header is aligned, and within the allocation.
            unsafe {
                chunks.add(offset).cast::<ChunkHeader>().write(ChunkHeader { free: 0, unlinked: 0, is_mixed: true })
            };
        }
        Self { next: chunks.wrapping_add(STEP), end: chunks.addr() + Self::LAYOUT.size() }
    }

    pub fn take(&mut self, class: Class) -> Option<*mut u8> {
        let room = self.next.addr().next_multiple_of(CHUNK_ALIGNMENT) - self.next.addr();
        let block = if class.size() <= room { self.next } else { self.next.wrapping_add(room + STEP) };
        (block.addr() + class.size() <= self.end).then(|| {
            self.next = block.wrapping_add(class.size());
            block
        })
    }
}

pub struct FreeLists([*mut FreeBlock; LARGEST / STEP + 1]);

impl FreeLists {
    pub const fn new() -> Self {
        Self([ptr::null_mut(); LARGEST / STEP + 1])
    }

    #[inline(always)]
    pub fn pop(&mut self, class: Class) -> Option<*mut u8> {
        let block = self.0[class.0];
        // SAFETY: a list holds only free blocks, each starting with a link.
        self.0[class.0] = unsafe { block.as_ref() }?.next;
        Some(block.cast())
    }

    /// # Safety
    /// `block` must be an unused block of this class.
    #[inline(always)]
    pub unsafe fn push(&mut self, class: Class, block: *mut u8) {
        let block = block.cast::<FreeBlock>();
        // SAFETY: every block has the room and alignment for a link.
        unsafe { block.write(FreeBlock { next: self.0[class.0] }) };
        self.0[class.0] = block;
    }

    /// Divides a chunk into blocks, returns the first and lists the rest.
    ///
    /// # Safety
    /// `chunk` must be an unused allocation with the layout [`CHUNK`].
    pub unsafe fn carve(&mut self, class: Class, chunk: *mut u8) -> *mut u8 {
        // SAFETY: the header and the blocks fit in the chunk.
        unsafe {
            chunk.cast::<ChunkHeader>().write(ChunkHeader { free: 0, unlinked: 0, is_mixed: false });
            let first = chunk.add(STEP);
            for index in (1..class.blocks_per_chunk()).rev() {
                self.push(class, first.add(index * class.size()));
            }
            first
        }
    }

    /// Gives up each chunk whose blocks are all free, so that other sizes can use the memory.
    /// Returns the bytes that are left in the lists.
    pub fn release_empty_chunks(&mut self, mut release: impl FnMut(*mut u8)) -> usize {
        let mut spare = 0;
        for class in (1..self.0.len()).map(Class) {
            let capacity = class.blocks_per_chunk();
            // SAFETY: each listed block lies in a live chunk, and a chunk is released only after its last block
            // has left the list.
            unsafe {
                let mut block = self.0[class.0];
                while !block.is_null() {
                    (*header_of(block)).free += 1;
                    block = (*block).next;
                }
                let mut link = &raw mut self.0[class.0];
                while !(*link).is_null() {
                    let block = *link;
                    let header = header_of(block);
                    if usize::from((*header).free) == capacity && !(*header).is_mixed {
                        *link = (*block).next;
                        (*header).unlinked += 1;
                        if usize::from((*header).unlinked) == capacity {
                            release(header.cast());
                        }
                    } else {
                        (*header).free = 0;
                        spare += class.size();
                        link = &raw mut (*block).next;
                    }
                }
            }
        }
        spare
    }
}
