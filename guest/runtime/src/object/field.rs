//! Attributes as a formula reads them.

use std::cell::Cell;

use crate::prelude::*;

static IS_FORMULA: Global<Cell<bool>> = Global::new(Cell::new(false));

/// From now on `str.format` reads attributes as a formula does, since a template can be made at run time.
pub fn restrict_templates(is_formula: bool) {
    IS_FORMULA.set(is_formula);
}

pub(crate) fn template_attribute(object: &Value, name: Name) -> PyResult {
    if !IS_FORMULA.get() {
        return object.get_attr(name);
    } else if fuelbox_compile::is_hidden_attribute(&name) {
        bail!(PermissionError, "a formula cannot use private or frame attributes, such as '.{name}'");
    }
    read_field(object, name)
}

/// A dict's key counts as its field, so that JSON can be read like a record.
pub(crate) fn read_field(object: &Value, name: Name) -> PyResult {
    let value = match object.downcast::<Dict>() {
        Some(dict) => {
            dict.get(name.as_value())?.ok_or_else(|| error!(AttributeError, "the dict has no key '{name}'"))?
        }
        None => object.get_attr(name)?,
    };
    if value.is_callable() {
        bail!(TypeError, "'.{name}' is a method, which a formula can only call");
    }
    Ok(value)
}
