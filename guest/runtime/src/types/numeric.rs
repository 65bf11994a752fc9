//! What the number types share.

use std::borrow::Cow;

use super::float::{self, Float};
use super::int::{self, BigInt, Int};
use crate::ops::BinaryOp;
use crate::prelude::*;

/// `a op b` without a method lookup, if both are exactly `int`, `bool` or `float`.
pub fn exact_binary(op: BinaryOp, a: &Value, b: &Value) -> PyResult<Option<Value>> {
    if let Some((a, b)) = Value::small_ints(a, b) {
        return int::small_binary(op, a, b);
    }
    let (Some(left), Some(right)) = (Real::exactly(a), Real::exactly(b)) else { return Ok(None) };
    match (left, right) {
        (Real::Int(_), Real::Int(_)) if a.as_bool().is_some() => int::bool_binary(op, a, b),
        (Real::Int(left), Real::Int(right)) => int::binary(op, left, right),
        _ => float::binary(op, left, right),
    }
}

/// The value of an `int` or a `float`.
#[derive(Clone, Copy)]
pub enum Real<'a> {
    Int(Int<'a>),
    Float(f64),
}

impl<'a> Real<'a> {
    /// Accepts subclasses.
    #[inline]
    pub fn of(value: &'a Value) -> Option<Self> {
        value.as_float().map(Self::Float).or_else(|| Int::of(value).map(Self::Int))
    }

    /// Refuses subclasses other than `bool`, since they may override operators.
    #[inline(always)]
    pub fn exactly(value: &'a Value) -> Option<Self> {
        if let Some(number) = value.as_small_int() {
            Some(Self::Int(Int::Small(number)))
        } else if let Some(number) = value.as_small_float() {
            Some(Self::Float(number))
        } else if let Some(boxed) = value.exact::<BigInt>() {
            Some(Self::Int(Int::from(&boxed.0)))
        } else if let Some(boxed) = value.exact::<Float>() {
            Some(Self::Float(boxed.0))
        } else {
            value.as_bool().map(|truth| Self::Int(Int::Small(truth.into())))
        }
    }

    #[inline]
    pub fn to_f64(self) -> PyResult<f64> {
        match self {
            Self::Int(number) => number.to_f64(),
            Self::Float(number) => Ok(number),
        }
    }
}

/// A table of operator methods, each with its reflection. `$apply` gives `None` for operands that it does not know.
macro_rules! operators {
    ($table:ident, $owner:tt, $class:path, $apply:path: $($method:ident $reflected:ident $op:ident),*) => {
        #[$crate::natives($owner)]
        impl $table {
            $(
                fn $method(this: &Value, other: &Value) -> PyResult {
                    let result = $apply($crate::ops::BinaryOp::$op, this, other)?;
                    result.map_or_else(|| $crate::types::numeric::decline(this, &$class, stringify!($method)), Ok)
                }

                fn $reflected(this: &Value, other: &Value) -> PyResult {
                    let result = $apply($crate::ops::BinaryOp::$op, other, this)?;
                    result.map_or_else(|| $crate::types::numeric::decline(this, &$class, stringify!($reflected)), Ok)
                }
            )*
        }
    };
}
pub(super) use operators;

/// `NotImplemented`, unless it is the receiver that has the wrong type.
pub(super) fn decline(this: &Value, class: &'static ClassDef, method: &str) -> PyResult {
    if !this.is_instance(class.get()) {
        let (wanted, found) = (class.name, this.type_name());
        bail!(TypeError, "descriptor '{method}' requires a '{wanted}' object but received a '{found}'");
    }
    Ok(Value::NOT_IMPLEMENTED)
}

/// The text of a number, trimmed, and with the digits and spaces of every script as ASCII ones.
pub(super) fn normalise(text: &str) -> Cow<'_, str> {
    use fuelbox_text::unicode::{decimal, is_space};
    if text.is_ascii() {
        return text.trim_matches(is_ascii_space).into();
    }
    let plain = text.chars().map(|character| match decimal(character) {
        Some(digit) => char::from(b'0' + digit),
        None if character.is_ascii() => character,
        None if is_space(character) => ' ',
        None => '?',
    });
    plain.collect::<String>().trim_matches(is_ascii_space).to_owned().into()
}

pub(super) fn is_ascii_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

/// Whether the text starts with a minus, and what follows its sign.
pub(super) fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

/// Drops underscores, provided that each lies between two digits.
pub(super) fn without_underscores(text: &str, radix: u32) -> Option<Cow<'_, str>> {
    if !text.as_bytes().contains(&b'_') {
        return Some(text.into());
    }
    let is_digit = |character: char| character.is_digit(radix);
    let is_flanked = |(index, _)| text[..index].ends_with(is_digit) && text[index + 1..].starts_with(is_digit);
    text.match_indices('_').all(is_flanked).then(|| text.replace('_', "").into())
}

/// The contents of a bytes-like object, to be read as a number. No other byte could be part of one.
pub(super) fn ascii_of_buffer(value: &Value) -> PyResult<Option<String>> {
    let buffer = super::bytes::Buffer::try_of(value)?;
    Ok(buffer.map(|bytes| bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '?' }).collect()))
}
