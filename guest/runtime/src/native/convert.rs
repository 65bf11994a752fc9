//! Between Python values and the Rust types that builtins take and return.

use super::Place;
use crate::Payload;
use crate::prelude::*;

/// A type that a builtin's parameter can have.
pub trait FromValue<'a>: Sized {
    fn from_value(value: &'a Value, place: Place) -> PyResult<Self>;
}

/// A parameter that may be left out, where that differs from passing `None`.
pub struct Maybe<T>(pub Option<T>);

impl<'a> FromValue<'a> for &'a Value {
    #[inline(always)]
    fn from_value(value: &'a Value, _: Place) -> PyResult<Self> {
        Ok(value)
    }
}

impl<'a> FromValue<'a> for Value {
    #[inline(always)]
    fn from_value(value: &'a Value, _: Place) -> PyResult<Self> {
        Ok(value.clone())
    }
}

impl<'a, T: Payload> FromValue<'a> for &'a Ref<T> {
    #[inline(always)]
    fn from_value(value: &'a Value, place: Place) -> PyResult<Self> {
        value.downcast().ok_or_else(|| place.mismatch(T::definition().name, value))
    }
}

impl<'a> FromValue<'a> for &'a str {
    #[inline]
    fn from_value(value: &'a Value, place: Place) -> PyResult<Self> {
        value.as_str().ok_or_else(|| place.mismatch("str", value))
    }
}

impl FromValue<'_> for Name {
    #[inline]
    fn from_value(value: &Value, _: Place) -> PyResult<Self> {
        match value.downcast::<Str>() {
            Some(text) => Ok(Self::of(text)),
            None => bail!(TypeError, "attribute name must be string, not '{}'", value.type_name()),
        }
    }
}

/// Takes anything, by its truth.
impl FromValue<'_> for bool {
    #[inline]
    fn from_value(value: &Value, _: Place) -> PyResult<Self> {
        value.is_true()
    }
}

/// Takes anything with `__index__`. Use it for sizes and indexes too, since `isize` has 32 bits in wasm.
impl FromValue<'_> for i64 {
    #[inline]
    fn from_value(value: &Value, _: Place) -> PyResult<Self> {
        value.to_i64()
    }
}

impl FromValue<'_> for IBig {
    fn from_value(value: &Value, _: Place) -> PyResult<Self> {
        Ok(value.to_index()?.as_big_int().unwrap_or_default())
    }
}

/// Takes any real number.
impl FromValue<'_> for f64 {
    #[inline]
    fn from_value(value: &Value, _: Place) -> PyResult<Self> {
        value.to_f64()
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    #[inline]
    fn from_value(value: &'a Value, place: Place) -> PyResult<Self> {
        if value.is_none() { Ok(None) } else { T::from_value(value, place).map(Some) }
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Maybe<T> {
    #[inline]
    fn from_value(value: &'a Value, place: Place) -> PyResult<Self> {
        T::from_value(value, place).map(|found| Self(Some(found)))
    }
}

/// A type that a builtin can return, alone or in a `PyResult`.
pub trait IntoValue {
    fn into_value(self) -> Value;
}

macro_rules! into_value {
    ($($type:ty: $this:pat => $value:expr;)*) => { $(
        impl IntoValue for $type {
            #[inline]
            fn into_value(self) -> Value {
                let $this = self;
                $value
            }
        }
    )* };
}

into_value! {
    Value: value => value;
    &Value: value => value.clone();
    (): () => Value::NONE;
    bool: value => Value::bool(value);
    u8: value => Value::from_i32(value.into());
    u16: value => Value::from_i32(value.into());
    i32: value => Value::from_i32(value);
    u32: value => Value::int(value.into());
    i64: value => Value::int(value);
    u64: value => i64::try_from(value).map_or_else(|_| Value::big_int(value.into()), Value::int);
    usize: value => Value::int(value as i64);
    IBig: value => Value::big_int(value);
    f64: value => Value::float(value);
    char: value => Str::from_char(value).into();
    &str: value => Str::new(value).into();
    String: value => Str::from_string(value).into();
    Name: name => name.into();
    &Class: class => class.to_ref().into();
    Vec<Value>: items => List::new(items).into();
}

impl<T: Payload> IntoValue for Ref<T> {
    #[inline]
    fn into_value(self) -> Value {
        self.into()
    }
}

impl<T: Payload> IntoValue for &Ref<T> {
    #[inline]
    fn into_value(self) -> Value {
        self.to_value()
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    #[inline]
    fn into_value(self) -> Value {
        self.map_or(Value::NONE, T::into_value)
    }
}

#[doc(hidden)]
pub trait IntoResult {
    fn into_result(self) -> PyResult;
}

impl<T: IntoValue> IntoResult for T {
    #[inline(always)]
    fn into_result(self) -> PyResult {
        Ok(self.into_value())
    }
}

impl<T: IntoValue> IntoResult for PyResult<T> {
    #[inline(always)]
    fn into_result(self) -> PyResult {
        self.map(T::into_value)
    }
}

/// A tuple, as a [`Value`], of anything that converts to one.
#[macro_export]
macro_rules! tuple {
    ($($item:expr),+ $(,)?) => {
        $crate::Value::from($crate::Tuple::new([$($crate::IntoValue::into_value($item)),+]))
    };
}
