//! `float`.

use crate::prelude::*;

/// A `float` that has no unboxed form, or any instance of a subclass.
#[derive(Trace)]
pub struct Float(pub f64);

payload!(Float, FLOAT, Float);

pub static FLOAT: ClassDef = ClassDef::new::<Float>("float").subclassable();
