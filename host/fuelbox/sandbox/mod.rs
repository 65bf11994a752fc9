//! The entry point: a policy, applied.

mod builder;
mod programs;

use std::fmt;
use std::sync::Arc;

pub use self::builder::SandboxBuilder;
use crate::code::{self, Kind};
use crate::run::SessionState;
use crate::services::Services;
use crate::{Error, Outcome, Policy, Request};

/// Runs code under one [`Policy`], each time in a fresh instance of the interpreter.
///
/// Clones are cheap, and any number of threads or tasks may use one at once. The blocking methods need little
/// of the caller's stack. The async ones work under any executor, and yield about every millisecond.
///
/// ```
/// use fuelbox::{Policy, Sandbox};
///
/// let sandbox = Sandbox::new(Policy::default())?;
/// sandbox.run("total = 1")?;
/// assert_eq!(sandbox.run("total")?.error.unwrap().kind, "NameError");
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone)]
pub struct Sandbox {
    pub(crate) services: Arc<Services>,
}

impl Sandbox {
    /// Checks the policy and opens its mounts.
    pub fn new(policy: Policy) -> Result<Self, Error> {
        Self::builder(policy).build()
    }

    /// Like [`new`](Self::new), with tools, an approver, and settings that concern the machine.
    pub fn builder(policy: Policy) -> SandboxBuilder {
        SandboxBuilder::new(policy)
    }

    /// A clone that acts for `subject`, such as a user. Each audit record of its runs, commands, sessions and change
    /// sets has that name as its `subject`. All else is shared with this sandbox, keys included.
    ///
    /// ```
    /// use fuelbox::{AuditRecord, Policy, Sandbox};
    ///
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// let sink = move |record: &AuditRecord| sender.send(record.json().to_owned()).map_err(std::io::Error::other);
    /// let sandbox = Sandbox::builder(Policy::default()).audit(sink).build()?;
    /// sandbox.with_subject("ada").eval("1 + 1")?;
    /// assert!(receiver.recv().unwrap().contains(r#""subject":"ada""#));
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    #[must_use]
    pub fn with_subject(&self, subject: &str) -> Self {
        let audit = self.services.audit.with_subject(subject);
        Self { services: Arc::new(Services { audit, ..Services::clone(&self.services) }) }
    }

    /// The policy that it applies.
    pub fn policy(&self) -> &Policy {
        &self.services.policy
    }

    /// The policy's mounts as they were opened: each with its guest path, and its host path resolved.
    ///
    /// ```
    /// use fuelbox::{Mount, MountMode, Policy, Sandbox};
    ///
    /// let sandbox = Sandbox::new(Policy::default().mount(Mount::new(".", MountMode::Read)))?;
    /// assert_eq!(sandbox.mounts()[0].at.as_deref(), Some("/workspace"));
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn mounts(&self) -> Vec<crate::Mount> {
        self.services.files.mounts()
    }

    /// What its CPython runtime holds. `None` for the built-in interpreter.
    ///
    /// ```
    /// assert_eq!(fuelbox::Sandbox::new(fuelbox::Policy::default())?.runtime_info(), None);
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    #[cfg(feature = "cpython")]
    pub fn runtime_info(&self) -> Option<&crate::RuntimeInfo> {
        self.services.library.as_ref().map(|library| &library.info)
    }

    /// Loads the interpreter now rather than in the first run. The first time on a machine, this compiles it.
    pub fn warm_up(&self) -> Result<(), Error> {
        pollster::block_on(self.services.loader.source(self.services.is_pooled)).map(drop)
    }

    /// Evaluates one expression. Syntax beyond the allowlist is refused before any of it runs, and it has no files.
    ///
    /// ```
    /// # let sandbox = fuelbox::Sandbox::new(fuelbox::Policy::default())?;
    /// assert_eq!(sandbox.eval("max([3, 7]) / 2")?.repr.unwrap(), "3.5");
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn eval(&self, expression: impl Into<Request>) -> Result<Outcome, Error> {
        pollster::block_on(self.evaluate(expression.into()))
    }

    /// [`eval`](Self::eval), without blocking.
    pub async fn eval_async(&self, expression: impl Into<Request>) -> Result<Outcome, Error> {
        self.evaluate(expression.into()).await
    }

    async fn evaluate(&self, request: Request) -> Result<Outcome, Error> {
        // Boxed, since callers may have little stack.
        Box::pin(code::execute(&self.services, Kind::Expression, request, &mut SessionState::default(), &mut None))
            .await
    }
}

impl fmt::Debug for Sandbox {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Sandbox").field("policy", self.policy()).finish_non_exhaustive()
    }
}
