//! `list[int]` and its kind.

use crate::prelude::*;

#[derive(Trace)]
pub struct GenericAlias {
    pub origin: Value,
    pub arguments: Ref<Tuple>,
}

payload!(GenericAlias, GENERIC_ALIAS);

pub static GENERIC_ALIAS: ClassDef = ClassDef::new::<GenericAlias>("types.GenericAlias").subclassable();

impl GenericAlias {
    pub fn new(origin: Value, key: &Value) -> Ref<Self> {
        let arguments = key.exact::<Tuple>().cloned().unwrap_or_else(|| Tuple::new([key.clone()]));
        Ref::new(Self { origin, arguments })
    }
}

#[natives("type")]
impl GenericMethods {
    fn __class_getitem__(class: Value, key: &Value) -> Ref<GenericAlias> {
        GenericAlias::new(class, key)
    }
}
