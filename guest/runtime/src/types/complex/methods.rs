//! The constructor and methods of `complex`.

use std::cmp::Ordering;

use super::{COMPLEX, Complex, text};
use crate::ops::BinaryOp;
use crate::prelude::*;
use crate::types::float;
use crate::types::numeric::{Real, operators};

fn operand(value: &Value) -> PyResult<Option<Complex>> {
    match value.downcast::<Complex>() {
        Some(number) => Ok(Some(**number)),
        None => Real::of(value).map(|real| real.to_f64().map(Complex::from)).transpose(),
    }
}

fn apply(op: BinaryOp, a: &Value, b: &Value) -> PyResult<Option<Value>> {
    let (Some(a), Some(b)) = (operand(a)?, operand(b)?) else { return Ok(None) };
    let result = match op {
        BinaryOp::Add => Complex::new(a.re + b.re, a.im + b.im),
        BinaryOp::Sub => Complex::new(a.re - b.re, a.im - b.im),
        BinaryOp::Mul => a * b,
        BinaryOp::TrueDiv => a.divide(b).ok_or_else(|| error!(ZeroDivisionError, "complex division by zero"))?,
        BinaryOp::Pow => a.power(b)?,
        _ => return Ok(None),
    };
    Ok(Some(result.into_value()))
}

operators!(ComplexOperators, "complex", COMPLEX, apply:
    __add__ __radd__ Add, __sub__ __rsub__ Sub, __mul__ __rmul__ Mul, __truediv__ __rtruediv__ TrueDiv);

fn compare(comparison: Comparison, this: &Ref<Complex>, other: &Value) -> PyResult {
    let is_equal = match (other.downcast::<Complex>(), Real::of(other)) {
        _ if !matches!(comparison, Comparison::Eq | Comparison::Ne) => return Ok(Value::NOT_IMPLEMENTED),
        (Some(other), _) => **this == **other,
        (_, Some(Real::Float(other))) => **this == other.into(),
        (_, Some(Real::Int(other))) => this.im == 0.0 && other.compare_float(this.re) == Some(Ordering::Equal),
        _ => return Ok(Value::NOT_IMPLEMENTED),
    };
    Ok(Value::bool(is_equal == (comparison == Comparison::Eq)))
}

crate::comparisons!(ComplexComparisons, "complex", &Ref<Complex>, compare);

fn power(base: &Value, exponent: &Value, modulus: Option<&Value>) -> PyResult {
    if modulus.is_some() {
        bail!(ValueError, "complex modulo");
    }
    Ok(apply(BinaryOp::Pow, base, exponent)?.unwrap_or(Value::NOT_IMPLEMENTED))
}

/// An argument of the constructor. A real one has no imaginary part, whose zero could change a sign.
fn parts(value: &Value, complaint: &str) -> PyResult<(f64, Option<f64>)> {
    if let Some(number) = value.downcast::<Complex>() {
        Ok((number.re, Some(number.im)))
    } else if value.has_index() || value.class().lookup(name!("__float__")).is_some() {
        Ok((float::convert(value)?, None))
    } else {
        bail!(TypeError, "complex() {complaint}, not '{}'", value.type_name())
    }
}

fn convert(real: &Value, imag: Option<&Value>) -> PyResult<Complex> {
    match (real.downcast::<Str>(), imag) {
        (Some(source), None) => return text::parse(source),
        (Some(_), Some(_)) => bail!(TypeError, "complex() can't take second arg if first is a string"),
        (_, Some(imag)) if imag.as_str().is_some() => bail!(TypeError, "complex() second arg can't be a string"),
        _ => {}
    }
    let (a, b) = match Complex::from_special(real)? {
        Some(number) => (number.re, Some(number.im)),
        None => parts(real, "first argument must be a string or a number")?,
    };
    let Some(imag) = imag else { return Ok(Complex::new(a, b.unwrap_or(0.0))) };
    let (c, d) = parts(imag, "second argument must be a number")?;
    Ok(Complex::new(d.map_or(a, |d| a - d), b.map_or(c, |b| c + b)))
}

#[natives("complex")]
impl ComplexMethods {
    fn __new__(class: &Ref<Class>, #[named] real: Maybe<&Value>, imag: Maybe<&Value>) -> PyResult<Ref<Complex>> {
        class.instantiate(convert(real.0.unwrap_or(&Value::int(0)), imag.0)?)
    }

    fn __repr__(this: &Ref<Complex>) -> String {
        text::repr(**this)
    }

    fn __hash__(this: &Ref<Complex>) -> i64 {
        let [re, im] = [this.re, this.im].map(|part| float::hash(part, this.as_value()));
        match re.wrapping_add(im.wrapping_mul(1_000_003)) {
            -1 => -2,
            hash => hash,
        }
    }

    fn __bool__(this: &Ref<Complex>) -> bool {
        this.re != 0.0 || this.im != 0.0
    }

    fn __complex__(this: &Ref<Complex>) -> Complex {
        **this
    }

    fn __pos__(this: &Ref<Complex>) -> Complex {
        **this
    }

    fn __neg__(this: &Ref<Complex>) -> Complex {
        Complex::new(-this.re, -this.im)
    }

    fn __abs__(this: &Ref<Complex>) -> PyResult<f64> {
        match this.magnitude() {
            f64::INFINITY if this.is_finite() => bail!(OverflowError, "absolute value too large"),
            magnitude => Ok(magnitude),
        }
    }

    fn __pow__(this: &Value, other: &Value, modulus: Option<&Value>) -> PyResult {
        power(this, other, modulus)
    }

    fn __rpow__(this: &Value, other: &Value, modulus: Option<&Value>) -> PyResult {
        power(other, this, modulus)
    }

    fn __getnewargs__(this: &Ref<Complex>) -> Value {
        tuple![this.re, this.im]
    }

    #[getter]
    fn real(this: &Ref<Complex>) -> f64 {
        this.re
    }

    #[getter]
    fn imag(this: &Ref<Complex>) -> f64 {
        this.im
    }

    fn conjugate(this: &Ref<Complex>) -> Complex {
        Complex::new(this.re, -this.im)
    }
}
