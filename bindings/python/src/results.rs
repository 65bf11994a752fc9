//! The library's results as tuples, from which `fuelbox._outcome` makes its classes. What is seldom there goes as JSON.

use fuelbox::{
    Changes, Cost, Denial, Dump, Effect, Exceeded, FuelVersion, Outcome, Problem, Profile, RowsOutcome, Usage, Value,
    Waiting, WaitingKind,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use serde::Serialize;

use crate::errors::InternalError;
use crate::value;
use crate::wording::WORDING;

/// What a job makes without the GIL, and hands over with it.
pub trait IntoPython: Send + 'static {
    fn into_python(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>>;

    /// That of the run which made it, if such a run can change anything.
    fn outcome(&self) -> Option<&Outcome> {
        None
    }
}

pub type UsageFields = (u64, u64, u64, u64, u64, u64, f64);

pub fn usage(usage: Usage) -> UsageFields {
    (usage.fuel, usage.memory, usage.operations, usage.output, usage.written, usage.files, usage.time.as_secs_f64())
}

pub fn json(data: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(data).map_err(|error| InternalError::new_err(error.to_string()))
}

#[pyfunction]
pub fn fuel_version() -> (String, String) {
    let version = FuelVersion::current();
    (version.guest, version.wasmtime)
}

/// Its scope, its key there, and its tool.
pub type LimitFields<'a> = (&'static str, &'static str, Option<&'a str>);

/// Its rule, reason and remedy.
pub type DenialFields<'a> = (String, &'a str, Option<String>);

pub type ProblemFields<'a> =
    (&'a str, &'a str, Option<&'a str>, Option<i32>, Option<LimitFields<'a>>, Option<DenialFields<'a>>);

pub fn problem(problem: &Problem) -> ProblemFields<'_> {
    let (limit, denial) = (problem.limit().and_then(limit), problem.denial().map(denial));
    (&problem.kind, &problem.message, problem.traceback.as_deref(), problem.exit_code, limit, denial)
}

fn limit(exceeded: &Exceeded) -> Option<LimitFields<'_>> {
    match exceeded {
        Exceeded::Run(limit) => Some(("run", limit.key(), None)),
        Exceeded::Session(limit) => Some(("session", limit.key(), None)),
        Exceeded::Tool { tool, limit } => Some(("tool", limit.key(), Some(tool))),
        Exceeded::Wasi(limit) => Some(("wasi", limit.key(), None)),
        _ => None,
    }
}

fn denial(denial: &Denial) -> DenialFields<'_> {
    (denial.rule.to_string(), &denial.reason, denial.remedy.as_ref().map(|remedy| WORDING.phrase(remedy)))
}

/// A value that this Python cannot hold, such as a time in a zone that it lacks, must not cost the rest of the outcome.
fn value_or_reason<'py>(py: Python<'py>, value: &Value) -> PyResult<Result<Bound<'py, PyAny>, String>> {
    match value::to_python(py, value) {
        Ok(value) => Ok(Ok(value)),
        Err(error) if error.is_instance_of::<PyException>(py) => Ok(Err(format!("the value cannot be made: {error}"))),
        Err(interruption) => Err(interruption),
    }
}

fn effect<'py>(py: Python<'py>, effect: &Effect) -> PyResult<Bound<'py, PyAny>> {
    let arguments = value_or_reason(py, &effect.arguments)?.ok();
    (&effect.name, arguments, &effect.idempotency_key, effect.status.to_string()).into_bound_py_any(py)
}

pub fn waiting<'py>(py: Python<'py>, waiting: &Waiting) -> PyResult<Bound<'py, PyAny>> {
    let Waiting { kind, name, arguments, protected, idempotency_key, .. } = waiting;
    let kind = if *kind == WaitingKind::Approval { "approval" } else { "result" };
    (kind, name, value_or_reason(py, arguments)?.ok(), protected, idempotency_key, waiting.to_string())
        .into_bound_py_any(py)
}

fn outcome<'py>(py: Python<'py>, outcome: &Outcome) -> PyResult<Bound<'py, PyAny>> {
    let (value, value_error) = match outcome.value.as_ref().map(|value| value_or_reason(py, value)).transpose()? {
        Some(Ok(value)) => (Some(value), None),
        Some(Err(reason)) => (None, Some(reason)),
        None => (None, outcome.value_error.clone()),
    };
    let changes = Some(&outcome.changes).filter(|changes| **changes != Changes::default());
    let changes = changes.map(|changes| json(&(changes, changes.omissions()))).transpose()?;
    let effects = outcome.effects.iter().map(|made| effect(py, made)).collect::<PyResult<Vec<_>>>()?;
    let (stdout, stderr) = (PyBytes::new(py, &outcome.stdout), PyBytes::new(py, &outcome.stderr));
    let (status, error, usage) = (outcome.status.name(), outcome.error.as_ref().map(problem), usage(outcome.usage));
    let displays =
        Vec::from_iter(outcome.displays.iter().map(|shown| (shown.media_type, PyBytes::new(py, &shown.data))));
    let suspension = outcome.suspended.as_ref().zip(outcome.waiting.as_ref());
    let suspension = suspension.map(|(bytes, what)| waiting(py, what).map(|what| (PyBytes::new(py, bytes), what)));
    (
        status,
        value,
        value_error,
        &outcome.repr,
        stdout,
        stderr,
        error,
        usage,
        changes,
        effects,
        outcome.replayed,
        (displays, suspension.transpose()?),
    )
        .into_bound_py_any(py)
}

impl IntoPython for Outcome {
    fn into_python(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        outcome(py, &self)
    }

    fn outcome(&self) -> Option<&Outcome> {
        Some(self)
    }
}

impl IntoPython for RowsOutcome {
    fn into_python(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let (values, failures) = (PyList::empty(py), PyList::empty(py));
        for (index, row) in self.rows.iter().enumerate() {
            let (kind, message) = match row {
                Ok(value) => match value_or_reason(py, value)? {
                    Ok(value) => {
                        values.append(value)?;
                        continue;
                    }
                    Err(reason) => ("value", reason),
                },
                Err(problem) => (problem.kind.as_str(), problem.message.clone()),
            };
            values.append(py.None())?;
            failures.append((index, kind, message))?;
        }
        (self.status.name(), values, failures, &self.fuel, self.error.as_ref().map(problem), usage(self.usage))
            .into_bound_py_any(py)
    }
}

impl IntoPython for Cost {
    fn into_python(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        (outcome(py, &self.outcome)?, json(&self.phases)?).into_bound_py_any(py)
    }
}

impl IntoPython for Profile {
    fn into_python(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let parts = json(&(self.fuel, self.outside, &self.lines, &self.functions, &self.stacks, &self.frames))?;
        (outcome(py, &self.outcome)?, parts).into_bound_py_any(py)
    }

    fn outcome(&self) -> Option<&Outcome> {
        Some(&self.outcome)
    }
}

impl IntoPython for Dump {
    fn into_python(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        (PyBytes::new(py, &self.bytes), self.unportable).into_bound_py_any(py)
    }
}

impl IntoPython for () {
    fn into_python(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        Ok(py.None().into_bound(py))
    }
}
