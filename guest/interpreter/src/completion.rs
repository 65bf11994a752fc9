//! Reporting how a run ended.

use fuelbox_runtime::code_point::is_surrogate;
use fuelbox_runtime::host::{self, Completion, Limits, Success};
use fuelbox_runtime::import::import;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::exception::Exception;
use fuelbox_runtime::types::int::MAX_STR_DIGITS;

use crate::values;

/// The longest message or traceback, in bytes.
const REPORT_SIZE: usize = 64 << 10;

/// The longest integer that a result spells out.
const REPORTED_DIGITS: u32 = 1_000_000;

pub fn of(result: PyResult, limits: &Limits) -> Completion {
    match result.map_err(Raised::take) {
        Ok(value) => success(&value, limits),
        Err(exception) => match exit_code(&exception) {
            Some(0) => success(&Value::NONE, limits),
            exit_code => failure(&exception, exit_code),
        },
    }
}

fn success(value: &Value, limits: &Limits) -> Completion {
    let size = usize::try_from(limits.result_size).unwrap_or(usize::MAX);
    // The limit on digits guards against slow conversions, which fuel does here.
    let digits = MAX_STR_DIGITS.replace(REPORTED_DIGITS);
    let repr = value.repr();
    MAX_STR_DIGITS.set(digits);
    let repr = match repr {
        Ok(repr) => presentable(&repr, size),
        // A program is not at fault for a last expression that nobody asked it to print.
        Err(raised) => format!("<{} whose repr raised {}>", value.type_name(), summary(&raised.take())),
    };
    Completion::Returned(Success { value: values::encode(value, size), repr })
}

/// Cut to size, and with lone surrogates spelt out.
fn presentable(text: &str, size: usize) -> String {
    let mut shown = text[..text.floor_char_boundary(size)].to_owned();
    let left_out = text.len() - shown.len();
    if !shown.is_ascii() && shown.contains(is_surrogate) {
        shown = shown.chars().map(|it| if is_surrogate(it) { ops::escape(it) } else { it.into() }).collect();
    }
    if left_out > 0 {
        shown += &format!("… (cut: {left_out} more bytes)");
    }
    shown
}

fn exit_code(exception: &Ref<Exception>) -> Option<i32> {
    let code = exception
        .as_value()
        .is_instance(Exc::SystemExit.get())
        .then(|| exception.detail("code").unwrap_or_default())?;
    Some(if code.is_none() { 0 } else { code.as_i64().and_then(|code| code.try_into().ok()).unwrap_or(1) })
}

pub fn message(exception: &Ref<Exception>) -> String {
    let text = exception.as_value().to_str();
    text.map_or_else(|_| "<exception str() failed>".into(), |text| presentable(&text, REPORT_SIZE))
}

pub fn summary(exception: &Ref<Exception>) -> String {
    format!("{}: {}", exception.as_value().class().name(), message(exception))
}

fn failure(exception: &Ref<Exception>, exit_code: Option<i32>) -> Completion {
    // The program may have lowered the limit, or the policy set it, below what reporting needs.
    limits::set_recursion_limit(1000);
    let message = message(exception);
    let traceback = match exception.detail("code").filter(|_| exit_code.is_some()) {
        Some(code) if code.is_int() => String::new(),
        Some(_) => format!("{message}\n"),
        None => import("traceback")
            .and_then(|traceback| traceback.call_method(name!("_report"), &[exception.to_value()])?.to_str())
            .map_or_else(|_| summary(exception) + "\n", |report| presentable(&report, REPORT_SIZE)),
    };
    let refusal = refusal(exception);
    let kind = exception.as_value().class().name().to_string();
    Completion::Raised(host::Exception { kind, message, traceback, exit_code, refusal })
}

/// The text of the refusal that this is, or of the first one in a group such as `asyncio.TaskGroup` raises.
fn refusal(exception: &Ref<Exception>) -> Option<String> {
    if let Some(refusal) = exception.detail("refusal") {
        return refusal.as_str().map(str::to_owned);
    }
    let members = exception.detail("exceptions")?;
    let _nested = limits::nest("").map_err(Raised::take).ok()?;
    members.downcast::<Tuple>()?.iter().find_map(|member| refusal(member.downcast()?))
}
