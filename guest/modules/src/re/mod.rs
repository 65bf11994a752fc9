//! `_re`: all of `re` but its flags and its exception, which are written in Python.

mod compile;
mod found;
mod pattern;
mod scan;
mod subject;
mod substitute;

use compile::compile;
use found::Match;
use fuelbox_regex::Mode;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::{Buffer, Bytes};
use pattern::{Pattern, PatternMethods};
use scan::Scanner;

pub static MODULE: ModuleDef =
    ModuleDef::new("_re").functions(&[Functions::TABLE]).classes(&[&pattern::PATTERN, &found::MATCH]);

const END: i64 = i64::MAX;

fn is_special(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ' | b'#' | b'$' | b'&' | b'('..=b'+' | b'-' | b'.' | b'?' | b'['..=b'^' | b'{'..=b'~')
}

fn escape(text: &[u8]) -> Vec<u8> {
    text.iter().flat_map(|&byte| is_special(byte).then_some(b'\\').into_iter().chain([byte])).collect()
}

/// The error for something that is neither `str` nor bytes-like, where either would do.
fn not_text(value: &Value) -> Raised {
    error!(TypeError, "decoding to str: need a bytes-like object, {} found", value.type_name())
}

#[natives]
impl Functions {
    fn compile(#[named] pattern: &Value, #[default(0)] flags: i64) -> PyResult<Ref<Pattern>> {
        compile(pattern, flags)
    }

    fn purge() {
        compile::purge();
    }

    fn escape(#[named] pattern: &Value) -> PyResult {
        if let Some(text) = pattern.as_str() {
            return Ok(String::from_utf8_lossy(&escape(text.as_bytes())).as_ref().into_value());
        }
        Ok(Bytes::new(escape(&Buffer::try_of(pattern)?.ok_or_else(|| not_text(pattern))?)).into())
    }

    fn r#match(#[named] pattern: &Value, string: &Value, #[default(0)] flags: i64) -> PyResult<Option<Ref<Match>>> {
        scan::find(&compile(pattern, flags)?, string, 0..END, Mode::Match)
    }

    fn fullmatch(#[named] pattern: &Value, string: &Value, #[default(0)] flags: i64) -> PyResult<Option<Ref<Match>>> {
        scan::find(&compile(pattern, flags)?, string, 0..END, Mode::FullMatch)
    }

    fn search(#[named] pattern: &Value, string: &Value, #[default(0)] flags: i64) -> PyResult<Option<Ref<Match>>> {
        scan::find(&compile(pattern, flags)?, string, 0..END, Mode::Search)
    }

    fn findall(#[named] pattern: &Value, string: &Value, #[default(0)] flags: i64) -> PyResult<Vec<Value>> {
        PatternMethods::findall(&compile(pattern, flags)?, string, 0, END)
    }

    fn finditer(#[named] pattern: &Value, string: &Value, #[default(0)] flags: i64) -> PyResult<Ref<Scanner>> {
        PatternMethods::finditer(&compile(pattern, flags)?, string, 0, END)
    }

    fn split(
        #[named] pattern: &Value,
        string: &Value,
        #[default(0)] maxsplit: i64,
        #[default(0)] flags: i64,
    ) -> PyResult<Vec<Value>> {
        PatternMethods::split(&compile(pattern, flags)?, string, maxsplit)
    }

    fn sub(
        #[named] pattern: &Value,
        repl: &Value,
        string: &Value,
        #[default(0)] count: i64,
        #[default(0)] flags: i64,
    ) -> PyResult {
        PatternMethods::sub(&compile(pattern, flags)?, repl, string, count)
    }

    fn subn(
        #[named] pattern: &Value,
        repl: &Value,
        string: &Value,
        #[default(0)] count: i64,
        #[default(0)] flags: i64,
    ) -> PyResult {
        PatternMethods::subn(&compile(pattern, flags)?, repl, string, count)
    }
}
