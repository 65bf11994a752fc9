//! Converting one value to a scalar type, by the rules of pydantic's lax mode.

use fuelbox_core::Value;
use speedate::{Date, DateTime, Duration, Time};

const FRACTION: &str = "fractions.Fraction";

/// `kind` is a type of JSON Schema, or the tag of a tagged object.
pub(super) fn is_of(kind: &str, value: &Value) -> bool {
    match (kind, value) {
        ("integer", Value::Float(number)) => number.fract() == 0.0,
        ("number", Value::Float(number)) => number.is_finite(),
        ("integer" | "number", Value::Int(_) | Value::BigInt(_))
        | ("null", Value::None)
        | ("boolean", Value::Bool(_))
        | ("string", Value::Str(_)) => true,
        _ => type_name(value).eq_ignore_ascii_case(kind),
    }
}

/// `has_format` says that a string stands for something else, such as a date.
pub(super) fn convert(kind: &str, has_format: bool, value: &Value) -> Option<Value> {
    let text = value.as_str().map(str::trim);
    Some(match (kind, value) {
        ("boolean", _) => to_bool(value)?.into(),
        ("integer", _) => to_integer(value)?,
        ("number", _) => to_float(value).filter(|number| number.is_finite())?.into(),
        ("float", _) => to_float(value)?.into(),
        ("complex", _) => Value::Complex(to_float(value)?, 0.0),
        ("decimal", _) => Value::Decimal(to_decimal(value)?),
        ("bytes", Value::Str(text)) => Value::Bytes(text.clone().into()),
        ("string", Value::Bytes(bytes)) => str::from_utf8(bytes).ok()?.into(),
        ("string", _) if has_format => to_text(value)?.into(),
        ("date", _) => {
            let DateTime { date, time } = to_datetime(value)?;
            (time.total_seconds() == 0 && time.microsecond == 0).then(|| Value::Date(date.to_string()))?
        }
        ("datetime", _) => Value::DateTime { iso: with_offset(to_datetime(value)?), zone: None },
        ("time", _) => Value::Time(with_offset(Time::parse_str(text?).ok()?)),
        ("timedelta", _) => to_timedelta(value)?,
        _ => return None,
    })
}

pub(super) fn type_name(value: &Value) -> &str {
    match value {
        Value::None => "None",
        Value::Bool(_) => "bool",
        Value::Int(_) | Value::BigInt(_) => "int",
        Value::Float(_) => "float",
        Value::Complex(..) => "complex",
        Value::Str(_) => "str",
        Value::Bytes(_) => "bytes",
        Value::List(_) => "list",
        Value::Tuple(_) => "tuple",
        Value::Dict(_) => "dict",
        Value::Set(_) => "set",
        Value::FrozenSet(_) => "frozenset",
        Value::Decimal(_) => "Decimal",
        Value::Date(_) => "date",
        Value::Time(_) => "time",
        Value::DateTime { .. } => "datetime",
        Value::TimeDelta { .. } => "timedelta",
        Value::Dataclass { class, .. } | Value::Object { class, .. } => class.rsplit('.').next().unwrap_or(class),
        _ => "object",
    }
}

fn fraction(value: &Value) -> Option<(&Value, &Value)> {
    let Value::Dataclass { class, fields } = value else { return None };
    let [(_, numerator), (_, denominator)] = &fields[..] else { return None };
    (class == FRACTION).then_some((numerator, denominator))
}

fn to_bool(value: &Value) -> Option<bool> {
    match value.as_str().map(str::to_ascii_lowercase).as_deref() {
        Some("1" | "on" | "t" | "true" | "y" | "yes") => Some(true),
        Some("0" | "off" | "f" | "false" | "n" | "no") => Some(false),
        Some(_) => None,
        None => to_integer(value)?.as_i64().filter(|number| (0..2).contains(number)).map(|number| number == 1),
    }
}

