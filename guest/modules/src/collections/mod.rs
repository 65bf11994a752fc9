//! `_collections`: the parts of `collections` that must be quick.

mod default_dict;
mod deque;

use fuelbox_runtime::ops::BinaryOp;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::dict::DICT;

pub static MODULE: ModuleDef = ModuleDef::new("_collections").functions(&[Functions::TABLE]).classes(&[
    &deque::DEQUE,
    &default_dict::DEFAULT_DICT,
    &TUPLE_GETTER,
]);

fn plus_one(count: &Value) -> PyResult {
    match count.as_small_int() {
        Some(count) => Ok(Value::int(count + 1)),
        None => ops::binary(BinaryOp::Add, count, &Value::int(1)),
    }
}

fn inherits_from_dict(mapping: &Value, method: Name) -> bool {
    matches!((mapping.class().lookup(method), DICT.get().lookup(method)), (Some(own), Some(plain)) if own.is(&plain))
}

#[natives]
impl Functions {
    fn _count_elements(counts: &Value, elements: &Value) -> PyResult<()> {
        let is_plain = inherits_from_dict(counts, name!("get")) && inherits_from_dict(counts, name!("__setitem__"));
        let table = counts.downcast::<Dict>().filter(|_| is_plain);
        for element in elements.iterate()? {
            let element = element?;
            if let Some(table) = table {
                table.update(&element, |count| count.map_or_else(|| Ok(Value::int(1)), |count| plus_one(&count)))?;
            } else {
                let count = counts.call_method(name!("get"), &[element.clone(), Value::int(0)])?;
                counts.set_item(&element, plus_one(&count)?)?;
            }
        }
        Ok(())
    }
}

/// A field of a named tuple.
#[derive(Trace)]
struct TupleGetter {
    index: i64,
    doc: Slot,
}

payload!(TupleGetter, TUPLE_GETTER);

static TUPLE_GETTER: ClassDef =
    ClassDef::new::<TupleGetter>("collections._tuplegetter").methods(&[TupleGetterMethods::TABLE]);

#[natives("_tuplegetter")]
impl TupleGetterMethods {
    fn __new__(class: &Ref<Class>, index: i64, doc: Value) -> PyResult<Ref<TupleGetter>> {
        class.instantiate(TupleGetter { index, doc: Slot::new(doc) })
    }

    fn __get__(this: &Ref<TupleGetter>, instance: &Value, _owner: Option<&Value>) -> PyResult {
        let index = this.index;
        match instance.downcast::<Tuple>() {
            Some(tuple) => {
                let item = usize::try_from(index).ok().and_then(|index| tuple.get(index));
                item.cloned().ok_or_else(|| error!(IndexError, "tuple index out of range"))
            }
            None if instance.is_none() => Ok(this.to_value()),
            None => bail!(
                TypeError,
                "descriptor for index '{index}' for tuple subclasses doesn't apply to '{}' object",
                instance.type_name()
            ),
        }
    }

    fn __set__(_this: &Value, _instance: &Value, _value: &Value) -> PyResult {
        bail!(AttributeError, "can't set attribute")
    }

    fn __delete__(_this: &Value, _instance: &Value) -> PyResult {
        bail!(AttributeError, "can't delete attribute")
    }

    fn __repr__(this: &Ref<TupleGetter>) -> PyResult<String> {
        Ok(format!("_tuplegetter({}, {})", this.index, this.doc.get().repr()?))
    }

    #[getter]
    fn __doc__(this: &Ref<TupleGetter>) -> Value {
        this.doc.get()
    }

    #[setter]
    #[name("__doc__")]
    fn set_doc(this: &Ref<TupleGetter>, doc: Value) {
        this.doc.set(doc);
    }
}
