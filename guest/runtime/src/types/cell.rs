//! A variable that closures share.

use crate::prelude::*;

/// Holds an unbound value while empty.
#[derive(Trace)]
pub struct CellObject(pub(crate) Slot);

payload!(CellObject, CELL, Cell);

pub static CELL: ClassDef = ClassDef::new::<CellObject>("cell").methods(&[CellMethods::TABLE]);

impl CellObject {
    #[inline(always)]
    pub fn get(&self) -> Option<Value> {
        Some(self.0.get()).filter(Value::is_bound)
    }

    #[inline(always)]
    pub fn set(&self, value: Value) {
        self.0.set(value);
    }
}

#[natives("cell")]
impl CellMethods {
    fn __new__(_class: &Value, contents: Maybe<Value>) -> Ref<CellObject> {
        Ref::new(CellObject(Slot::new(contents.0.unwrap_or(Value::UNBOUND))))
    }

    #[getter]
    fn cell_contents(this: &Ref<CellObject>) -> PyResult {
        this.get().ok_or_else(|| error!(ValueError, "Cell is empty"))
    }

    #[setter]
    fn set_cell_contents(this: &Ref<CellObject>, contents: Value) {
        this.set(contents);
    }
}
