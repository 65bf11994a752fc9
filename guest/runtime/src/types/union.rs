//! `int | str`.

use crate::prelude::*;

#[derive(Trace)]
pub struct Union {
    pub members: Ref<Tuple>,
}

payload!(Union, UNION);

pub static UNION: ClassDef = ClassDef::new::<Union>("types.UnionType");

// `type` has these too.
#[natives("type")]
impl UnionOperators {}
