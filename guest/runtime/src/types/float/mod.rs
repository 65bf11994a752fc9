//! `float`.

mod arithmetic;
mod digits;
pub mod elementary;
mod exact;
mod methods;

pub use arithmetic::{binary, div_mod, power};
pub use digits::parse;
pub use exact::{compose, decompose, hash, round};
pub use methods::convert;

use crate::prelude::*;

/// A `float` that has no unboxed form, or any instance of a subclass.
#[derive(Trace)]
pub struct Float(pub f64);

payload!(Float, FLOAT, Float);

pub static FLOAT: ClassDef = ClassDef::new::<Float>("float").subclassable().methods(&[
    methods::FloatMethods::TABLE,
    methods::FloatOperators::TABLE,
    methods::FloatComparisons::TABLE,
    crate::formatting::FormatMethods::TABLE,
]);
