//! Sessions and streams of commands, which do one thing at a time.

use std::sync::{Arc, Mutex};

use fuelbox::Usage;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use tokio::sync::OwnedMutexGuard;

use crate::errors::InputError;
use crate::job::{Job, JobSetup};
use crate::lock;
use crate::request::Run;
use crate::results::{self, IntoPython, UsageFields};

/// Lends its content to one job at a time. Waiting for a turn would deadlock a tool that uses its own session.
struct Exclusive<T> {
    content: Arc<tokio::sync::Mutex<T>>,
    /// As of the last time that it was idle.
    usage: Mutex<Usage>,
    measure: fn(&T) -> Usage,
    max_bytes: u64,
}

impl<T> Exclusive<T> {
    fn new(content: T, measure: fn(&T) -> Usage, max_bytes: u64) -> Self {
        Self { usage: measure(&content).into(), content: Arc::new(content.into()), measure, max_bytes }
    }

    fn borrow(&self) -> PyResult<OwnedMutexGuard<T>> {
        let busy = |_| InputError::new_err("an earlier run or command is still going on; wait for it first");
        let content = Arc::clone(&self.content).try_lock_owned().map_err(busy)?;
        *lock(&self.usage) = (self.measure)(&content);
        Ok(content)
    }

    fn usage(&self) -> UsageFields {
        drop(self.borrow());
        results::usage(*lock(&self.usage))
    }
}

#[pyclass(frozen, module = "fuelbox._native")]
pub struct Session(Exclusive<fuelbox::Session>);

impl Session {
    pub fn new(session: fuelbox::Session, max_bytes: u64) -> Self {
        Self(Exclusive::new(session, fuelbox::Session::usage, max_bytes))
    }
}

impl IntoPython for Session {
    fn into_python(self: Box<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        (*self).into_bound_py_any(py)
    }
}

#[pymethods]
impl Session {
    fn run(&self, run: Run<'_>) -> PyResult<Job> {
        let ((request, setup), mut session) = (run.into_request(self.0.max_bytes)?, self.0.borrow()?);
        Ok(Job::new(setup, async move { session.run_async(request).await }))
    }

    fn call(&self, run: Run<'_>) -> PyResult<Job> {
        let ((call, setup), mut session) = (run.into_call(self.0.max_bytes)?, self.0.borrow()?);
        Ok(Job::new(setup, async move { session.call_async(call).await }))
    }

    fn dump(&self) -> PyResult<Job> {
        let mut session = self.0.borrow()?;
        Ok(Job::new(JobSetup::default(), async move { session.dump_async().await }))
    }

    fn fork(&self) -> PyResult<Job> {
        let (mut session, max_bytes) = (self.0.borrow()?, self.0.max_bytes);
        Ok(Job::new(JobSetup::default(), async move { Ok(Self::new(session.fork_async().await?, max_bytes)) }))
    }

    fn change_set(&self) -> PyResult<Option<String>> {
        Ok(self.0.borrow()?.change_set().map(String::from))
    }

    fn reset(&self) -> PyResult<()> {
        self.0.borrow().map(|mut session| session.reset())
    }

    fn usage(&self) -> UsageFields {
        self.0.usage()
    }
}

#[pyclass(frozen, module = "fuelbox._native")]
pub struct Calls(Exclusive<fuelbox::Calls>);

impl Calls {
    pub fn new(calls: fuelbox::Calls, max_bytes: u64) -> Self {
        Self(Exclusive::new(calls, fuelbox::Calls::usage, max_bytes))
    }
}

#[pymethods]
impl Calls {
    fn call(&self, run: Run<'_>) -> PyResult<Job> {
        let ((call, setup), mut calls) = (run.into_call(self.0.max_bytes)?, self.0.borrow()?);
        Ok(Job::new(setup, async move { calls.call_async(call).await }))
    }

    fn usage(&self) -> UsageFields {
        self.0.usage()
    }
}
