//! What a run is to do, read from the arguments that every way of running code shares.

use std::ffi::{c_char, c_void};

use fuelbox::{Answer, Key, Limits, Module, Value};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::boundary::{bytes, object, optional_object, text};
use crate::error::Error;
use crate::limits::StatedLimits;

#[derive(Clone)]
pub struct Work {
    start: Start,
    limits: Option<Limits>,
}

#[derive(Clone)]
enum Start {
    Code(Code),
    Resumption { suspended: Vec<u8>, answer: Answer },
}

#[derive(Clone)]
struct Code {
    source: String,
    /// In place of the source.
    module: Option<Module>,
    inputs: Vec<(String, Value)>,
    stdin: String,
    arguments: Vec<String>,
    file_name: Option<String>,
    key: Option<Key>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct CodeOptions<'a> {
    #[serde(borrow)]
    inputs: Option<&'a RawValue>,
    stdin: Option<String>,
    arguments: Option<Vec<String>>,
    file_name: Option<String>,
    key: Option<String>,
    caller: Option<String>,
    limits: Option<StatedLimits>,
}

/// All else is the suspended run's.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ResumptionOptions {
    limits: Option<StatedLimits>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum GivenAnswer<'a> {
    #[serde(borrow)]
    Value(&'a RawValue),
    Error(String),
}

impl Work {
    pub unsafe fn code(code: *const c_char, options: *const c_char) -> Result<Self, Error> {
        unsafe { Self::with_options(text(code, "code")?.to_owned(), None, options) }
    }

    pub unsafe fn exec(module: &Module, options: *const c_char) -> Result<Self, Error> {
        unsafe { Self::with_options(String::new(), Some(module.clone()), options) }
    }

    unsafe fn with_options(source: String, module: Option<Module>, options: *const c_char) -> Result<Self, Error> {
        let options: CodeOptions = unsafe { optional_object(options, "options") }?;
        let code = Code {
            source,
            module,
            inputs: options.inputs.map(inputs).transpose()?.unwrap_or_default(),
            stdin: options.stdin.unwrap_or_default(),
            arguments: options.arguments.unwrap_or_default(),
            file_name: options.file_name,
            key: key(options.key, options.caller)?,
        };
        Self::new(Start::Code(code), options.limits)
    }

    pub unsafe fn resumption(
        suspended: *const c_void,
        length: usize,
        answer: *const c_char,
        options: *const c_char,
    ) -> Result<Self, Error> {
        let suspended = unsafe { bytes(suspended, length, "suspended") }?.to_vec();
        let answer = match unsafe { object(answer, "answer") }? {
            GivenAnswer::Value(json) => Answer::Value(Value::from_json(json.get())?),
            GivenAnswer::Error(message) => Answer::Error(message),
        };
        let options: ResumptionOptions = unsafe { optional_object(options, "options") }?;
        Self::new(Start::Resumption { suspended, answer }, options.limits)
    }

    fn new(start: Start, limits: Option<StatedLimits>) -> Result<Self, Error> {
        Ok(Self { start, limits: limits.map(StatedLimits::parse).transpose()? })
    }

    pub fn is_resumption(&self) -> bool {
        matches!(self.start, Start::Resumption { .. })
    }

    pub fn into_request(self) -> fuelbox::Request {
        let request = match self.start {
            Start::Code(code) => code.into_request(),
            Start::Resumption { suspended, answer } => fuelbox::Request::resume(suspended, answer),
        };
        self.limits.into_iter().fold(request, |request, lower| request.limits(|limits| *limits = lower))
    }
}

impl Code {
    fn into_request(self) -> fuelbox::Request {
        let request = match &self.module {
            Some(module) => fuelbox::Request::exec(module, self.arguments),
            None => fuelbox::Request::new(self.source).arguments(self.arguments),
        };
        let request = request.stdin(self.stdin);
        let request = self.inputs.into_iter().fold(request, |request, (name, value)| request.input(name, value));
        let request = self.file_name.into_iter().fold(request, fuelbox::Request::file_name);
        self.key.into_iter().fold(request, fuelbox::Request::key)
    }
}

pub fn key(name: Option<String>, caller: Option<String>) -> Result<Option<Key>, Error> {
    if name.is_none() && caller.is_some() {
        return Err(Error::input("`options`: `caller` scopes a `key`, and there is none"));
    }
    Ok(name.map(|name| Key::new(name).caller(caller.unwrap_or_default())))
}

fn inputs(json: &RawValue) -> Result<Vec<(String, Value)>, Error> {
    let wrong = || Error::input("`options`: `inputs` must be an object of names and values");
    let Value::Dict(entries) = Value::from_json(json.get())? else { return Err(wrong()) };
    entries.into_iter().map(|(name, value)| Ok((name.as_str().ok_or_else(wrong)?.to_owned(), value))).collect()
}
