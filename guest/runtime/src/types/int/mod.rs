//! `int` and `bool`.

use crate::prelude::*;

/// An `int` too large to be unboxed, or any instance of a subclass.
#[derive(Trace)]
pub struct BigInt(pub IBig);

payload!(BigInt, INT, BigInt);

pub static INT: ClassDef = ClassDef::new::<BigInt>("int").subclassable();

pub static BOOL: ClassDef = ClassDef::new::<BigInt>("bool").base(&INT);
