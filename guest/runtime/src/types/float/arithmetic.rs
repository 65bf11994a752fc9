//! The binary operators of `float`.

use super::elementary;
use crate::ops::BinaryOp;
use crate::prelude::*;
use crate::types::complex::Complex;
use crate::types::numeric::Real;

/// `a op b`, unless `float` lacks the operator.
pub fn binary(op: BinaryOp, a: Real<'_>, b: Real<'_>) -> PyResult<Option<Value>> {
    use BinaryOp::{Add, And, DivMod, FloorDiv, MatMul, Mod, Mul, Or, Pow, Shl, Shr, Sub, TrueDiv, Xor};
    if matches!(op, MatMul | And | Or | Xor | Shl | Shr) {
        return Ok(None);
    }
    let (a, b) = (a.to_f64()?, b.to_f64()?);
    let result = match op {
        Add => a + b,
        Sub => a - b,
        Mul => a * b,
        Pow => return power(a, b).map(Some),
        TrueDiv if b == 0.0 => bail!(ZeroDivisionError, "float division by zero"),
        TrueDiv => a / b,
        FloorDiv if b == 0.0 => bail!(ZeroDivisionError, "float floor division by zero"),
        FloorDiv => div_mod(a, b).0,
        Mod if b == 0.0 => bail!(ZeroDivisionError, "float modulo by zero"),
        Mod => div_mod(a, b).1,
        DivMod if b == 0.0 => bail!(ZeroDivisionError, "float divmod()"),
        _ => {
            let (quotient, remainder) = div_mod(a, b);
            return Ok(Some(tuple![quotient, remainder]));
        }
    };
    Ok(Some(Value::float(result)))
}

/// The floored quotient, and a remainder with the sign of `b`, which is not zero.
#[inline]
pub fn div_mod(a: f64, b: f64) -> (f64, f64) {
    let mut remainder = libm::fmod(a, b);
    let mut quotient = (a - remainder) / b;
    if remainder == 0.0 {
        remainder = 0f64.copysign(b);
    } else if (remainder < 0.0) != (b < 0.0) {
        remainder += b;
        quotient -= 1.0;
    }
    // The quotient is whole but for rounding error.
    let floor = quotient.floor();
    let quotient = if quotient == 0.0 { 0f64.copysign(a / b) } else { floor + f64::from(quotient - floor > 0.5) };
    (quotient, remainder)
}

/// `base ** exponent`, which is complex for a fractional power of a negative number.
pub fn power(base: f64, exponent: f64) -> PyResult {
    let result = elementary::pow(base, exponent);
    if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(Value::float(result))
    } else if base == 0.0 {
        bail!(ZeroDivisionError, "0.0 cannot be raised to a negative power")
    } else if result.is_nan() {
        Complex::from(base).power(exponent.into()).map(Complex::into_value)
    } else {
        Err(Exc::OverflowError.raise_with([Value::int(34), "Numerical result out of range".into_value()]))
    }
}
