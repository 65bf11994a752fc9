use std::cell::UnsafeCell;

use super::{Trace, Tracer, Value};

/// A field that holds a value and can be assigned. `None` by default.
#[derive(Default)]
pub struct Slot(UnsafeCell<Value>);

impl Slot {
    pub const fn new(value: Value) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> Value {
        // SAFETY: no reference to the contents outlives a method, and cloning cannot reach the slot.
        unsafe { (*self.0.get()).clone() }
    }

    /// The value, unless it is `None`.
    #[inline]
    pub fn non_none(&self) -> Option<Value> {
        Some(self.get()).filter(|value| !value.is_none())
    }

    #[inline(always)]
    pub fn replace(&self, value: Value) -> Value {
        // SAFETY: as in `get`.
        unsafe { self.0.get().replace(value) }
    }

    #[inline(always)]
    pub fn set(&self, value: Value) {
        drop(self.replace(value));
    }

    /// Leaves `None`.
    #[inline]
    pub fn take(&self) -> Value {
        self.replace(Value::NONE)
    }
}

impl Trace for Slot {
    const HOLDS_VALUES: bool = true;

    fn trace(&self, tracer: &mut Tracer<'_>) {
        tracer.visit(&self.get());
    }

    fn break_cycles(&self) {
        self.set(Value::NONE);
    }

    fn unlink(&mut self) {
        self.break_cycles();
    }
}
