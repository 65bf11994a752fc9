//! The limits that the guest applies itself. The host enforces the rest, and memory too.

use std::cell::Cell;

use crate::host::{Limit, host};
use crate::{Global, PyResult, Raised, error};

/// How deep Rust code may nest, whatever the recursion limit. It fires before the native stack runs out,
/// since the size of native frames differs by platform.
const NATIVE_DEPTH: u32 = 10_000;
/// Below this depth the stack need not be looked at.
const SURELY_SHALLOW: u32 = 16;
/// The part of the guest's 4 MiB stack that nesting may use. The compiler may need the rest.
const STACK_BYTES: usize = if cfg!(target_family = "wasm") { 3 << 20 } else { 900 << 20 };

pub(crate) struct Limits {
    pub memory: Cell<u64>,
    pub nesting: Cell<u32>,
    pub recursion: Cell<u32>,
    /// How many more Python frames fit under `recursion`.
    pub frames_left: Cell<i32>,
    native_depth: Cell<u32>,
    stack_floor: Cell<usize>,
}

pub(crate) static LIMITS: Global<Limits> = Global::new(Limits {
    memory: Cell::new(256 << 20),
    nesting: Cell::new(200),
    recursion: Cell::new(1000),
    frames_left: Cell::new(1000),
    native_depth: Cell::new(0),
    stack_floor: Cell::new(0),
});

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

/// Call at the start of a run, near the base of the stack.
pub fn apply(limits: &crate::host::Limits) {
    LIMITS.memory.set(limits.memory);
    LIMITS.nesting.set(limits.nesting);
    LIMITS.stack_floor.set(stack_position().saturating_sub(STACK_BYTES));
    set_recursion_limit(limits.recursion);
}

pub fn recursion_limit() -> u32 {
    LIMITS.recursion.get()
}

/// How many Python frames are running.
pub fn recursion_depth() -> u32 {
    (i64::from(recursion_limit()) - i64::from(LIMITS.frames_left.get())) as u32
}

pub fn set_recursion_limit(limit: u32) {
    let limit = limit.min(i32::MAX as u32);
    LIMITS.frames_left.set(limit as i32 - recursion_depth() as i32);
    LIMITS.recursion.set(limit);
}

/// Ends the run with the memory limit.
#[cold]
pub fn exceed_memory() -> ! {
    host().exceed(Limit::Memory)
}

/// Ends the run unless `count` items of `size` bytes could fit in memory, and otherwise returns `count`.
/// Call it before any allocation or long computation whose size the program chooses.
#[inline]
pub fn check_size(count: u64, size: u64) -> usize {
    if count.saturating_mul(size) > LIMITS.memory.get().min(i32::MAX as u64) {
        exceed_memory();
    }
    count as usize
}

/// Counts one level of recursion in Rust for as long as it lives.
pub struct Nested(());

/// Call wherever Rust code recurses on a program's data. `doing` ends the message, as in `" in comparison"`.
#[inline]
pub fn nest(doing: &'static str) -> PyResult<Nested> {
    let depth = LIMITS.native_depth.get();
    if depth >= SURELY_SHALLOW {
        check_depth(doing)?;
    }
    LIMITS.native_depth.set(depth + 1);
    Ok(Nested(()))
}

/// Lets `work` nest as if nothing were beneath it. Like the compiler, it must be no deeper than the source is.
pub(crate) fn unguarded<T>(work: impl FnOnce() -> T) -> T {
    let (depth, floor) = (LIMITS.native_depth.take(), LIMITS.stack_floor.take());
    let result = work();
    LIMITS.native_depth.set(depth);
    LIMITS.stack_floor.set(floor);
    result
}

#[inline(never)]
fn check_depth(doing: &str) -> PyResult<()> {
    if LIMITS.native_depth.get() >= NATIVE_DEPTH || stack_position() < LIMITS.stack_floor.get() {
        return Err(too_deep(doing));
    }
    Ok(())
}

#[cold]
#[inline(never)]
pub(crate) fn too_deep(doing: &str) -> Raised {
    error!(RecursionError, "maximum recursion depth exceeded{doing}")
}

impl Drop for Nested {
    #[inline]
    fn drop(&mut self) {
        LIMITS.native_depth.set(LIMITS.native_depth.get() - 1);
    }
}
