//! Work for the guest: an expression, an expression over rows, or a program.

mod compilation;
mod completion;
mod execution;
mod job;
mod rows;

pub(crate) use compilation::{Compilation, compile, compile_definitions};
pub(crate) use execution::{Kind, execute, resume, take_options};
pub(crate) use rows::evaluate_rows;
