//! `dict`.

mod table;

pub use table::Dict;

use crate::prelude::*;

payload!(Dict, DICT, Dict);

pub static DICT: ClassDef = ClassDef::new::<Dict>("dict").subclassable().generic();
