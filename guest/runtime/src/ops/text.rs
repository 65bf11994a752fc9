//! `repr`, `str` and `format`.

use std::cell::RefCell;

use fuelbox_text::codecs::find_surrogate;
use fuelbox_text::methods::repr::{escape_non_ascii, push_numeric_escape};

use crate::prelude::*;

impl Str {
    /// Whether it holds a lone surrogate, and so has no UTF-8 form.
    pub fn has_surrogate(&self) -> bool {
        !self.is_ascii() && find_surrogate(self).is_some()
    }
}

impl Value {
    /// Python's `repr(self)`.
    pub fn repr(&self) -> PyResult<Ref<Str>> {
        if let Some(number) = self.as_small_int() {
            return Ok(Str::new(itoa::Buffer::new().format(number)));
        }
        let _nested = limits::nest(" while getting the repr of an object")?;
        self.text_from(name!("__repr__"))
    }

    /// Python's `str(self)`.
    #[inline]
    pub fn to_str(&self) -> PyResult<Ref<Str>> {
        match self.exact::<Str>() {
            Some(text) => Ok(text.clone()),
            None if !self.is_object() => self.repr(),
            None => self.text_from(name!("__str__")),
        }
    }

    fn text_from(&self, method: Name) -> PyResult<Ref<Str>> {
        let result = self.call_special(method, &[])?.unwrap_or_default();
        let text = result.downcast::<Str>().cloned();
        text.ok_or_else(|| error!(TypeError, "{method} returned non-string (type {})", result.type_name()))
    }

    /// Python's `ascii(self)`.
    pub fn ascii(&self) -> PyResult<Ref<Str>> {
        let repr = self.repr()?;
        Ok(if repr.is_ascii() { repr } else { Str::from_string(escape_non_ascii(&repr)) })
    }

    /// Python's `format(self, spec)`.
    pub fn format(&self, spec: &Ref<Str>) -> PyResult<Ref<Str>> {
        if spec.is_empty() && (!self.is_object() || self.exact::<Str>().is_some()) {
            return self.to_str();
        } else if crate::formatting::is_plain(self) {
            return crate::types::str::build(|out| crate::formatting::push_formatted(out, self, spec));
        }
        let result = self.call_special(name!("__format__"), std::slice::from_ref(spec.as_value()))?.unwrap_or_default();
        let text = result.downcast::<Str>().cloned();
        text.ok_or_else(|| error!(TypeError, "__format__ must return a str, not {}", result.type_name()))
    }
}

/// A character as a backslash escape.
pub fn escape(character: char) -> String {
    let mut escaped = String::new();
    push_numeric_escape(&mut escaped, character);
    escaped
}

/// The reprs of the items, between commas, between `open` and `close`.
pub fn repr_items(open: &str, items: impl Iterator<Item = Value>, close: &str) -> PyResult<String> {
    let mut text = String::from(open);
    for (index, item) in items.enumerate() {
        if index > 0 {
            text.push_str(", ");
        }
        text.push_str(&item.repr()?);
    }
    Ok(text + close)
}

/// Marks a container as being printed, so that one which holds itself shows as `[...]`.
pub struct ReprGuard(());

static BEING_PRINTED: Global<RefCell<Vec<u64>>> = Global::new(RefCell::new(Vec::new()));

impl ReprGuard {
    /// `None` if the container is being printed already.
    pub fn enter(container: &Value) -> Option<Self> {
        let mut active = BEING_PRINTED.borrow_mut();
        if container.reference_count() > 1 && active.contains(&container.bits()) {
            return None;
        }
        active.push(container.bits());
        Some(Self(()))
    }
}

impl Drop for ReprGuard {
    fn drop(&mut self) {
        BEING_PRINTED.borrow_mut().pop();
    }
}
