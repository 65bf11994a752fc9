//! What `keys()`, `values()` and `items()` return.

use super::iterator::{DictIterator, Part};
use crate::prelude::*;
use crate::types::mapping_proxy::MappingProxy;
use crate::types::set::{SET, Set};

#[derive(Trace)]
pub(super) struct View {
    dict: Ref<Dict>,
    #[untraced]
    part: Part,
}

payload!(View, KEYS);

const SET_LIKE: &[&[crate::Native]] = &[ViewMethods::TABLE, SetLikeMethods::TABLE, ViewComparisons::TABLE];

static KEYS: ClassDef = ClassDef::new::<View>("dict_keys").methods(SET_LIKE);
static VALUES: ClassDef = ClassDef::new::<View>("dict_values").methods(&[ViewMethods::TABLE]);
static ITEMS: ClassDef = ClassDef::new::<View>("dict_items").methods(SET_LIKE);

impl View {
    pub fn of(dict: &Ref<Dict>, part: Part) -> Value {
        Ref::with_class([&KEYS, &VALUES, &ITEMS][part as usize].get(), Self { dict: dict.clone(), part }).into()
    }

    fn contains(&self, item: &Value) -> PyResult<bool> {
        match item.downcast::<Tuple>().map(|pair| &pair[..]) {
            _ if self.part == Part::Keys => self.dict.contains(item),
            Some([key, value]) => self.dict.get(key)?.map_or(Ok(false), |found| ops::same_or_equal(&found, value)),
            _ => Ok(false),
        }
    }
}

fn as_set_like(value: &Value) -> Option<&Ref<View>> {
    value.downcast::<View>().filter(|view| view.part != Part::Values)
}

/// The length of a set, or of a view that acts as one.
fn set_len(value: &Value) -> Option<usize> {
    as_set_like(value).map(|view| view.dict.len()).or_else(|| value.downcast::<Set>().map(|set| set.len()))
}

/// Whether `container` has all of the items, or else none of them.
fn has_each(container: &Value, items: &Value, wanted: bool) -> PyResult<bool> {
    for item in items.iterate()? {
        if container.contains(&item?)? != wanted {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Makes a set of the left operand, and changes it by the right.
fn combine(left: &Value, right: &Value, change: fn(&Set, &Value) -> PyResult<()>) -> PyResult<Ref<Set>> {
    let keys = left.downcast::<View>().filter(|view| view.part == Part::Keys);
    let result = Set::of(keys.and_then(|view| view.dict.as_value().exact::<Dict>()).map_or(left, Ref::as_value))?;
    change(&result, right)?;
    Ok(result)
}

/// Items that both sides have are never hashed, so their values may be lists.
fn differing_items(left: &Dict, right: &Ref<Dict>) -> PyResult<Ref<Set>> {
    let (unmatched, result) = (View { dict: left.copy(), part: Part::Items }, Set::new());
    for (key, value) in right.items() {
        let item = tuple![&key, value];
        if unmatched.contains(&item)? {
            unmatched.dict.remove(&key)?;
        } else {
            result.add(item)?;
        }
    }
    unmatched.dict.items().try_for_each(|(key, value)| result.add(tuple![key, value]))?;
    Ok(result)
}

fn compare(comparison: Comparison, this: &Ref<View>, other: &Value) -> PyResult {
    let Some(other_len) = set_len(other) else { return Ok(Value::NOT_IMPLEMENTED) };
    let (this, len) = (this.as_value(), this.dict.len());
    let lengths_allow = ops::satisfies(comparison, Some(len.cmp(&other_len)));
    Ok(Value::bool(match comparison {
        Comparison::Ne => lengths_allow || !has_each(other, this, true)?,
        Comparison::Eq | Comparison::Lt | Comparison::Le => lengths_allow && has_each(other, this, true)?,
        Comparison::Gt | Comparison::Ge => lengths_allow && has_each(this, other, true)?,
    }))
}

crate::comparisons!(ViewComparisons, "dict_keys", &Ref<View>, compare);

#[natives("dict_keys")]
impl ViewMethods {
    fn __len__(this: &Ref<View>) -> usize {
        this.dict.len()
    }

    fn __iter__(this: &Ref<View>) -> Value {
        DictIterator::forwards(&this.dict, this.part)
    }

    fn __reversed__(this: &Ref<View>) -> Value {
        DictIterator::backwards(&this.dict, this.part)
    }

    fn __repr__(this: &Ref<View>) -> PyResult<String> {
        let this = this.as_value();
        let Some(_guard) = ops::ReprGuard::enter(this) else { return Ok("...".into()) };
        ops::repr_items(&format!("{}([", this.type_name()), this.to_vec()?.into_iter(), "])")
    }

    #[getter]
    fn mapping(this: &Ref<View>) -> Ref<MappingProxy> {
        MappingProxy::of(this.dict.to_value())
    }
}

#[natives("dict_keys")]
impl SetLikeMethods {
    fn __contains__(this: &Ref<View>, item: &Value) -> PyResult<bool> {
        this.contains(item)
    }

    fn isdisjoint(this: &Ref<View>, other: &Value) -> PyResult<bool> {
        if set_len(other).is_some_and(|len| len > this.dict.len()) {
            has_each(other, this.as_value(), false)
        } else {
            has_each(this.as_value(), other, false)
        }
    }

    fn __and__(this: &Ref<View>, other: &Value) -> PyResult<Ref<Set>> {
        let len = this.dict.len();
        if let Some(set) = other.exact::<Set>().filter(|set| other.class().is(&SET) && len <= set.len()) {
            return set.intersection(this.as_value());
        }
        let larger = as_set_like(other).filter(|view| view.dict.len() > len);
        let (searched, walked) = larger.map_or((this, other), |larger| (larger, this.as_value()));
        let result = Set::new();
        for item in walked.iterate()? {
            let item = item?;
            if searched.contains(&item)? {
                result.add(item)?;
            }
        }
        Ok(result)
    }

    fn __rand__(this: &Ref<View>, other: &Value) -> PyResult<Ref<Set>> {
        Self::__and__(this, other)
    }

    fn __or__(this: &Value, other: &Value) -> PyResult<Ref<Set>> {
        combine(this, other, Set::update)
    }

    fn __ror__(this: &Value, other: &Value) -> PyResult<Ref<Set>> {
        combine(other, this, Set::update)
    }

    fn __sub__(this: &Value, other: &Value) -> PyResult<Ref<Set>> {
        combine(this, other, Set::subtract)
    }

    fn __rsub__(this: &Value, other: &Value) -> PyResult<Ref<Set>> {
        combine(other, this, Set::subtract)
    }

    fn __xor__(this: &Value, other: &Value) -> PyResult<Ref<Set>> {
        match [this, other].map(|side| side.downcast::<View>().filter(|view| view.part == Part::Items)) {
            [Some(left), Some(right)] => differing_items(&left.dict, &right.dict),
            _ => combine(this, other, Set::toggle_all),
        }
    }

    fn __rxor__(this: &Value, other: &Value) -> PyResult<Ref<Set>> {
        Self::__xor__(other, this)
    }
}
