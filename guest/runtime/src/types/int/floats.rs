//! Between integers and floats, rounding at most once.

use std::cmp::Ordering;

use dashu_int::ops::{DivRem, UnsignedAbs};

use super::{Int, bit_length};
use crate::prelude::*;
use crate::types::float::{compose, decompose};

pub fn to_f64(number: &IBig) -> PyResult<f64> {
    match Int::from(number).scaled(0) {
        result if result.is_finite() => Ok(result),
        _ => bail!(OverflowError, "int too large to convert to float"),
    }
}

/// Rounds towards zero.
#[inline]
pub fn from_f64(number: f64) -> PyResult {
    if number.abs() < 9e18 { Ok(Value::int(number as i64)) } else { from_large_f64(number) }
}

fn from_large_f64(number: f64) -> PyResult {
    if number.is_nan() {
        bail!(ValueError, "cannot convert float NaN to integer");
    } else if number.is_infinite() {
        bail!(OverflowError, "cannot convert float infinity to integer");
    }
    Ok(Value::big_int(truncate(number)))
}

fn truncate(finite: f64) -> IBig {
    match decompose(finite) {
        (mantissa, exponent @ 0..) => IBig::from(mantissa) << exponent as usize,
        _ => IBig::from(finite as i64),
    }
}

/// The float nearest to `a / b`, or an infinity. `b` is not zero.
pub fn true_divide(a: &IBig, b: &IBig) -> f64 {
    // The scaled quotient has 62 or 63 bits.
    let exponent = bit_length(a) as i64 - bit_length(b) as i64 - 62;
    let magnitude = match exponent {
        _ if a.is_zero() => 0.0,
        ..-1200 => 0.0,
        1000.. => f64::INFINITY,
        _ => {
            let dividend = a.unsigned_abs() << (-exponent).max(0) as usize;
            let (quotient, remainder) = dividend.div_rem(b.unsigned_abs() << exponent.max(0) as usize);
            compose(u64::try_from(quotient).unwrap_or_default() | u64::from(!remainder.is_zero()), exponent)
        }
    };
    if a.sign() == b.sign() { magnitude } else { -magnitude }
}

impl Int<'_> {
    /// The float nearest to `self * 2 ** exponent`, or an infinity.
    pub fn scaled(self, exponent: i64) -> f64 {
        let magnitude = self.magnitude();
        let dropped = self.bit_length().saturating_sub(64) as usize;
        let is_inexact = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let top = u64::try_from(magnitude >> dropped).unwrap_or_default();
        let result = compose(top | u64::from(is_inexact), exponent + dropped as i64);
        if self.is_negative() { -result } else { result }
    }

    /// Compares exact values.
    pub fn compare_float(self, other: f64) -> Option<Ordering> {
        match self {
            Self::Small(number) if number.unsigned_abs() <= 1 << 53 => (number as f64).partial_cmp(&other),
            _ if !other.is_finite() => 0.0.partial_cmp(&other),
            // A float with a fraction is too small to tie with this integer.
            _ => Some(self.big().as_ref().cmp(&truncate(other))),
        }
    }
}
