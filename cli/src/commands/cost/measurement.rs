//! One row of the table, and how it is measured.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use fuelbox::{Module, Phases, Problem, Request, Status, Value};
use serde::{Deserialize, Serialize};

use super::{RunContext, format};
use crate::input;

/// An expression's time is the best of this many evaluations, or of those that fit in `MAX_TIMING`.
const TIMED_RUNS: usize = 5;
const MAX_TIMING: Duration = Duration::from_millis(50);

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Name {
    Expression(String),
    /// Its path.
    Program(String),
}

impl Name {
    pub fn text(&self) -> &str {
        let (Self::Expression(text) | Self::Program(text)) = self;
        text
    }
}

pub struct Subject {
    pub name: Name,
    pub source: String,
    /// A WASI program, with its arguments.
    pub module: Option<(Module, Vec<String>)>,
}

#[derive(Serialize)]
pub struct Measurement {
    #[serde(flatten)]
    pub name: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    pub status: Status,
    pub fuel: u64,
    /// A program runs only once, so it has none.
    #[serde(flatten)]
    pub phases: Option<Phases>,
    pub memory: u64,
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
}

impl Measurement {
    pub fn label(&self) -> String {
        let name = format::brief(self.name.text());
        self.size.map_or_else(|| name.clone(), |size| format!("{name} at size {size}"))
    }

    /// In percent of the baseline.
    pub fn change(&self) -> Option<f64> {
        self.baseline.map(|before| (self.fuel as f64 - before as f64) * 100.0 / before.max(1) as f64)
    }
}

impl Subject {
    pub fn expression(source: &str) -> Self {
        Self { name: Name::Expression(source.into()), source: source.into(), module: None }
    }

    pub fn program(path: &Path, source: String) -> Self {
        Self {
            name: Name::Program(if input::is_stdin(path) { "<stdin>".into() } else { path.to_string_lossy().into() }),
            source,
            module: None,
        }
    }

    pub fn module(path: &Path, arguments: &[String]) -> Result<Self> {
        Ok(Self { module: Some((Module::open(path)?, arguments.into())), ..Self::program(path, String::new()) })
    }

    pub fn is_program(&self) -> bool {
        matches!(self.name, Name::Program(_))
    }

    pub(super) fn request(&self, context: &RunContext, inputs: &[(String, Value)]) -> Request {
        let request = match &self.module {
            Some((module, arguments)) => Request::exec(module, arguments),
            None => Request::new(&self.source),
        };
        let request = request.cancellation(context.cancellation);
        let request = inputs.iter().fold(request, |request, (name, value)| request.input(name, value.clone()));
        match &self.name {
            Name::Program(path) => request.file_name(path).stdin(context.stdin.clone()).dry_run(),
            Name::Expression(_) => request,
        }
    }

    pub(super) fn measure(&self, context: &RunContext, inputs: &[(String, Value)]) -> Result<Measurement> {
        let started = Instant::now();
        let (outcome, phases) = if self.is_program() {
            (context.sandbox.run(self.request(context, inputs))?, None)
        } else {
            let cost = context.sandbox.cost(self.request(context, inputs))?;
            (cost.outcome, Some(cost.phases))
        };
        let mut time = outcome.usage.time;
        for _ in (1..TIMED_RUNS).take_while(|_| !self.is_program() && started.elapsed() < MAX_TIMING) {
            time = time.min(context.sandbox.eval(self.request(context, inputs))?.usage.time);
        }
        Ok(Measurement {
            name: self.name.clone(),
            size: None,
            status: outcome.status,
            fuel: outcome.usage.fuel,
            phases,
            memory: outcome.usage.memory,
            seconds: time.as_secs_f64(),
            baseline: None,
            error: outcome.error,
        })
    }
}
