//! The authority of one run. An expression gets no files, and only the tools that the policy's `functions` name,
//! whatever the guest's allowlist lets through.

use std::sync::Arc;
use std::time::Duration;

use fuelbox_core::{Budget, Stop};
use fuelbox_files::{Failure, Transaction};
use fuelbox_tools::{Answer, Declaration, ReportedError, Toolbox};

use super::calls::{Caller, RunCalls};
use super::context::RunContext;
use super::files;
use super::rows::RowMeter;
use super::scope::Scope;
use crate::guest::Step;
use crate::profile::Profiler;
use crate::runtime::Library;
use crate::wasi::Programs;
use crate::{Denial, Effect, Rule, Value};

const NO_FILES: &str = "an expression cannot use files; run it as a program";
const NO_TOOLS: &str = "an expression cannot use tools or HTTP; run it as a program";

pub(crate) struct Run {
    pub context: RunContext,
    pub profiler: Option<Box<Profiler>>,
    /// The runtime's own files, which are the same for everyone.
    pub library: Option<Arc<Library>>,
    pub(super) capabilities: Option<Capabilities>,
    /// What its code adds to a session's history, once that has run to its end.
    pub step: Option<Step>,
    /// Only for an expression.
    pub scope: Option<Box<Scope>>,
    pub rows: Option<Box<RowMeter>>,
}

/// What a program or a command can reach beyond its own streams.
pub(super) struct Capabilities {
    pub files: Transaction,
    pub toolbox: Arc<Toolbox>,
    pub programs: Arc<Programs>,
    pub calls: RunCalls,
}

impl Capabilities {
    pub fn caller<'a>(&'a mut self, context: &'a mut RunContext) -> Caller<'a> {
        Caller {
            toolbox: &self.toolbox,
            programs: &self.programs,
            calls: &mut self.calls,
            files: &mut self.files,
            context,
        }
    }
}

impl Run {
    pub(super) fn new(context: RunContext, library: Option<Arc<Library>>, capabilities: Option<Capabilities>) -> Self {
        Self { context, profiler: None, library, capabilities, step: None, scope: None, rows: None }
    }

    pub(super) fn is_expression(&self) -> bool {
        self.context.record.task.is_expression()
    }

    pub fn with_files<T>(
        &mut self,
        operation: impl FnOnce(&mut Transaction, &mut Budget) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let is_expression = self.is_expression();
        let capabilities = self.capabilities.as_mut().filter(|_| !is_expression).ok_or_else(no_files)?;
        operation(&mut capabilities.files, &mut self.context.budget)
    }

    /// For an operation that may read, which asks first where the policy says so.
    pub async fn with_files_asking<T>(
        &mut self,
        operation: impl FnMut(&mut Transaction, &mut Budget) -> Result<T, Failure>,
    ) -> Result<Result<T, Failure>, Stop> {
        let is_expression = self.is_expression();
        match self.capabilities.as_mut().filter(|_| !is_expression) {
            Some(capabilities) => files::ask_and_operate(&mut self.context, &mut capabilities.files, operation).await,
            None => Ok(Err(no_files())),
        }
    }

    pub(super) fn tools(&self) -> impl Iterator<Item = (&str, &Declaration)> {
        self.capabilities.iter().flat_map(|capabilities| capabilities.toolbox.declarations())
    }

    /// Returns a ticket once the call is under way.
    pub async fn start_call(&mut self, name: &str, arguments: &[u8]) -> Result<Result<u64, ReportedError>, Stop> {
        if let Some(mut caller) = self.caller() {
            return caller.start(name, arguments).await;
        }
        fuelbox_tools::charge_call(&mut self.context.budget)?;
        fuelbox_tools::log_refusal(self.context.record.run_log(), name, &Rule::Expression, NO_TOOLS)?;
        Ok(Err(ReportedError::Denied(NO_TOOLS.into())))
    }

    /// The next call to end. `None` once `timeout` has passed, or if there is none and no call is under way.
    pub async fn next_answer(&mut self, timeout: Option<Duration>) -> Result<Option<Answer>, Stop> {
        match self.caller() {
            Some(mut caller) => caller.next_answer(timeout).await,
            None => self.context.sleep(timeout.unwrap_or_default()).await.map(|()| None),
        }
    }

    /// The denial that this run was given in these words, so that code cannot forge a refusal.
    pub fn denial(&self, message: &str) -> Option<Denial> {
        let capabilities = self.capabilities.as_ref();
        let made =
            capabilities.and_then(|it| it.files.made_refusal(message).or_else(|| it.calls.state.denial(message)));
        let is_own = (capabilities.is_none() || self.is_expression()) && [NO_FILES, NO_TOOLS].contains(&message);
        made.cloned().or_else(|| is_own.then(|| Denial::new(Rule::Expression, message)))
    }

    /// The earlier effects that the run has not matched. Their arguments may quote whatever their attempt was shown, so
    /// they are left out unless this run could see all of that without asking.
    pub(super) fn unmatched_effects(&mut self) -> Vec<Effect> {
        let record = &self.context.record;
        let Some(claim) = record.claim.as_ref().filter(|_| record.first_unmatched().is_some()) else {
            return Vec::new();
        };
        let (mut effects, sources) =
            (Vec::from_iter(claim.earlier.unmatched().cloned()), claim.earlier.sources.clone());
        if !self.caller().is_some_and(|mut caller| sources.iter().all(|source| caller.is_freely_visible(source))) {
            effects.iter_mut().for_each(|effect| effect.arguments = Value::Dict(Vec::new()));
        }
        effects
    }

    pub(super) fn caller(&mut self) -> Option<Caller<'_>> {
        self.capabilities.as_mut().map(|capabilities| capabilities.caller(&mut self.context))
    }
}

fn no_files() -> Failure {
    Failure::refused(Denial::new(Rule::Expression, NO_FILES))
}
