//! One module for each subcommand, or pair of them.

pub mod call;
pub mod changes;
pub mod code;
pub mod cost;
pub mod doctor;
pub mod exec;
pub mod mcp;
pub mod policy;
pub mod repl;
pub mod resume;
pub mod runtime;
pub mod worker;
