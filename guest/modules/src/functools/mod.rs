//! `_functools`: the parts of `functools` that must be quick.

mod cache;
mod partial;

use fuelbox_runtime::comparisons;
use fuelbox_runtime::prelude::*;

pub static MODULE: ModuleDef =
    ModuleDef::new("_functools").functions(&[Functions::TABLE]).classes(&[&partial::PARTIAL, &cache::CACHED_FUNCTION]);

#[natives]
impl Functions {
    fn reduce(function: &Value, iterable: &Value, initial: Maybe<Value>) -> PyResult {
        if !iterable.is_iterable() {
            bail!(TypeError, "reduce() arg 2 must support iteration");
        }
        let mut items = iterable.iterate()?;
        let Some(first) = initial.0.map(Ok).or_else(|| items.next()) else {
            bail!(TypeError, "reduce() of empty iterable with no initial value");
        };
        items.try_fold(first?, |total, item| function.call(&[total, item?]))
    }

    fn cmp_to_key(#[named] mycmp: Value) -> Ref<SortKey> {
        Ref::new(SortKey { comparer: mycmp, object: None })
    }
}

/// Without an object it is the key function, and with one it is a key.
#[derive(Trace)]
struct SortKey {
    comparer: Value,
    object: Option<Value>,
}

payload!(SortKey, SORT_KEY);

static SORT_KEY: ClassDef =
    ClassDef::new::<SortKey>("functools.KeyWrapper").methods(&[SortKeyMethods::TABLE, SortKeyComparisons::TABLE]);

fn compare(comparison: Comparison, this: &Ref<SortKey>, other: &Value) -> PyResult {
    let Some(other) = other.downcast::<SortKey>() else { bail!(TypeError, "other argument must be K instance") };
    let (Some(left), Some(right)) = (&this.object, &other.object) else { bail!(AttributeError, "object") };
    ops::compare(comparison, &this.comparer.call2(left, right)?, &Value::int(0))
}

comparisons!(SortKeyComparisons, "KeyWrapper", &Ref<SortKey>, compare);

#[natives("KeyWrapper")]
impl SortKeyMethods {
    fn __call__(this: &Ref<SortKey>, #[named] obj: Value) -> Ref<SortKey> {
        Ref::new(SortKey { comparer: this.comparer.clone(), object: Some(obj) })
    }

    #[getter]
    fn obj(this: &Ref<SortKey>) -> Option<Value> {
        this.object.clone()
    }
}
