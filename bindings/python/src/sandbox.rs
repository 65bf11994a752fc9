//! A sandbox, whose methods each start a job.

use std::path::PathBuf;

use fuelbox::Value;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::changes::ChangeSets;
use crate::errors::raise;
use crate::events::{self, Token};
use crate::job::{Job, JobSetup};
use crate::request::Run;
use crate::results::{self, IntoPython, json};
use crate::session::{Calls, Session};
use crate::tool::{self, Tool};
use crate::wording::WORDING;
use crate::{policy, value};

#[pyclass(frozen, module = "fuelbox._native")]
pub struct Sandbox(fuelbox::Sandbox);

#[pyfunction]
pub fn open_sandbox(
    policy: &str,
    origin: Option<PathBuf>,
    tools: Vec<Bound<'_, Tool>>,
    audit: Option<u64>,
    jit: bool,
    cache: Option<PathBuf>,
    compiler: Option<PathBuf>,
) -> PyResult<Job> {
    let mut policy = policy::parse(policy)?;
    policy.origin = origin;
    let may_take_long = !policy.servers.is_empty() || !policy.definitions.is_empty();
    let mut builder = fuelbox::Sandbox::builder(policy).jit(jit).wording(WORDING.clone());
    builder = tool::cloned(&tools).into_iter().fold(builder, fuelbox::SandboxBuilder::tool);
    if let Some(token) = audit {
        builder = builder.audit(events::audit_sink(Token(token)));
    }
    if let Some(folder) = cache {
        builder = builder.cache_directory(folder);
    }
    builder = compiler.into_iter().fold(builder, fuelbox::SandboxBuilder::compiler);
    Ok(match may_take_long {
        true => Job::on_thread(JobSetup::default(), || builder.build()),
        false => Job::new(JobSetup::default(), async { builder.build() }),
    })
}

impl IntoPython for fuelbox::Sandbox {
    fn into_python(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        Sandbox(*self).into_bound_py_any(py)
    }
}

#[pymethods]
impl Sandbox {
    fn eval(&self, run: Run<'_>) -> PyResult<Job> {
        let (sandbox, (request, setup)) = (self.0.clone(), run.into_request(self.max_bytes())?);
        Ok(Job::new(setup, async move { sandbox.eval_async(request).await }))
    }

    fn eval_rows(&self, run: Run<'_>, columns: Vec<String>, rows: &Bound<'_, PyList>) -> PyResult<Job> {
        let mut table: Vec<Vec<Value>> = Vec::with_capacity(rows.len());
        for (index, row) in rows.iter().enumerate() {
            let convert = |cell| value::from_python(&cell, self.max_bytes(), || format!("row {index}"));
            table.push(row.cast::<PyTuple>()?.iter().map(convert).collect::<PyResult<_>>()?);
        }
        let (sandbox, (request, setup)) = (self.0.clone(), run.into_request(self.max_bytes())?);
        Ok(Job::new(setup, async move { sandbox.eval_rows_async(request, columns, table).await }))
    }

    fn prepare(&self, source: String, names: Option<Vec<String>>) -> Job {
        let sandbox = self.0.clone();
        Job::on_thread(JobSetup::default(), move || match names {
            Some(names) => sandbox.prepare_with(&source, names),
            None => sandbox.prepare(&source),
        })
    }

    fn run(&self, run: Run<'_>) -> PyResult<Job> {
        let (sandbox, (request, setup)) = (self.0.clone(), run.into_request(self.max_bytes())?);
        Ok(Job::new(setup, async move { sandbox.run_async(request).await }))
    }

    fn call(&self, run: Run<'_>) -> PyResult<Job> {
        let (sandbox, (call, setup)) = (self.0.clone(), run.into_call(self.max_bytes())?);
        Ok(Job::new(setup, async move { sandbox.call_async(call).await }))
    }

    fn cost(&self, run: Run<'_>) -> PyResult<Job> {
        let (sandbox, (request, setup)) = (self.0.clone(), run.into_request(self.max_bytes())?);
        Ok(Job::on_thread(setup, move || sandbox.cost(request)))
    }

    fn profile(&self, run: Run<'_>) -> PyResult<Job> {
        let (sandbox, (request, setup)) = (self.0.clone(), run.into_request(self.max_bytes())?);
        Ok(Job::on_thread(setup, move || sandbox.profile(request)).awaited_when_stopped())
    }

    fn warm_up(&self) -> Job {
        let sandbox = self.0.clone();
        Job::on_thread(JobSetup::default(), move || sandbox.warm_up())
    }

    fn session(&self) -> Session {
        Session::new(self.0.session(), self.max_bytes())
    }

    /// `run` says who is asked about the changes of a session from elsewhere.
    fn load(&self, run: Run<'_>, bytes: &[u8]) -> Job {
        let (sandbox, bytes, max_bytes, setup) = (self.0.clone(), bytes.to_vec(), self.max_bytes(), run.setup());
        let approver = setup.builder.questions_approver();
        Job::new(setup, async move { Ok(Session::new(sandbox.load_asking(&bytes, approver).await?, max_bytes)) })
    }

    fn waiting<'py>(&self, py: Python<'py>, suspended: &[u8]) -> PyResult<Bound<'py, PyAny>> {
        results::waiting(py, &py.detach(|| self.0.waiting(suspended)).map_err(raise)?)
    }

    fn calls(&self) -> Calls {
        Calls::new(self.0.calls(), self.max_bytes())
    }

    fn change_sets(&self) -> ChangeSets {
        ChangeSets(self.0.change_sets())
    }

    fn tool_stubs(&self, tools: Vec<Bound<'_, Tool>>) -> PyResult<String> {
        Ok(self.0.with_tools(tool::cloned(&tools)).map_err(raise)?.tool_stubs())
    }

    fn prompt(&self, tools: Vec<Bound<'_, Tool>>) -> PyResult<String> {
        Ok(self.0.with_tools(tool::cloned(&tools)).map_err(raise)?.prompt().to_string())
    }

    /// That of a run, in seconds.
    fn timeout(&self) -> f64 {
        self.0.policy().limits.timeout.as_secs_f64()
    }

    /// The parts about modules, folders and limits.
    fn prompt_parts(&self) -> [String; 3] {
        let prompt = self.0.prompt();
        [prompt.modules(), prompt.folders(), prompt.limits()]
    }

    fn mounts(&self) -> PyResult<String> {
        json(&self.0.mounts())
    }

    /// As data, and as it is shown.
    fn exposure(&self, py: Python<'_>) -> PyResult<(String, String)> {
        let exposure = py.detach(|| self.0.policy().exposure_with(&WORDING)).map_err(raise)?;
        Ok((json(&(&exposure.boundaries, &exposure.warnings))?, exposure.to_string()))
    }
}

impl Sandbox {
    /// The most that a value may take on its way in.
    fn max_bytes(&self) -> u64 {
        self.0.policy().limits.memory
    }
}
