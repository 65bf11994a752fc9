//! `complex`.

mod arithmetic;
mod methods;
mod text;

pub use text::repr;

use crate::native::Place;
use crate::prelude::*;

/// As a parameter, it takes any number.
#[derive(Clone, Copy, PartialEq, Trace)]
pub struct Complex {
    pub re: f64,
    pub im: f64,
}

payload!(Complex, COMPLEX);

pub static COMPLEX: ClassDef = ClassDef::new::<Complex>("complex").subclassable().methods(&[
    methods::ComplexMethods::TABLE,
    methods::ComplexOperators::TABLE,
    methods::ComplexComparisons::TABLE,
    crate::formatting::FormatMethods::TABLE,
]);

impl Complex {
    pub const fn new(re: f64, im: f64) -> Self {
        Self { re, im }
    }

    /// Through `__complex__`, if the value has it.
    fn from_special(value: &Value) -> PyResult<Option<Self>> {
        let Some(result) = value.call_special(name!("__complex__"), &[])? else { return Ok(None) };
        match result.downcast::<Self>() {
            Some(number) => Ok(Some(**number)),
            None => bail!(TypeError, "__complex__ returned non-complex (type {})", result.type_name()),
        }
    }
}

impl From<f64> for Complex {
    fn from(re: f64) -> Self {
        Self::new(re, 0.0)
    }
}

impl FromValue<'_> for Complex {
    fn from_value(value: &Value, _: Place) -> PyResult<Self> {
        match value.downcast::<Self>() {
            Some(number) => Ok(**number),
            None => Self::from_special(value)?.map_or_else(|| value.to_f64().map(Self::from), Ok),
        }
    }
}

impl IntoValue for Complex {
    fn into_value(self) -> Value {
        Ref::new(self).into()
    }
}
