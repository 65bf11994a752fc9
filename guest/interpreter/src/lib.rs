//! Runs expressions and programs: the runtime with its library.

#![forbid(unsafe_code)]

mod completion;
mod expression;
mod program;
mod startup;
mod values;

pub use expression::evaluate;
pub use fuelbox_runtime::heap::collector::request_collection;
pub use program::run;
pub use startup::{initialise, start};