fn to_integer(value: &Value) -> Option<Value> {
    if let Some((numerator, denominator)) = fraction(value) {
        return (*denominator == Value::Int(1)).then(|| to_integer(numerator))?;
    }
    if let Value::Bool(truth) = value {
        return Some(Value::Int((*truth).into()));
    }
    let digits = to_decimal(value)?;
    let (whole, rest) = digits.split_once('.').unwrap_or((&digits, ""));
    let number = whole.parse().map(Value::Int).ok().or_else(|| Value::from_untagged_json(whole).ok());
    number.filter(|it| matches!(it, Value::Int(_) | Value::BigInt(_)) && rest.bytes().all(|digit| digit == b'0'))
}

fn to_float(value: &Value) -> Option<f64> {
    match (value, fraction(value)) {
        (_, Some((numerator, denominator))) => {
            Some(to_float(numerator)? / to_float(denominator)?).filter(|it| !it.is_nan())
        }
        (Value::Bool(truth), _) => Some(u8::from(*truth).into()),
        (Value::Str(text) | Value::Decimal(text), _) => text.trim().parse().ok(),
        _ => to_decimal(value)?.parse().ok(),
    }
}

/// The digits of a finite number.
fn to_decimal(value: &Value) -> Option<String> {
    match value {
        Value::Int(number) => Some(number.to_string()),
        Value::BigInt(number) if number.to_le_bytes().len() <= 128 => Some(number.to_string()),
        Value::Float(number) if number.is_finite() => Some(format!("{number:?}")),
        Value::Str(text) | Value::Decimal(text) => {
            text.trim().parse::<f64>().is_ok_and(f64::is_finite).then(|| text.trim().into())
        }
        _ => None,
    }
}

fn to_text(value: &Value) -> Option<String> {
    match value {
        Value::Date(text) | Value::Time(text) | Value::DateTime { iso: text, .. } | Value::Decimal(text) => {
            Some(text.clone())
        }
        &Value::TimeDelta { days, seconds, microseconds } => {
            let total = (i128::from(days) * 86_400 + i128::from(seconds)) * 1_000_000 + i128::from(microseconds);
            let (seconds, microseconds) = (total.abs() / 1_000_000, (total.abs() % 1_000_000) as u32);
            let span = Duration::new(total >= 0, (seconds / 86_400) as u32, (seconds % 86_400) as u32, microseconds);
            span.ok().map(|span| span.to_string())
        }
        _ => fraction(value).and_then(|(top, bottom)| Some(format!("{}/{}", to_decimal(top)?, to_decimal(bottom)?))),
    }
}

/// Text must be ISO 8601. Digits such as "20240102" would otherwise pass for a timestamp.
fn to_datetime(value: &Value) -> Option<DateTime> {
    let moment = match value {
        Value::Str(text) | Value::Date(text) | Value::DateTime { iso: text, .. } => {
            let text = text.trim();
            let midnight = Date::parse_str_rfc3339(text).map(|date| format!("{date}T00:00"));
            DateTime::parse_str_rfc3339(midnight.as_deref().unwrap_or(text)).ok()?
        }
        Value::Int(_) | Value::Float(_) => {
            let mut moment = DateTime::parse_str(&to_decimal(value)?).ok()?;
            moment.time.tz_offset = Some(0);
            moment
        }
        _ => return None,
    };
    (moment.date.year > 0).then_some(moment)
}

/// Python before 3.11 does not read `Z`.
fn with_offset(time: impl ToString) -> String {
    time.to_string().replace('Z', "+00:00")
}

fn to_timedelta(value: &Value) -> Option<Value> {
    let total = match value {
        Value::Str(text) => {
            let span = Duration::parse_str(text.trim()).ok()?;
            i128::from(span.signed_total_seconds()) * 1_000_000 + i128::from(span.signed_microseconds())
        }
        Value::Int(seconds) => i128::from(*seconds) * 1_000_000,
        Value::Float(seconds) if seconds.is_finite() => (seconds * 1e6).round() as i128,
        _ => return None,
    };
    let (days, rest) = (total.div_euclid(86_400_000_000), total.rem_euclid(86_400_000_000));
    let days = i32::try_from(days).ok().filter(|days| days.unsigned_abs() <= 999_999_999)?;
    Some(Value::TimeDelta { days, seconds: (rest / 1_000_000) as u32, microseconds: (rest % 1_000_000) as u32 })
}
