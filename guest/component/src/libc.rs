//! Stand-ins for what Rust's standard library uses of the C library, for panic messages and backtraces.
//!
//! The build script has the linker prefer them. That leaves out the real ones, and with them every WASI import
//! and a second allocator, which would grow memory behind the back of ours.

use std::ffi::{c_char, c_int, c_void};
use std::ptr;

#[unsafe(no_mangle)]
extern "C" fn __wrap_getenv(_name: *const c_char) -> *mut c_char {
    ptr::null_mut()
}

#[unsafe(no_mangle)]
extern "C" fn __wrap_getcwd(_buffer: *mut c_char, _size: usize) -> *mut c_char {
    ptr::null_mut()
}

#[unsafe(no_mangle)]
extern "C" fn __wrap_write(_descriptor: c_int, _bytes: *const c_void, _length: usize) -> isize {
    -1
}

#[unsafe(no_mangle)]
extern "C" fn __wrap_writev(_descriptor: c_int, _slices: *const c_void, _count: c_int) -> isize {
    -1
}
