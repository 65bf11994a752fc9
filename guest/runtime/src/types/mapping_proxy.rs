//! A read-only view of a mapping.

use crate::prelude::*;

#[derive(Trace)]
pub struct MappingProxy(Value);

payload!(MappingProxy, MAPPING_PROXY);

pub static MAPPING_PROXY: ClassDef = ClassDef::new::<MappingProxy>("mappingproxy").generic();

impl MappingProxy {
    /// Caches rely on a class's dict changing only through the class, so a proxy never hands out an exact `dict`
    /// that it wraps, not even as the operand of a reflected operator: it passes a copy.
    pub(crate) fn of_class_dict(dict: Ref<Dict>) -> Ref<Self> {
        Ref::new(Self(dict.into()))
    }
}
