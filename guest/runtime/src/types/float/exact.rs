//! Floats as the exact binary fractions that they are.

use crate::prelude::*;
use crate::types::int::{divide_to_nearest, true_divide};

/// A finite float as `mantissa * 2 ** exponent`.
#[inline]
pub fn decompose(number: f64) -> (i64, i32) {
    let fraction = (number.to_bits() & ((1 << 52) - 1)) as i64;
    let (mantissa, exponent) = match (number.to_bits() >> 52) as i32 & 0x7FF {
        0 => (fraction, -1074),
        biased => (fraction | 1 << 52, biased - 1075),
    };
    (if number.is_sign_negative() { -mantissa } else { mantissa }, exponent)
}

/// The float nearest to `mantissa * 2 ** exponent`, or infinity.
/// A mantissa that was cut short must keep at least 55 bits, and have its lowest one set.
pub fn compose(mantissa: u64, exponent: i64) -> f64 {
    let exponent = exponent.clamp(-1150, 1150) as i32;
    let dropped = (11 - mantissa.leading_zeros() as i32).max(-1074 - exponent).max(0);
    libm::scalbn(shift_to_nearest(mantissa.into(), dropped as u32) as f64, exponent + dropped)
}

/// A right shift of under 128 bits that rounds half to even.
fn shift_to_nearest(number: u128, count: u32) -> u128 {
    if count == 0 {
        return number;
    }
    let (kept, rest, half) = (number >> count, number & ((1 << count) - 1), 1 << (count - 1));
    kept + u128::from(rest > half || (rest == half && kept & 1 == 1))
}

/// `owner` is the object whose identity a NaN hashes by.
pub fn hash(number: f64, owner: &Value) -> i64 {
    if number.is_nan() {
        return ops::hash_identity(owner);
    } else if number.is_infinite() {
        return 314_159 * number.signum() as i64;
    }
    // Modulo 2 ** 61 - 1, to double is to rotate.
    let (mantissa, exponent) = decompose(number);
    let (magnitude, turn) = (mantissa.unsigned_abs(), exponent.rem_euclid(61));
    let rotated = (magnitude << turn | magnitude >> (61 - turn)) as i64 & ops::HASH_MODULUS;
    ops::hash_int(rotated * mantissa.signum())
}

/// `round(number, digits)`: half to even, on the exact value.
pub fn round(number: f64, digits: i64) -> PyResult<f64> {
    let (mantissa, exponent) = decompose(number);
    if !number.is_finite() || digits > 330 || (digits >= 0 && exponent >= 0) {
        return Ok(number);
    } else if digits < -310 {
        return Ok(0f64.copysign(number));
    }
    if (0..=18).contains(&digits) && exponent > -128 {
        let scale = 10u64.pow(digits as u32);
        let units = shift_to_nearest(u128::from(mantissa.unsigned_abs()) * u128::from(scale), -exponent as u32);
        if units < 1 << 53 {
            return Ok((units as u64 as f64 / scale as f64).copysign(number));
        }
    }
    let [up, down] = [digits, -digits].map(|count| IBig::from(10).pow(count.max(0) as usize));
    let numerator = (IBig::from(mantissa) << exponent.max(0) as usize) * &up;
    let units = divide_to_nearest(&numerator, &(&down << (-exponent).max(0) as usize));
    match true_divide(&(units * down), &up) {
        rounded if rounded.is_finite() => Ok(rounded.copysign(number)),
        _ => bail!(OverflowError, "rounded value too large to represent"),
    }
}
