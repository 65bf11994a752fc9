//! `complex`.

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Trace)]
pub struct Complex {
    pub re: f64,
    pub im: f64,
}

payload!(Complex, COMPLEX);

pub static COMPLEX: ClassDef = ClassDef::new::<Complex>("complex").subclassable();
