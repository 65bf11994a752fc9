//! The constructor and methods of `int`.

use dashu_int::UBig;
use dashu_int::ops::Abs;

use super::digits::{invalid_literal, read};
use super::{BOOL, BigInt, INT, Int, binary, divide_to_nearest, from_f64, modular_power, to_decimal};
use crate::ops::BinaryOp;
use crate::prelude::*;
use crate::types::bytes::{BYTES, Buffer, Bytes};
use crate::types::numeric::{ascii_of_buffer, operators};

pub(super) fn apply(op: BinaryOp, a: &Value, b: &Value) -> PyResult<Option<Value>> {
    Int::of(a).zip(Int::of(b)).map_or(Ok(None), |(a, b)| binary(op, a, b))
}

operators!(IntOperators, "int", INT, apply:
    __add__ __radd__ Add, __sub__ __rsub__ Sub, __mul__ __rmul__ Mul, __truediv__ __rtruediv__ TrueDiv,
    __floordiv__ __rfloordiv__ FloorDiv, __mod__ __rmod__ Mod, __divmod__ __rdivmod__ DivMod,
    __and__ __rand__ And, __or__ __ror__ Or, __xor__ __rxor__ Xor,
    __lshift__ __rlshift__ Shl, __rshift__ __rrshift__ Shr);

fn compare(comparison: Comparison, this: Int<'_>, other: &Value) -> PyResult {
    let Some(other) = Int::of(other) else { return Ok(Value::NOT_IMPLEMENTED) };
    Ok(Value::bool(ops::satisfies(comparison, Some(this.compare(other)))))
}

