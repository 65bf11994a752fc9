//! Between integers and text.

use std::cell::Cell;

use super::bit_length;
use crate::prelude::*;
use crate::types::numeric::{normalise, split_sign, without_underscores};

/// The most digits that convert in a base that is not a power of two; 0 for no limit.
pub static MAX_STR_DIGITS: Global<Cell<u32>> = Global::new(Cell::new(4300));

fn check_digit_count(count: u64, is_shown: bool) -> PyResult<()> {
    let limit = MAX_STR_DIGITS.get();
    if limit != 0 && count > limit.into() {
        let found = if is_shown { format!(": value has {count} digits") } else { String::new() };
        bail!(
            ValueError,
            "Exceeds the limit ({limit} digits) for integer string conversion{found}; \
             use sys.set_int_max_str_digits() to increase the limit"
        );
    }
    Ok(())
}

pub fn to_decimal(number: &IBig) -> PyResult<String> {
    let at_least = bit_length(number) * 3 / 10;
    check_digit_count(at_least, false)?;
    limits::check_size(at_least, 3);
    let text = number.to_string();
    check_digit_count(split_sign(&text).1.len() as u64, false)?;
    Ok(text)
}

/// `int(text, base)`.
pub fn parse(text: &str, base: u32) -> PyResult {
    read(text, base)?.ok_or_else(|| invalid_literal(&text.into_value(), base))
}

#[cold]
pub(super) fn invalid_literal(source: &Value, base: u32) -> Raised {
    match source.repr() {
        Ok(shown) => error!(ValueError, "invalid literal for int() with base {base}: {:.200}", shown.as_str()),
        Err(raised) => raised,
    }
}

/// `None` if the text is malformed. The base is 0, or from 2 to 36.
pub(super) fn read(text: &str, base: u32) -> PyResult<Option<Value>> {
    if base == 10
        && text.len() < 20
        && let Ok(number) = text.parse()
    {
        return Ok(Some(Value::int(number)));
    }
    let text = normalise(text);
    let (is_negative, unsigned) = split_sign(&text);
    let prefixed = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => Some(16),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'b' | b'B', ..] => Some(2),
        _ => None,
    };
    let (radix, digits) = match prefixed {
        Some(radix) if base == 0 || base == radix => (radix, unsigned[2..].strip_prefix('_').unwrap_or(&unsigned[2..])),
        _ if base != 0 => (base, unsigned),
        // It would look like C's octal.
        _ if unsigned.starts_with('0') && unsigned.contains(|digit| digit != '0' && digit != '_') => return Ok(None),
        _ => (10, unsigned),
    };
    let Some(digits) = without_underscores(digits, radix) else { return Ok(None) };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Ok(None);
    }
    if !radix.is_power_of_two() {
        check_digit_count(digits.len() as u64, true)?;
    }
    let magnitude = IBig::from_str_radix(&digits, radix).ok();
    Ok(magnitude.map(|magnitude| Value::big_int(if is_negative { -magnitude } else { magnitude })))
}
