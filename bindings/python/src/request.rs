//! Reading a `fuelbox._running.Run` as the library's request or command.

use std::mem;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use fuelbox::pull::RunBuilder;
use fuelbox::{Answer, Call, Key, Module, Request, Value};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::errors::{InputError, raise};
use crate::events::Token;
use crate::formula::Formula;
use crate::job::JobSetup;
use crate::tool::{self, Tool};
use crate::{lock, value};

/// Stops the runs that it was given to, from any thread, whether they are computing or waiting.
#[pyclass(frozen, module = "fuelbox")]
#[derive(Default)]
pub struct Cancellation(Mutex<Runs>);

#[derive(Default)]
struct Runs {
    are_cancelled: bool,
    /// Each job has a cancellation of its own, so that it can also be stopped alone.
    jobs: Vec<Weak<fuelbox::Cancellation>>,
}

#[pymethods]
impl Cancellation {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Stops the runs in progress, and any that start later.
    fn cancel(&self) {
        let runs = mem::replace(&mut *lock(&self.0), Runs { are_cancelled: true, jobs: Vec::new() });
        runs.jobs.iter().filter_map(Weak::upgrade).for_each(|job| job.cancel());
    }

    /// Whether `cancel` has been called.
    #[getter]
    fn cancelled(&self) -> bool {
        lock(&self.0).are_cancelled
    }
}

impl Cancellation {
    fn register(&self, job: &Arc<fuelbox::Cancellation>) {
        let mut runs = lock(&self.0);
        if runs.are_cancelled {
            job.cancel();
        }
        runs.jobs.retain(|job| job.strong_count() > 0);
        runs.jobs.push(Arc::downgrade(job));
    }
}

/// `Run` has checked the types, so that its messages name the embedder's own arguments.
#[derive(FromPyObject)]
pub struct Run<'py> {
    /// Code, or the name of a command.
    source: String,
    /// What the code has been prepared as.
    formula: Option<Bound<'py, Formula>>,
    /// A WASI program, in place of the code. Its arguments are `argv`.
    module: Option<GivenModule<'py>>,
    row_fuel: Option<String>,
    /// Variables, or a command's arguments.
    inputs: Option<Bound<'py, PyDict>>,
    key: Option<(String, String)>,
    cancellation: Option<Bound<'py, Cancellation>>,
    stdin: Option<Bound<'py, PyBytes>>,
    argv: Option<Vec<String>>,
    file_name: Option<String>,
    added_tools: Option<Vec<Bound<'py, Tool>>>,
    /// Each key with its amount, as a policy file would have it.
    limits: Option<Vec<(String, String)>>,
    token: u64,
    asks: bool,
    streams: bool,
    /// The bytes of a suspended run, then its answer, or else the message of its tool's error.
    resumption: Option<(Bound<'py, PyBytes>, Bound<'py, PyAny>, Option<String>)>,
}

#[derive(FromPyObject)]
enum GivenModule<'py> {
    Binary(Bound<'py, PyBytes>),
    Path(PathBuf),
}

impl GivenModule<'_> {
    fn open(&self) -> PyResult<Module> {
        match self {
            Self::Binary(bytes) => Ok(Module::new("program.wasm", bytes.as_bytes())),
            Self::Path(path) => Module::open(path).map_err(raise),
        }
    }
}

impl Run<'_> {
    /// `max_bytes` is the memory limit, which no input that could be used exceeds.
    pub fn into_request(mut self, max_bytes: u64) -> PyResult<(Request, JobSetup)> {
        if let Some((suspended, result, error)) = &self.resumption {
            let result = Answer::Value(value::from_result(result, max_bytes, "the answer")?);
            let (request, setup) = (
                self.narrow(Request::resume(suspended.as_bytes(), error.clone().map_or(result, Answer::Error)))?,
                self.setup(),
            );
            return Ok((setup.builder.attach(request), setup));
        }
        let (inputs, key, setup) = (self.named_values("input", max_bytes)?, self.key(), self.setup());
        let arguments = self.argv.take().unwrap_or_default();
        let mut request = match (&self.module, &self.formula) {
            (Some(module), _) => Request::exec(&module.open()?, arguments),
            (None, Some(formula)) => Request::from(&formula.get().0),
            (None, None) => Request::new(mem::take(&mut self.source)).arguments(arguments),
        };
        if let Some(amount) = &self.row_fuel {
            let fuel =
                fuelbox::parse_count(amount).map_err(|error| InputError::new_err(format!("row_fuel: {error}")))?;
            request = request.row_fuel(fuel);
        }
        let mut request = self.narrow(request)?;
        request = inputs.into_iter().fold(request, |request, (name, value)| request.input(name, value));
        if let Some(stdin) = self.stdin {
            request = request.stdin(stdin.as_bytes());
        }
        if let Some(name) = self.file_name {
            request = request.file_name(name);
        }
        Ok((setup.builder.attach(key.into_iter().fold(request, Request::key)), setup))
    }

    pub fn into_call(self, max_bytes: u64) -> PyResult<(Call, JobSetup)> {
        let arguments = self.named_values("argument", max_bytes)?.into_iter().map(|(name, value)| (name.into(), value));
        let (key, setup) = (self.key(), self.setup());
        let call = Call::new(self.source, Value::Dict(arguments.collect()));
        Ok((setup.builder.attach_call(key.into_iter().fold(call, Call::key)), setup))
    }

    /// Gives the request the run's own tools and limits.
    fn narrow(&self, request: Request) -> PyResult<Request> {
        let tools = tool::cloned(self.added_tools.as_deref().unwrap_or_default());
        self.limits.iter().flatten().try_fold(
            tools.into_iter().fold(request, Request::tool),
            |request, (key, amount)| {
                let mut result = Ok(());
                let request = request.limits(|limits| result = limits.set(key, amount));
                result.map(|()| request).map_err(|error| InputError::new_err(format!("{key}: {error}")))
            },
        )
    }

    fn key(&self) -> Option<Key> {
        self.key.clone().map(|(name, caller)| Key::new(name).caller(caller))
    }

    pub fn setup(&self) -> JobSetup {
        let builder = RunBuilder::new().output(self.streams).questions(self.asks).calls(self.token != 0);
        let setup = JobSetup::new(builder, Token(self.token));
        if let Some(cancellation) = &self.cancellation {
            cancellation.get().register(&setup.cancellation);
        }
        setup
    }

    fn named_values(&self, what: &str, max_bytes: u64) -> PyResult<Vec<(String, Value)>> {
        let convert = |(name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
            let wrong = |_| InputError::new_err(format!("the name of an {what} must be a string, not {name:?}"));
            let text: String = name.extract().map_err(wrong)?;
            Ok((text, value::from_python(&value, max_bytes, || format!("{what} {name:?}"))?))
        };
        self.inputs.iter().flat_map(|inputs| inputs.iter()).map(convert).collect()
    }
}
