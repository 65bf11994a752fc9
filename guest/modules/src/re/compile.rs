//! From pattern text to a `Pattern`, through a cache.

use std::cell::OnceCell;

use fuelbox_regex::{Encoding, Error, ErrorKind, Regex};
use fuelbox_runtime::import::import;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::Bytes;

use super::pattern::Pattern;

const CACHE_LEN: usize = 512;

static CACHE: Global<OnceCell<Ref<Dict>>> = Global::new(OnceCell::new());

pub fn purge() {
    CACHE.get().inspect(|cache| cache.clear());
}

pub fn compile(source: &Value, flags: i64) -> PyResult<Ref<Pattern>> {
    if let Some(pattern) = source.exact::<Pattern>() {
        if flags != 0 {
            bail!(ValueError, "cannot process flags argument with a compiled pattern");
        }
        return Ok(pattern.clone());
    }
    let is_own_key = flags == 0 && source.exact::<Str>().is_some();
    let key = if is_own_key { source.clone() } else { tuple![source, flags, source.class()] };
    let cache = CACHE.get_or_init(Dict::new);
    if let Some(pattern) = cache.get(&key)?.as_ref().and_then(Value::exact::<Pattern>) {
        return Ok(pattern.clone());
    }
    let pattern = Pattern::new(source.clone(), build(source, flags)?);
    if cache.len() >= CACHE_LEN
        && let Some((oldest, _)) = cache.next_entry(&mut 0)
    {
        cache.remove(&oldest)?;
    }
    cache.set(key, pattern.to_value())?;
    Ok(pattern)
}

fn build(source: &Value, flags: i64) -> PyResult<Regex> {
    let (text, encoding) = match (source.as_str(), source.downcast::<Bytes>()) {
        (Some(text), _) => (text.as_bytes(), Encoding::Utf8),
        (_, Some(bytes)) => (&bytes[..], Encoding::Bytes),
        _ => bail!(TypeError, "first argument must be string or compiled pattern"),
    };
    let flags = i32::try_from(flags).map_err(|_| error!(OverflowError, "Python int too large to convert to C int"))?;
    Regex::compile(text, encoding, flags.cast_unsigned()).map_err(|error| raise(&error, source))
}

/// Raises the error for a pattern or a template.
pub fn raise(error: &Error, source: &Value) -> Raised {
    let class = match error.kind {
        ErrorKind::Value => Exc::ValueError,
        ErrorKind::Overflow => Exc::OverflowError,
        ErrorKind::Index => Exc::IndexError,
        ErrorKind::Recursion => Exc::RecursionError,
        ErrorKind::Pattern => {
            let source = error.position.map(|_| source);
            let arguments = [error.message.as_str().into_value(), source.into_value(), error.position.into_value()];
            let exception = import("re").and_then(|re| re.call_method(name!("PatternError"), &arguments));
            return exception.map_or_else(|raised| raised, |exception| Raised::from_value(&exception));
        }
    };
    class.raise(format_args!("{error}"))
}
