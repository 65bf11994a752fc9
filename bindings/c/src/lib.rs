//! The C interface. `include/fuelbox.h` is generated from these files, and their doc comments are its comments.
//!
//! Every `unsafe` block rests on the same promise, which the header asks of the caller: a pointer is null, or is
//! valid for the call.

mod boundary;
mod callbacks;
mod cancellation;
mod config;
mod error;
mod outcome;
mod ownership;
mod request;
mod sandbox;
mod saved;
mod session;
#[cfg(unix)]
mod signals;
mod tool;
