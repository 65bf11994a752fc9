//! A read-only view of a mapping.

use crate::ops::BinaryOp;
use crate::prelude::*;

#[derive(Trace)]
pub struct MappingProxy(Value);

payload!(MappingProxy, MAPPING_PROXY);

pub static MAPPING_PROXY: ClassDef =
    ClassDef::new::<MappingProxy>("mappingproxy").methods(&[ProxyMethods::TABLE, ProxyComparisons::TABLE]).generic();

impl MappingProxy {
    pub fn of(mapping: Value) -> Ref<Self> {
        Ref::new(Self(mapping))
    }

    pub(crate) fn of_class_dict(dict: Ref<Dict>) -> Ref<Self> {
        Self::of(dict.into())
    }

    /// Caches rely on a class's dict changing only through the class, so a proxy never hands out an exact `dict`
    /// that it wraps, not even as the operand of a reflected operator: it passes a copy.
    fn operand(&self) -> Value {
        self.0.exact::<Dict>().map_or_else(|| self.0.clone(), |dict| dict.copy().into())
    }
}

fn unwrapped(value: &Value) -> Value {
    value.exact::<MappingProxy>().map_or_else(|| value.clone(), |proxy| proxy.operand())
}

fn compare(comparison: Comparison, this: &Ref<MappingProxy>, other: &Value) -> PyResult {
    ops::compare(comparison, &this.operand(), other)
}

crate::comparisons!(ProxyComparisons, "mappingproxy", &Ref<MappingProxy>, compare);

#[natives("mappingproxy")]
impl ProxyMethods {
    fn __new__(_class: &Value, #[named] mapping: Value) -> PyResult<Ref<MappingProxy>> {
        let is_sequence = mapping.downcast::<List>().is_some() || mapping.downcast::<Tuple>().is_some();
        if is_sequence || mapping.class().lookup(name!("__getitem__")).is_none() {
            bail!(TypeError, "mappingproxy() argument must be a mapping, not {}", mapping.type_name());
        }
        Ok(MappingProxy::of(mapping))
    }

    fn __len__(this: &Ref<MappingProxy>) -> PyResult<i64> {
        this.0.len()
    }

    fn __getitem__(this: &Ref<MappingProxy>, key: &Value) -> PyResult {
        this.0.get_item(key)
    }

    fn __contains__(this: &Ref<MappingProxy>, key: &Value) -> PyResult<bool> {
        this.0.contains(key)
    }

    fn __iter__(this: &Ref<MappingProxy>) -> PyResult {
        this.0.get_iter()
    }

    fn __reversed__(this: &Ref<MappingProxy>) -> PyResult {
        this.0.call_method(name!("__reversed__"), &[])
    }

    fn __hash__(this: &Ref<MappingProxy>) -> PyResult<i64> {
        this.0.hash()
    }

    fn __repr__(this: &Ref<MappingProxy>) -> PyResult<String> {
        Ok(format!("mappingproxy({})", this.0.repr()?))
    }

    fn __str__(this: &Ref<MappingProxy>) -> PyResult<Ref<Str>> {
        this.0.to_str()
    }

    fn __or__(this: &Value, other: &Value) -> PyResult {
        ops::binary(BinaryOp::Or, &unwrapped(this), &unwrapped(other))
    }

    fn __ror__(this: &Value, other: &Value) -> PyResult {
        Self::__or__(other, this)
    }

    fn __ior__(_this: &Value, _other: &Value) -> PyResult {
        bail!(TypeError, "'|=' is not supported by mappingproxy; use '|' instead")
    }

    fn get(this: &Ref<MappingProxy>, key: Value, #[default(Value::NONE)] default: Value) -> PyResult {
        this.0.call_method(name!("get"), &[key, default])
    }

    fn keys(this: &Ref<MappingProxy>) -> PyResult {
        this.0.call_method(name!("keys"), &[])
    }

    fn values(this: &Ref<MappingProxy>) -> PyResult {
        this.0.call_method(name!("values"), &[])
    }

    fn items(this: &Ref<MappingProxy>) -> PyResult {
        this.0.call_method(name!("items"), &[])
    }

    fn copy(this: &Ref<MappingProxy>) -> PyResult {
        this.0.call_method(name!("copy"), &[])
    }
}
