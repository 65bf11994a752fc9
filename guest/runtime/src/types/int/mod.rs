//! `int` and `bool`.

mod arithmetic;
mod boolean;
mod digits;
mod floats;
mod methods;
mod power;

use std::borrow::Cow;
use std::cmp::Ordering;

pub use arithmetic::{binary, divide_to_nearest, multiply, small_binary};
pub use boolean::{BOOL, bool_binary};
use dashu_int::ops::BitTest;
use dashu_int::{Sign, UBig, Word};
pub use digits::{MAX_STR_DIGITS, parse, to_decimal};
pub use floats::{from_f64, to_f64, true_divide};
pub use methods::convert;
pub use power::modular_power;

use crate::native::Place;
use crate::prelude::*;

/// An `int` too large to be unboxed, or any instance of a subclass.
#[derive(Trace)]
pub struct BigInt(pub IBig);

payload!(BigInt, INT, BigInt);

pub static INT: ClassDef = ClassDef::new::<BigInt>("int").subclassable().methods(&[
    methods::IntMethods::TABLE,
    methods::IntOperators::TABLE,
    methods::IntComparisons::TABLE,
    crate::formatting::FormatMethods::TABLE,
]);

/// The value of any `int`, borrowed. As a parameter, it does not go through `__index__`.
#[derive(Clone, Copy)]
pub enum Int<'a> {
    Small(i64),
    /// Never fits an `i64`.
    Big(&'a IBig),
}

impl<'a> From<&'a IBig> for Int<'a> {
    #[inline]
    fn from(number: &'a IBig) -> Self {
        i64::try_from(number).map_or(Self::Big(number), Self::Small)
    }
}

impl<'a> FromValue<'a> for Int<'a> {
    #[inline]
    fn from_value(value: &'a Value, place: Place) -> PyResult<Self> {
        Self::of(value).ok_or_else(|| place.mismatch("int", value))
    }
}

impl IntoValue for Int<'_> {
    fn into_value(self) -> Value {
        match self {
            Self::Small(number) => Value::int(number),
            Self::Big(number) => Value::big_int(number.clone()),
        }
    }
}

impl<'a> Int<'a> {
    #[inline]
    pub fn of(value: &'a Value) -> Option<Self> {
        if let Some(number) = value.as_small_int() {
            return Some(Self::Small(number));
        }
        match value.downcast::<BigInt>() {
            Some(boxed) => Some(Self::from(&boxed.0)),
            None => value.as_bool().map(|truth| Self::Small(truth.into())),
        }
    }

    #[inline]
    pub fn big(self) -> Cow<'a, IBig> {
        match self {
            Self::Small(number) => Cow::Owned(number.into()),
            Self::Big(number) => Cow::Borrowed(number),
        }
    }

    pub fn is_zero(self) -> bool {
        matches!(self, Self::Small(0))
    }

    pub fn is_negative(self) -> bool {
        match self {
            Self::Small(number) => number < 0,
            Self::Big(number) => number.sign() == Sign::Negative,
        }
    }

    /// The number of bits in the magnitude.
    pub fn bit_length(self) -> u64 {
        match self {
            Self::Small(number) => (u64::BITS - number.unsigned_abs().leading_zeros()).into(),
            Self::Big(number) => bit_length(number),
        }
    }

    pub fn magnitude(self) -> UBig {
        self.big().into_owned().into_parts().1
    }

    #[inline]
    pub fn to_f64(self) -> PyResult<f64> {
        match self {
            Self::Small(number) => Ok(number as f64),
            Self::Big(number) => to_f64(number),
        }
    }

    pub fn compare(self, other: Int<'_>) -> Ordering {
        match (self, other) {
            (Self::Small(a), Int::Small(b)) => a.cmp(&b),
            _ => self.big().as_ref().cmp(other.big().as_ref()),
        }
    }

    pub fn hash(self) -> i64 {
        match self {
            Self::Small(number) => ops::hash_int(number),
            Self::Big(number) => ops::hash_int(number % ops::HASH_MODULUS),
        }
    }

    fn is_odd(self) -> bool {
        match self {
            Self::Small(number) => number & 1 == 1,
            Self::Big(number) => number.bit(0),
        }
    }
}

fn bit_length(number: &IBig) -> u64 {
    let words = number.as_sign_words().1;
    words.last().map_or(0, |top| words.len() as u64 * u64::from(Word::BITS) - u64::from(top.leading_zeros()))
}

/// Ends the run unless there is room to multiply up to a result of this many bits, scratch space included.
pub fn check_product_size(bits: u64) {
    limits::check_size(bits / 8, 4);
}
