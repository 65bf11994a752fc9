//! What JavaScript asks for, as the library's request or command.

use fuelbox::pull::RunBuilder;
use fuelbox::{Answer, Call, Key, Module, Request, Value};
use napi::Result;
use napi_derive::napi;

use crate::error;
use crate::value::{self, Bytes};

/// JavaScript has checked the types, so that its messages name the embedder's own options.
#[napi(object, object_to_js = false)]
pub struct RequestFields {
    /// Code, or the name of a command.
    pub source: String,
    /// A WASI program, in place of the code: its path, or else its binary. Its arguments are `argv`.
    pub module_path: Option<String>,
    pub module_binary: Option<Bytes>,
    /// An encoded dict: variables, or a command's arguments.
    pub inputs: Option<Bytes>,
    pub key: Option<String>,
    pub caller: Option<String>,
    pub stdin: Option<Bytes>,
    pub argv: Option<Vec<String>>,
    pub file_name: Option<String>,
    /// Each key with its amount, as a policy file would have it.
    pub limits: Option<Vec<(String, String)>>,
    pub row_fuel: Option<String>,
    pub resumption: Option<Resumption>,
    pub streams: bool,
    pub asks: bool,
}

#[napi(object, object_to_js = false)]
pub struct Resumption {
    pub suspended: Bytes,
    /// Encoded.
    pub answer: Bytes,
    /// The message of the tool's error, which takes the answer's place.
    pub error: Option<String>,
}

impl RequestFields {
    pub fn builder(&self) -> RunBuilder {
        RunBuilder::new().output(self.streams).questions(self.asks)
    }

    /// `formula` is what the source has been prepared as.
    pub fn into_request(
        self,
        tools: Vec<fuelbox::Tool>,
        formula: Option<fuelbox::Formula>,
        max_bytes: u64,
    ) -> Result<Request> {
        let (inputs, key) = (self.inputs(max_bytes)?, self.key());
        let opened = self.module_path.map(Module::open).transpose().map_err(error::raise)?;
        let module = opened.or(self.module_binary.map(|bytes| Module::new("program.wasm", bytes.0)));
        let arguments = self.argv.unwrap_or_default();
        let mut request = match (self.resumption, formula, module) {
            (Some(Resumption { suspended, answer, error }), ..) => {
                let answer = Answer::Value(value::decode(&answer, max_bytes, "the answer")?);
                Request::resume(suspended.0, error.map_or(answer, Answer::Error))
            }
            (None, Some(formula), _) => Request::from(&formula),
            (None, None, Some(module)) => Request::exec(&module, arguments),
            (None, None, None) => Request::new(self.source).arguments(arguments),
        };
        for (name, value) in inputs {
            request = request.input(name.as_str().unwrap_or_default(), value);
        }
        for (key, amount) in self.limits.unwrap_or_default() {
            let mut result = Ok(());
            request = request.limits(|limits| result = limits.set(&key, &amount));
            result.map_err(|cause| error::input(format!("{key}: {cause}")))?;
        }
        if let Some(amount) = self.row_fuel {
            let fuel = fuelbox::parse_count(&amount).map_err(|cause| error::input(format!("rowFuel: {cause}")))?;
            request = request.row_fuel(fuel);
        }
        request = self.stdin.into_iter().fold(request, |request, bytes| request.stdin(bytes.0));
        request = self.file_name.into_iter().fold(request, Request::file_name);
        Ok(tools.into_iter().fold(key.into_iter().fold(request, Request::key), Request::tool))
    }

    pub fn into_call(self, max_bytes: u64) -> Result<Call> {
        let (arguments, key) = (Value::Dict(self.inputs(max_bytes)?), self.key());
        Ok(key.into_iter().fold(Call::new(self.source, arguments), Call::key))
    }

    fn inputs(&self, max_bytes: u64) -> Result<Vec<(Value, Value)>> {
        match self.inputs.as_ref().map(|bytes| value::decode(bytes, max_bytes, "the inputs")).transpose()? {
            Some(Value::Dict(entries)) => Ok(entries),
            _ => Ok(Vec::new()),
        }
    }

    fn key(&self) -> Option<Key> {
        self.key.clone().map(|name| self.caller.clone().into_iter().fold(Key::new(name), Key::caller))
    }
}
