//! `**` and three-argument `pow` for `int`.

use dashu_int::fast_div::ConstDivisor;

use super::arithmetic::modulo;
use super::{Int, check_product_size};
use crate::prelude::*;
use crate::types::float;

pub(super) fn power(base: Int<'_>, exponent: Int<'_>) -> PyResult {
    if exponent.is_negative() {
        return float::power(base.to_f64()?, exponent.to_f64()?);
    }
    Ok(match (base, exponent) {
        (_, Int::Small(0)) => Value::int(1),
        (Int::Small(-1), _) if !exponent.is_odd() => Value::int(1),
        (Int::Small(-1..=1), _) => base.into_value(),
        (_, Int::Big(_)) => limits::exceed_memory(),
        (_, Int::Small(exponent)) => {
            let bits_each = match base {
                Int::Small(base) => libm::log2(base.unsigned_abs() as f64),
                Int::Big(_) => base.bit_length() as f64,
            };
            check_product_size((bits_each * exponent as f64) as u64);
            Value::big_int(base.big().pow(exponent as usize))
        }
    })
}

pub fn modular_power(base: Int<'_>, exponent: Int<'_>, modulus: Int<'_>) -> PyResult {
    let residue = match (base, exponent, modulus) {
        (_, _, Int::Small(0)) => bail!(ValueError, "pow() 3rd argument cannot be 0"),
        (_, _, Int::Small(1 | -1)) => return Ok(Value::int(0)),
        (Int::Small(base), Int::Small(exponent @ 0..), Int::Small(modulus @ 2..=0xFFFF_FFFF)) => {
            return Ok(narrow_power(base.rem_euclid(modulus) as u64, exponent as u64, modulus as u64).into_value());
        }
        _ => {
            let ring = ConstDivisor::new(modulus.magnitude());
            let mut base = ring.reduce(base.big().into_owned());
            if exponent.is_negative() {
                base = base.inv().ok_or_else(|| error!(ValueError, "base is not invertible for the given modulus"))?;
            }
            IBig::from(base.pow(&exponent.magnitude()).residue())
        }
    };
    Ok(Value::big_int(modulo(&residue, &modulus.big())))
}

/// For a modulus of up to 32 bits, whose products fit a word.
fn narrow_power(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut result = 1;
    while exponent != 0 {
        if exponent & 1 == 1 {
            result = result * base % modulus;
        }
        base = base * base % modulus;
        exponent >>= 1;
    }
    result
}
