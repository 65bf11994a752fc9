//! `tuple`.

use crate::prelude::*;

payload!(Tuple, TUPLE, Tuple);

pub static TUPLE: ClassDef = ClassDef::new::<Tuple>("tuple").subclassable().generic();
