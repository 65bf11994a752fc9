//! The C interface. `include/fuelbox.h` is generated from these files, and their doc comments are its comments.
//!
//! Every `unsafe` block rests on the same promise, which the header asks of the caller: a pointer is null, or is
//! valid for the call.

mod boundary;
mod callbacks;
mod cancellation;
mod changes;
mod command;
mod config;
mod error;
mod exec;
mod limits;
mod outcome;
mod ownership;
mod pausing;
mod request;
mod runtime;
mod sandbox;
mod saved;
mod session;
mod shown;
#[cfg(unix)]
mod signals;
mod text;
mod tool;
mod work;
