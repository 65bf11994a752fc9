//! Stands in for the `stacker` crate, which the parser calls.
//!
//! On WebAssembly the real one cannot tell how much stack is left, and allocates a mebibyte for every parse.
//! The compiler bounds nesting before it parses, so the stack never has to grow.

/// Runs `callback` on the current stack.
#[inline(always)]
pub fn maybe_grow<R>(_red_zone: usize, _stack_size: usize, callback: impl FnOnce() -> R) -> R {
    callback()
}
