//! One module for each subcommand, or pair of them.

pub mod call;
pub mod code;
mod interrupt;
pub mod repl;
