//! One module for each subcommand, or pair of them.

pub mod call;
pub mod changes;
pub mod code;
pub mod cost;
mod interrupt;
pub mod policy;
pub mod repl;
