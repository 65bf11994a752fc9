//! `str`.

use crate::prelude::*;

payload!(Str, STR, Str);

pub static STR: ClassDef = ClassDef::new::<Str>("str").subclassable();
