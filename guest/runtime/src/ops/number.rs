//! Making and reading numbers.

use crate::prelude::*;
use crate::types::int::BigInt;

impl Value {
    #[inline(always)]
    pub fn int(value: i64) -> Self {
        #[cold]
        #[inline(never)]
        fn boxed(value: i64) -> Value {
            Ref::new(BigInt(value.into())).into()
        }
        Self::small_int(value).unwrap_or_else(|| boxed(value))
    }

    /// Boxed only if it has to be.
    pub fn big_int(value: IBig) -> Self {
        i64::try_from(&value).ok().and_then(Self::small_int).unwrap_or_else(|| Ref::new(BigInt(value)).into())
    }

    /// Whether this is an `int`, a `bool` or an instance of a subclass.
    #[inline]
    pub fn is_int(&self) -> bool {
        self.as_small_int().is_some() || self.as_bool().is_some() || self.downcast::<BigInt>().is_some()
    }

    /// The value, if `is_int` and it fits.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        self.as_small_int().or_else(|| match self.as_bool() {
            Some(truth) => Some(truth.into()),
            None => i64::try_from(&self.downcast::<BigInt>()?.0).ok(),
        })
    }

    /// A copy of the value, if `is_int`.
    pub fn as_big_int(&self) -> Option<IBig> {
        match self.downcast::<BigInt>() {
            Some(boxed) => Some(boxed.0.clone()),
            None => self.as_i64().map(IBig::from),
        }
    }

    /// An unboxed float, or an unboxed integer that a float holds exactly.
    #[inline(always)]
    pub fn as_exact_double(&self) -> Option<f64> {
        match self.as_small_int() {
            Some(number) if number.unsigned_abs() <= 1 << 53 => Some(number as f64),
            _ => self.as_small_float(),
        }
    }

    pub fn has_index(&self) -> bool {
        self.is_int() || self.class().lookup(name!("__index__")).is_some()
    }

    /// `operator.index(self)`, as an exact `int`.
    pub fn to_index(&self) -> PyResult {
        if self.as_small_int().is_some() || self.exact::<BigInt>().is_some() {
            return Ok(self.clone());
        } else if let Some(number) = self.as_big_int() {
            return Ok(Self::big_int(number));
        }
        match self.call_special(name!("__index__"), &[])? {
            Some(index) if index.is_int() => index.to_index(),
            Some(other) => bail!(TypeError, "__index__ returned non-int (type {})", other.type_name()),
            None => bail!(TypeError, "'{}' object cannot be interpreted as an integer", self.type_name()),
        }
    }

    /// Through `__index__`, with an `OverflowError` if it does not fit.
    #[inline]
    pub fn to_i64(&self) -> PyResult<i64> {
        match self.as_small_int() {
            Some(number) => Ok(number),
            None => self.index_as_i64(),
        }
    }

    fn index_as_i64(&self) -> PyResult<i64> {
        self.to_index()?.as_i64().ok_or_else(|| error!(OverflowError, "Python int too large to convert to C ssize_t"))
    }

    /// Through `__index__`, held to ±2⁶², as slice bounds are. So adding a length cannot overflow.
    #[inline]
    pub fn to_clamped_i64(&self) -> PyResult<i64> {
        self.as_small_int().map(Ok).unwrap_or_else(|| {
            let index = self.to_index()?;
            let is_negative = index.downcast::<BigInt>().is_some_and(|boxed| boxed.0 < IBig::ZERO);
            Ok(index.as_small_int().unwrap_or(if is_negative { -(1 << 62) } else { 1 << 62 }))
        })
    }

    /// Any real number as a float, through `__float__` or `__index__`.
    #[inline]
    pub fn to_f64(&self) -> PyResult<f64> {
        match self.as_exact_double() {
            Some(number) => Ok(number),
            None => self.convert_to_f64(),
        }
    }

    fn convert_to_f64(&self) -> PyResult<f64> {
        if let Some(number) = self.as_float() {
            return Ok(number);
        }
        match self.call_special(name!("__float__"), &[])? {
            Some(result) => result.as_float().ok_or_else(|| {
                error!(TypeError, "{}.__float__ returned non-float (type {})", self.type_name(), result.type_name())
            }),
            None if self.has_index() => self.to_index()?.to_f64(),
            None => bail!(TypeError, "must be real number, not {}", self.type_name()),
        }
    }
}