crate::comparisons!(IntComparisons, "int", Int<'_>, compare);

/// `int(value)`.
pub fn convert(value: &Value) -> PyResult {
    if value.as_small_int().is_some() {
        return Ok(value.clone());
    } else if let Some(number) = value.as_small_float() {
        return from_f64(number);
    } else if let Some(text) = value.exact::<Str>() {
        return read(text, 10)?.ok_or_else(|| invalid_literal(value, 10));
    }
    match value.call_special(name!("__int__"), &[])? {
        Some(result) if result.is_int() => return result.to_index(),
        Some(result) => bail!(TypeError, "__int__ returned non-int (type {})", result.type_name()),
        None if value.has_index() => return value.to_index(),
        None => {}
    }
    match value.call_special(name!("__trunc__"), &[])? {
        Some(result) if result.has_index() => result.to_index(),
        Some(result) => bail!(TypeError, "__trunc__ returned non-Integral (type {})", result.type_name()),
        None => from_text(value, 10)?.ok_or_else(|| {
            let found = value.type_name();
            error!(TypeError, "int() argument must be a string, a bytes-like object or a real number, not '{found}'")
        }),
    }
}

/// `None` if the value is neither text nor bytes.
fn from_text(value: &Value, base: u32) -> PyResult<Option<Value>> {
    if let Some(text) = value.as_str() {
        return read(text, base)?.ok_or_else(|| invalid_literal(value, base)).map(Some);
    }
    let Some(text) = ascii_of_buffer(value)? else { return Ok(None) };
    match read(&text, base)? {
        None => Err(invalid_literal(&Bytes::new(Buffer::of(value)?.to_vec()).into(), base)),
        number => Ok(number),
    }
}

fn power(base: &Value, exponent: &Value, modulus: Option<&Value>) -> PyResult {
    match (Int::of(base), Int::of(exponent), modulus.map(Int::of)) {
        (Some(base), Some(exponent), Some(Some(modulus))) => modular_power(base, exponent, modulus),
        (_, _, None) => Ok(apply(BinaryOp::Pow, base, exponent)?.unwrap_or(Value::NOT_IMPLEMENTED)),
        _ => Ok(Value::NOT_IMPLEMENTED),
    }
}

fn is_big_endian(byteorder: &str) -> PyResult<bool> {
    match byteorder {
        "big" => Ok(true),
        "little" => Ok(false),
        _ => bail!(ValueError, "byteorder must be either 'little' or 'big'"),
    }
}

#[natives("int")]
impl IntMethods {
    fn __new__(class: &Ref<Class>, value: Maybe<&Value>, #[named] base: Maybe<&Value>) -> PyResult {
        let number = match (value.0, base.0) {
            (Some(value), None) => convert(value)?,
            (None, None) => Value::int(0),
            (None, Some(_)) => bail!(TypeError, "int() missing string argument"),
            (Some(value), Some(base)) => match base.to_clamped_i64()? {
                base @ (0 | 2..=36) => from_text(value, base as u32)?
                    .ok_or_else(|| error!(TypeError, "int() can't convert non-string with explicit base"))?,
                _ => bail!(ValueError, "int() base must be >= 2 and <= 36, or 0"),
            },
        };
        if class.is(&INT) {
            return Ok(number);
        } else if class.is(&BOOL) {
            bail!(TypeError, "int.__new__(bool) is not safe, use bool.__new__()");
        }
        Ok(class.instantiate(BigInt(number.as_big_int().unwrap_or_default()))?.into())
    }

    fn __repr__(this: Int<'_>) -> PyResult {
        match this {
            Int::Small(number) => Ok(itoa::Buffer::new().format(number).into_value()),
            Int::Big(number) => to_decimal(number).map(String::into_value),
        }
    }

    fn __hash__(this: Int<'_>) -> i64 {
        this.hash()
    }

    fn __bool__(this: Int<'_>) -> bool {
        !this.is_zero()
    }

    fn __float__(this: Int<'_>) -> PyResult<f64> {
        this.to_f64()
    }

    fn __neg__(this: Int<'_>) -> IBig {
        -this.big().into_owned()
    }

    fn __abs__(this: Int<'_>) -> IBig {
        this.big().into_owned().abs()
    }

    fn __invert__(this: Int<'_>) -> IBig {
        !this.big().into_owned()
    }

    fn __pow__(this: &Value, other: &Value, modulus: Option<&Value>) -> PyResult {
        power(this, other, modulus)
    }

    fn __rpow__(this: &Value, other: &Value, modulus: Option<&Value>) -> PyResult {
        power(other, this, modulus)
    }

    fn __round__(this: Int<'_>, digits: Option<&Value>) -> PyResult {
        let zeros = -digits.map_or(Ok(0), Value::to_clamped_i64)?;
        if zeros <= 0 {
            return Ok(this.into_value());
        } else if zeros as u64 > this.bit_length() {
            return Ok(Value::int(0));
        }
        let unit = IBig::from(10).pow(zeros as usize);
        Ok(Value::big_int(divide_to_nearest(&this.big(), &unit) * unit))
    }

    fn __getnewargs__(this: Int<'_>) -> Value {
        tuple![this]
    }

    fn __sizeof__(this: Int<'_>) -> u64 {
        24 + 4 * this.bit_length().div_ceil(30).max(1)
    }

    fn __index__(this: Int<'_>) -> Int<'_> {
        this
    }

    fn __int__(this: Int<'_>) -> Int<'_> {
        this
    }

    fn __pos__(this: Int<'_>) -> Int<'_> {
        this
    }

    fn __trunc__(this: Int<'_>) -> Int<'_> {
        this
    }

    fn __floor__(this: Int<'_>) -> Int<'_> {
        this
    }

    fn __ceil__(this: Int<'_>) -> Int<'_> {
        this
    }

    fn conjugate(this: Int<'_>) -> Int<'_> {
        this
    }

    #[getter]
    fn real(this: Int<'_>) -> Int<'_> {
        this
    }

    #[getter]
    fn imag(_this: Int<'_>) -> i32 {
        0
    }

    #[getter]
    fn numerator(this: Int<'_>) -> Int<'_> {
        this
    }

    #[getter]
    fn denominator(_this: Int<'_>) -> i32 {
        1
    }

    fn is_integer(_this: Int<'_>) -> bool {
        true
    }

    fn as_integer_ratio(this: Int<'_>) -> Value {
        tuple![this, 1]
    }

    fn bit_length(this: Int<'_>) -> u64 {
        this.bit_length()
    }

    fn bit_count(this: Int<'_>) -> usize {
        match this {
            Int::Small(number) => number.unsigned_abs().count_ones() as usize,
            Int::Big(number) => number.as_sign_words().1.iter().map(|word| word.count_ones() as usize).sum(),
        }
    }

    fn to_bytes(
        this: Int<'_>,
        #[named]
        #[default(1)]
        length: i64,
        #[default("big")] byteorder: &str,
        #[keyword]
        #[default(false)]
        signed: bool,
    ) -> PyResult<Ref<Bytes>> {
        let is_big_endian = is_big_endian(byteorder)?;
        let is_negative = this.is_negative();
        if length < 0 {
            bail!(ValueError, "length argument must be non-negative");
        } else if is_negative && !signed {
            bail!(OverflowError, "can't convert negative int to unsigned");
        }
        // Two's complement is the inverse of the bytes of `~this`.
        let plain = if is_negative { !this.big().into_owned() } else { this.big().into_owned() };
        let plain = Int::from(&plain);
        if (plain.bit_length() + u64::from(signed && !this.is_zero())).div_ceil(8) > length as u64 {
            bail!(OverflowError, "int too big to convert");
        }
        let mut bytes = plain.magnitude().to_le_bytes().into_vec();
        bytes.resize(limits::check_size(length as u64, 1), 0);
        if is_negative {
            bytes.iter_mut().for_each(|byte| *byte = !*byte);
        }
        if is_big_endian {
            bytes.reverse();
        }
        Ok(Bytes::new(bytes))
    }

    fn from_bytes(
        class: &Ref<Class>,
        #[named] bytes: &Value,
        #[default("big")] byteorder: &str,
        #[keyword]
        #[default(false)]
        signed: bool,
    ) -> PyResult {
        let is_big_endian = is_big_endian(byteorder)?;
        let bytes = match bytes {
            _ if bytes.exact::<Bytes>().is_some() => bytes.clone(),
            _ if bytes.has_index() || bytes.as_str().is_some() => {
                bail!(TypeError, "cannot convert '{}' object to bytes", bytes.type_name())
            }
            _ => BYTES.get().into_value().call1(bytes)?,
        };
        let bytes = Buffer::of(&bytes)?;
        let mut number =
            IBig::from(if is_big_endian { UBig::from_be_bytes(&bytes) } else { UBig::from_le_bytes(&bytes) });
        let top = if is_big_endian { bytes.first() } else { bytes.last() };
        if signed && top.is_some_and(|&byte| byte >= 0x80) {
            number -= IBig::ONE << (bytes.len() * 8);
        }
        let number = Value::big_int(number);
        if class.is(&INT) { Ok(number) } else { class.as_value().call1(&number) }
    }
}
