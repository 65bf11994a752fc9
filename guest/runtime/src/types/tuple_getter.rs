//! The descriptor for a field of a named tuple. It lives here so that the VM can see through it.

use crate::prelude::*;

#[derive(Trace)]
pub(crate) struct TupleGetter {
    pub index: i64,
    doc: Slot,
}

payload!(TupleGetter, TUPLE_GETTER);

pub static TUPLE_GETTER: ClassDef =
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
