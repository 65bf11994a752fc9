//! The digits of a float: shortest, fixed, scientific and general.

use std::fmt::Write;

use super::Digits;
use crate::Result;
use crate::methods::layout::push_ascii_run;

/// No float has a digit other than zero this far along.
const EXACT_DIGITS: usize = 1100;

pub fn float_repr(value: f64) -> String {
    let mut out = String::new();
    push_float_repr(&mut out, value);
    out
}

pub fn push_float_repr(out: &mut String, value: f64) {
    if value.is_sign_negative() && !value.is_nan() {
        out.push('-');
    }
    push_shortest(out, value.abs());
}

fn push_shortest(out: &mut String, value: f64) {
    if !value.is_finite() {
        return out.push_str(if value.is_nan() { "nan" } else { "inf" });
    }
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format_finite(value);
    if value == 0.0 || (1e-4..1e16).contains(&value) {
        return out.push_str(text);
    }
    // Python turns to exponents one place sooner than the crate does.
    if let Some(digits) = text.strip_prefix("0.0000") {
        let (first, rest) = digits.split_at(1);
        out.extend([first, if rest.is_empty() { "" } else { "." }, rest]);
        return push_exponent(out, -5);
    }
    let (mantissa, exponent) = split_exponent(text);
    out.push_str(mantissa);
    push_exponent(out, exponent);
}

fn split_exponent(text: &str) -> (&str, i32) {
    text.split_once('e').map_or((text, 0), |(mantissa, exponent)| (mantissa, exponent.parse().unwrap_or(0)))
}

fn push_exponent(out: &mut String, exponent: i32) {
    out.push_str(if exponent < 0 { "e-" } else { "e+" });
    if exponent.abs() < 10 {
        out.push('0');
    }
    out.push_str(Digits::new().of(exponent.unsigned_abs().into(), 10));
}

/// `value * 10^places`, correctly rounded, where integer arithmetic can hold it.
fn scaled(value: f64, places: usize) -> Option<u64> {
    if value == 0.0 {
        return Some(0);
    }
    let shift = 1075_u64.checked_sub(value.to_bits() >> 52).filter(|shift| (1..128).contains(shift))?;
    let mantissa = value.to_bits() & ((1 << 52) - 1) | 1 << 52;
    let product = u128::from(mantissa) * u128::from(10_u64.checked_pow(places.try_into().ok()?)?);
    let to_even = (product >> shift) & 1;
    u64::try_from((product + (1 << (shift - 1)) - 1 + to_even) >> shift).ok()
}

fn push_fixed(out: &mut String, value: f64, places: usize) -> Result<()> {
    let Some(scaled) = scaled(value, places) else {
        let _ = write!(out, "{value:.*}", places.min(EXACT_DIGITS));
        return push_ascii_run::<str>(out, b'0', places.saturating_sub(EXACT_DIGITS));
    };
    let mut buffer = Digits::new();
    let digits = buffer.of(scaled, 10);
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
    out.push_str(if whole.is_empty() { "0" } else { whole });
    if places > 0 {
        out.push('.');
        (fraction.len()..places).for_each(|_| out.push('0'));
        out.push_str(fraction);
    }
    Ok(())
}

/// Appends the mantissa and returns the exponent.
fn push_mantissa(out: &mut String, value: f64, places: usize) -> Result<i32> {
    let start = out.len();
    let _ = write!(out, "{value:.*e}", places.min(EXACT_DIGITS));
    let (mantissa, exponent) = split_exponent(&out[start..]);
    out.truncate(start + mantissa.len());
    push_ascii_run::<str>(out, b'0', places.saturating_sub(EXACT_DIGITS))?;
    Ok(exponent)
}

/// How to write a float's magnitude.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// One of `e`, `f` and `g`, in either case, or `r` for the shortest digits.
    pub kind: char,
    pub precision: usize,
    /// Keeps the decimal point and trailing zeros.
    pub alternate: bool,
    /// Writes a whole number with `.0`.
    pub point_zero: bool,
}

/// The text of `value` without its sign.
pub(super) fn magnitude(value: f64, style: Style) -> Result<String> {
    let value = value.abs();
    let mut out = String::with_capacity(32);
    let mut exponent = None;
    match style.kind.to_ascii_lowercase() {
        _ if !value.is_finite() => push_shortest(&mut out, value),
        'f' => push_fixed(&mut out, value, style.precision)?,
        'e' => exponent = Some(push_mantissa(&mut out, value, style.precision)?),
        'g' => exponent = push_general(&mut out, value, style)?,
        _ => {
            push_shortest(&mut out, value);
            let (mantissa, power) = split_exponent(&out);
            exponent = (power != 0).then_some(power);
            out.truncate(mantissa.strip_suffix(".0").unwrap_or(mantissa).len());
        }
    }
    if (style.alternate || style.point_zero) && value.is_finite() {
        if style.point_zero && exponent.is_none() && !out.contains('.') {
            out.push_str(".0");
        } else if style.alternate && !out.contains('.') {
            out.push('.');
        }
    }
    if let Some(exponent) = exponent {
        push_exponent(&mut out, exponent);
    }
    if style.kind.is_ascii_uppercase() {
        out.make_ascii_uppercase();
    }
    Ok(out)
}

fn push_general(out: &mut String, value: f64, style: Style) -> Result<Option<i32>> {
    let places = style.precision.saturating_sub(1);
    let exponent = push_mantissa(out, value, places)?;
    let decimals = places as i64 - i64::from(exponent);
    let fixed = exponent >= -4 && decimals >= i64::from(style.point_zero);
    if fixed {
        out.clear();
        push_fixed(out, value, decimals as usize)?;
    }
    if !style.alternate && out.contains('.') {
        out.truncate(out.trim_end_matches('0').trim_end_matches('.').len());
    }
    Ok((!fixed).then_some(exponent))
}
