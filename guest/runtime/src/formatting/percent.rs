//! The `%` operator of `str`, `bytes` and `bytearray`.

use fuelbox_text::format::percent::{Amount, Directive, Template};
use fuelbox_text::methods::Text;

use super::{character, checked_width, raise, with_digits};
use crate::code_point;
use crate::prelude::*;
use crate::types::bytes::{Buffer, Bytes};
use crate::types::int::INT;
use crate::types::str::only_char;

/// What differs between templates of text and of bytes.
pub(crate) trait Flavor: Text {
    const NAME: &str;

    fn key(&self) -> Value;

    /// Whether a value of this kind is an argument rather than a mapping, though it has `__getitem__`.
    fn is_scalar(value: &Value) -> bool;

    /// Handles the conversions that are not numeric. `offset` is where the conversion is in this template.
    fn push_other(
        &self,
        out: &mut Self::Buffer,
        directive: &mut Directive,
        offset: usize,
        value: &Value,
    ) -> PyResult<()>;

    fn to_f64(value: &Value) -> PyResult<f64> {
        value.to_f64()
    }
}

fn unsupported(conversion: char, index: usize) -> Raised {
    let shown = if matches!(conversion, '\x1f'..='~') { conversion } else { '?' };
    let point = code_point::from_char(conversion);
    error!(ValueError, "unsupported format character '{shown}' ({point:#x}) at index {index}")
}

impl Flavor for str {
    const NAME: &str = "string";

    fn key(&self) -> Value {
        self.into_value()
    }

    fn is_scalar(value: &Value) -> bool {
        value.as_str().is_some()
    }

    fn push_other(&self, out: &mut String, directive: &mut Directive, offset: usize, value: &Value) -> PyResult<()> {
        let text = match self[offset..].chars().next().unwrap_or_default() {
            's' => value.to_str()?,
            'r' => value.repr()?,
            'a' => value.ascii()?,
            'c' => {
                directive.precision = None;
                Str::from_char(match only_char(value) {
                    Some(character) => character,
                    None if value.has_index() => character(&value.to_index()?)?,
                    None => bail!(TypeError, "%c requires int or char"),
                })
            }
            other => return Err(unsupported(other, self[..offset].chars().count())),
        };
        directive.push_text(out, text.as_str()).map_err(raise)
    }
}

impl Flavor for [u8] {
    const NAME: &str = "bytes";

    fn key(&self) -> Value {
        Bytes::new(self).into()
    }

    fn is_scalar(value: &Value) -> bool {
        value.as_str().is_some() || Buffer::of_string(value).is_some()
    }

    fn push_other(&self, out: &mut Vec<u8>, directive: &mut Directive, offset: usize, value: &Value) -> PyResult<()> {
        let bytes = match self[offset] {
            b's' | b'b' => match (Bytes::from_special(value)?, Buffer::try_of(value)?) {
                (Some(bytes), _) => bytes.to_vec(),
                (_, Some(bytes)) => bytes.to_vec(),
                _ => {
                    let wanted = "a bytes-like object, or an object that implements __bytes__";
                    bail!(TypeError, "%b requires {wanted}, not '{}'", value.type_name())
                }
            },
            b'r' | b'a' => value.ascii()?.as_bytes().to_vec(),
            b'c' => {
                directive.precision = None;
                match Buffer::of_string(value).as_deref() {
                    Some(&[byte]) => vec![byte],
                    _ if value.has_index() => match u8::try_from(value.to_clamped_i64()?) {
                        Ok(byte) => vec![byte],
                        Err(_) => bail!(OverflowError, "%c arg not in range(256)"),
                    },
                    _ => bail!(TypeError, "%c requires an integer in range(256) or a single byte"),
                }
            }
            other => return Err(unsupported(other.into(), offset)),
        };
        directive.push_text(out, &bytes[..]).map_err(raise)
    }

    fn to_f64(value: &Value) -> PyResult<f64> {
        let number = crate::error::ignoring(Exc::Exception, value.to_f64())?;
        number.ok_or_else(|| error!(TypeError, "float argument required, not {}", value.type_name()))
    }
}

fn integer(value: &Value, conversion: u8) -> PyResult {
    let is_decimal = matches!(conversion, b'd' | b'i' | b'u');
    if value.is_int() {
        Ok(value.clone())
    } else if is_decimal && value.class().lookup(name!("__int__")).is_some() {
        INT.get().to_ref().as_value().call1(value)
    } else if value.has_index() {
        value.to_index()
    } else {
        let wanted = if is_decimal { "a real number" } else { "an integer" };
        bail!(TypeError, "%{} format: {wanted} is required, not {}", char::from(conversion), value.type_name())
    }
}

/// The values that are left for directives to take.
struct Supply<'a> {
    rest: &'a [Value],
    /// What the key of the current directive found.
    keyed: Option<Value>,
}

impl Supply<'_> {
    fn take(&mut self) -> PyResult {
        let next = self.keyed.take().or_else(|| self.rest.split_off_first().cloned());
        next.ok_or_else(|| error!(TypeError, "not enough arguments for format string"))
    }

    fn amount(&mut self, amount: Amount) -> PyResult<i64> {
        match amount {
            Amount::Given(amount) => Ok(amount as i64),
            Amount::FromArgument => match self.take()? {
                value if value.is_int() => value.to_i64(),
                _ => bail!(TypeError, "* wants int"),
            },
        }
    }
}

pub(crate) fn push_percent<T: Flavor + ?Sized>(out: &mut T::Buffer, text: &T, values: &Value) -> PyResult<()> {
    let tuple = values.downcast::<Tuple>();
    let is_mapping =
        || tuple.is_none() && !T::is_scalar(values) && values.class().lookup(name!("__getitem__")).is_some();
    let mut supply = Supply { rest: tuple.map_or(std::slice::from_ref(values), |tuple| tuple), keyed: None };
    let mut template = Template::new(text);
    while template.advance(out) {
        if template.has_key() {
            if !is_mapping() {
                bail!(TypeError, "format requires a mapping");
            }
            supply = Supply { rest: &[], keyed: Some(values.get_item(&template.key().map_err(raise)?.key())?) };
        }
        let mut directive = template.flags();
        let width = supply.amount(template.width().map_err(raise)?)?;
        directive.left |= width < 0;
        directive.width = checked_width(width.saturating_abs());
        if let Some(precision) = template.precision().map_err(raise)? {
            let precision = i32::try_from(supply.amount(precision)?);
            let precision = precision.map_err(|_| error!(OverflowError, "Python int too large to convert to C int"))?;
            directive.precision = Some(precision.max(0) as usize);
        }
        let (conversion, offset) = template.conversion().map_err(raise)?;
        let value = supply.take()?;
        let radix = match conversion {
            b'd' | b'i' | b'u' => 10,
            b'x' | b'X' => 16,
            b'o' => 8,
            b'e'..=b'g' | b'E'..=b'G' => {
                directive.push_float::<T>(out, conversion, T::to_f64(&value)?).map_err(raise)?;
                continue;
            }
            _ => {
                text.push_other(out, &mut directive, offset, &value)?;
                continue;
            }
        };
        with_digits(&integer(&value, conversion)?, radix, |negative, digits| {
            directive.push_integer::<T>(out, conversion, negative, digits)
        })?;
    }
    if !supply.rest.is_empty() && !is_mapping() {
        bail!(TypeError, "not all arguments converted during {} formatting", T::NAME);
    }
    Ok(())
}
