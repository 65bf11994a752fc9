//! Rounding, classifying and taking apart floats.

use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::int::from_f64;

use super::{checked, domain_error, range_error};

#[inline]
fn to_integer(x: &Value, method: Name, round: fn(f64) -> f64) -> PyResult {
    if let Some(number) = x.as_small_float() {
        from_f64(round(number))
    } else if x.as_small_int().is_some() {
        Ok(x.clone())
    } else {
        x.call_special(method, &[])?.map_or_else(|| from_f64(round(x.to_f64()?)), Ok)
    }
}

/// Numbers the floats in order, with both zeros at 0.
fn rank(x: f64) -> i128 {
    i128::from(x.abs().to_bits()) * if x < 0.0 { -1 } else { 1 }
}

#[natives]
impl FloatFunctions {
    fn floor(x: &Value) -> PyResult {
        to_integer(x, name!("__floor__"), f64::floor)
    }

    fn ceil(x: &Value) -> PyResult {
        to_integer(x, name!("__ceil__"), f64::ceil)
    }

    fn trunc(x: &Value) -> PyResult {
        let result = x.call_special(name!("__trunc__"), &[])?;
        result.ok_or_else(|| error!(TypeError, "type {} doesn't define __trunc__ method", x.type_name()))
    }

    fn fabs(x: f64) -> f64 {
        x.abs()
    }

    fn copysign(x: f64, y: f64) -> f64 {
        x.copysign(y)
    }

    fn isfinite(x: f64) -> bool {
        x.is_finite()
    }

    fn isinf(x: f64) -> bool {
        x.is_infinite()
    }

    fn isnan(x: f64) -> bool {
        x.is_nan()
    }

    fn isclose(
        #[named] a: f64,
        b: f64,
        #[keyword]
        #[default(1e-9)]
        rel_tol: f64,
        #[default(0.0)] abs_tol: f64,
    ) -> PyResult<bool> {
        if rel_tol < 0.0 || abs_tol < 0.0 {
            bail!(ValueError, "tolerances must be non-negative");
        }
        let tolerance = (rel_tol * a.abs().max(b.abs())).max(abs_tol);
        Ok(a == b || (a.is_finite() && b.is_finite() && (a - b).abs() <= tolerance))
    }

    fn fmod(x: f64, y: f64) -> PyResult<f64> {
        checked(libm::fmod(x, y), &[x, y], domain_error)
    }

    fn remainder(x: f64, y: f64) -> PyResult<f64> {
        checked(libm::remainder(x, y), &[x, y], domain_error)
    }

    fn modf(x: f64) -> Value {
        let (fraction, whole) = libm::modf(x);
        tuple![if x.is_nan() { x } else { fraction }, whole]
    }

    fn frexp(x: f64) -> Value {
        let (fraction, exponent) = libm::frexp(x);
        tuple![fraction, exponent]
    }

    fn ldexp(x: f64, exponent: &Value) -> PyResult<f64> {
        if !exponent.is_int() {
            bail!(TypeError, "Expected an int as second argument to ldexp.");
        }
        checked(libm::scalbn(x, exponent.to_clamped_i64()?.clamp(-5000, 5000) as i32), &[x], range_error)
    }

    fn fma(x: f64, y: f64, z: f64) -> PyResult<f64> {
        let result = libm::fma(x, y, z);
        if result.is_nan() && ![x, y, z].iter().any(|argument| argument.is_nan()) {
            bail!(ValueError, "invalid operation in fma");
        }
        checked(result, &[x, y, z], || error!(OverflowError, "overflow in fma"))
    }

    fn nextafter(x: f64, y: f64, #[keyword] steps: Option<IBig>) -> PyResult<f64> {
        let steps = steps.unwrap_or(IBig::ONE);
        if steps < IBig::ZERO {
            bail!(ValueError, "steps must be a non-negative integer");
        }
        let (steps, distance) = (i128::try_from(steps).unwrap_or(i128::MAX), rank(y) - rank(x));
        Ok(if steps == 0 || x.is_nan() {
            x
        } else if y.is_nan() || steps > distance.abs() {
            y
        } else {
            let reached = rank(x) + steps * distance.signum();
            f64::from_bits(reached.unsigned_abs() as u64).copysign(if reached == 0 { x } else { reached as f64 })
        })
    }

    fn ulp(x: f64) -> f64 {
        match x.abs() {
            f64::INFINITY => f64::INFINITY,
            f64::MAX => f64::MAX - f64::MAX.next_down(),
            x => x.next_up() - x,
        }
    }
}
