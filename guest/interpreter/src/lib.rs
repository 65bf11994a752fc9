//! Runs expressions and programs: the runtime with its library.

#![forbid(unsafe_code)]

mod code;
mod completion;
mod ending;
mod expression;
mod program;
mod rows;
mod scope;
mod startup;
mod tools;
mod values;

pub use expression::evaluate;
pub use fuelbox_runtime::heap::collector::request_collection;
pub use program::run;
pub use rows::{evaluate_rows, prepare_rows};
pub use startup::{initialise, start};
