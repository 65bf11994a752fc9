//! The arguments that every way of running code shares.

use std::ffi::c_char;

use fuelbox::{Key, Request, Value};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::boundary::{object, text};
use crate::cancellation::Cancellation;
use crate::error::Error;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Options<'a> {
    #[serde(borrow)]
    inputs: Option<&'a RawValue>,
    stdin: Option<String>,
    arguments: Option<Vec<String>>,
    file_name: Option<String>,
    key: Option<String>,
    caller: Option<String>,
}

pub unsafe fn read(
    code: *const c_char,
    options: *const c_char,
    cancellation: *const Cancellation,
) -> Result<Request, Error> {
    let mut request = Request::new(unsafe { text(code, "code") }?);
    let options: Options = if options.is_null() { Options::default() } else { unsafe { object(options, "options") }? };
    if let Some(inputs) = options.inputs {
        request = with_inputs(request, inputs)?;
    }
    if let Some(name) = options.file_name {
        request = request.file_name(name);
    }
    match (options.key, options.caller) {
        (Some(key), caller) => request = request.key(Key::new(key).caller(caller.unwrap_or_default())),
        (None, Some(_)) => return Err(Error::input("`options`: `caller` scopes a `key`, and there is none")),
        (None, None) => {}
    }
    if let Some(cancellation) = unsafe { cancellation.as_ref() } {
        request = request.cancellation(&cancellation.inner);
    }
    Ok(request.stdin(options.stdin.unwrap_or_default()).arguments(options.arguments.unwrap_or_default()))
}

fn with_inputs(request: Request, inputs: &RawValue) -> Result<Request, Error> {
    let wrong = || Error::input("`options`: `inputs` must be an object of names and values");
    let Value::Dict(entries) = Value::from_json(inputs.get())? else { return Err(wrong()) };
    entries
        .into_iter()
        .try_fold(request, |request, (name, value)| Ok(request.input(name.as_str().ok_or_else(wrong)?, value)))
}
