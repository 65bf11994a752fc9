//! Floats from decimal text, and to and from hexadecimal text.

use super::decompose;
use crate::prelude::*;
use crate::types::int::Int;
use crate::types::numeric::{is_ascii_space, normalise, split_sign, without_underscores};

/// `float(text)`, unless it is malformed.
pub fn parse(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| without_underscores(&normalise(text), 10)?.parse().ok())
}

pub(super) fn to_hex(number: f64) -> String {
    let sign = if number.is_sign_negative() { "-" } else { "" };
    match decompose(number.abs()) {
        _ if !number.is_finite() => fuelbox_text::float_repr(number),
        (0, _) => format!("{sign}0x0.0p+0"),
        (mantissa, exponent) => {
            format!("{sign}0x{}.{:013x}p{:+}", mantissa >> 52, mantissa & ((1 << 52) - 1), exponent + 52)
        }
    }
}

pub(super) fn from_hex(text: &str) -> PyResult<f64> {
    let text = text.trim_matches(is_ascii_space).to_ascii_lowercase();
    let (is_negative, unsigned) = split_sign(&text);
    let magnitude = match unsigned {
        "inf" | "infinity" => f64::INFINITY,
        "nan" => f64::NAN,
        _ => match read_hex(unsigned.strip_prefix("0x").unwrap_or(unsigned)) {
            Some(magnitude) if magnitude.is_finite() => magnitude,
            Some(_) => bail!(OverflowError, "hexadecimal value too large to represent as a float"),
            None => bail!(ValueError, "invalid hexadecimal floating-point string"),
        },
    };
    Ok(if is_negative { -magnitude } else { magnitude })
}

fn read_hex(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p').unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (is_negative, exponent) = split_sign(exponent);
    let digits = [whole, fraction].concat();
    if exponent.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let append = |total: i64, digit: char| Some((total * 10 + i64::from(digit.to_digit(10)?)).min(1 << 40));
    let exponent = exponent.chars().try_fold(0, append)? * if is_negative { -1 } else { 1 };
    Some(Int::from(&IBig::from_str_radix(&digits, 16).ok()?).scaled(exponent - 4 * fraction.len() as i64))
}
