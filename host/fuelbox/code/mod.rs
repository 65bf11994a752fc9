//! Work for the guest: an expression, an expression over rows, or a program.

mod completion;
mod execution;
mod job;
mod rows;

pub(crate) use execution::{Kind, execute, resume, take_options};
pub(crate) use rows::evaluate_rows;
