//! Runs that build on each other.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use fuelbox_core::Scope;

use crate::run::{SessionState, dump};
use crate::saved::{self, Kind};
use crate::services::Services;
use crate::{Answer, Approver, Call, Error, Module, Outcome, Request, SeenFiles, Usage, commands, loading, resumption};

/// Keeps variables from one run to the next. Sessions share nothing with each other.
///
/// Each run has the policy's `limits`, and all of them together its `session` limits. A run that raises keeps the
/// variables that it set. One that hits a limit, or is cancelled, suspended or dropped, leaves them as they were.
///
/// ```
/// use fuelbox::{Policy, Sandbox, Status};
///
/// let mut policy = Policy::default();
/// policy.limits.fuel = 50_000_000;
/// let mut session = Sandbox::new(policy)?.session();
///
/// session.run("rows = [1, 2]")?;
/// assert_eq!(session.run("while True: rows.append(0)")?.status, Status::Limit);
/// assert_eq!(session.run("rows")?.repr.unwrap(), "[1, 2]");
/// # Ok::<(), fuelbox::Error>(())
/// ```
pub struct Session {
    services: Arc<Services>,
    state: SessionState,
}

impl Session {
    pub(crate) fn new(services: Arc<Services>) -> Self {
        Self { services, state: SessionState::new(Scope::Session) }
    }

    pub(crate) async fn load(services: Arc<Services>, bytes: &[u8], approver: Option<Approver>) -> Result<Self, Error> {
        Ok(Self { state: Box::pin(loading::load(&services, bytes, approver)).await?, services })
    }

    /// Makes it a conflict to overwrite an edit made since any session that shares `seen` last saw the file: see
    /// [`SeenFiles`]. What this session has seen itself comes first.
    #[must_use]
    pub fn sharing(mut self, seen: &SeenFiles) -> Self {
        self.state.files.share(seen);
        self
    }

    /// Runs a program with the variables of the runs before it.
    pub fn run(&mut self, program: impl Into<Request>) -> Result<Outcome, Error> {
        pollster::block_on(self.run_async(program))
    }

    /// [`run`](Self::run), without blocking on computation or sleep.
    pub async fn run_async(&mut self, program: impl Into<Request>) -> Result<Outcome, Error> {
        Box::pin(resumption::run(&self.services, program.into(), Some(&mut self.state))).await
    }

    /// As [`Sandbox::exec`](crate::Sandbox::exec), within the session's budget. The program sees the session's `/tmp`
    /// and pending changes.
    pub fn exec(
        &mut self,
        module: &Module,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Outcome, Error> {
        self.run(Request::exec(module, arguments))
    }

    /// As [`Sandbox::resume`](crate::Sandbox::resume), for the run of a session. This session becomes that one, with
    /// whatever the run goes on to do. So it must be new, or have done nothing since it suspended the run.
    ///
    /// ```
    /// use fuelbox::{Policy, Sandbox, Tool, ToolError};
    ///
    /// # let state = tempfile::tempdir()?;
    /// # let mut policy = Policy::default();
    /// # policy.state = Some(state.path().into());
    /// let sandbox = Sandbox::builder(policy).tool(Tool::new("quote", "{}", |_| Err(ToolError::PENDING))?).build()?;
    /// let suspended = sandbox.session().run("price = quote()")?.suspended.unwrap();
    ///
    /// let mut session = sandbox.session();
    /// session.resume(suspended, 21)?;
    /// assert_eq!(session.run("price * 2")?.value, Some(42.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resume(&mut self, suspended: impl Into<Vec<u8>>, answer: impl Into<Answer>) -> Result<Outcome, Error> {
        self.run(Request::resume(suspended, answer))
    }

    /// The session as bytes, for [`Sandbox::load`](crate::Sandbox::load): its variables, its `/tmp`, its pending change
    /// set and what it has used of its budget.
    ///
    /// ```
    /// use fuelbox::{Policy, Sandbox};
    ///
    /// let mut session = Sandbox::new(Policy::default())?.session();
    /// session.run("numbers = (n * n for n in range(9))\nnext(numbers)")?;
    /// let dump = session.dump()?;
    /// assert_eq!(dump.unportable, ["numbers (a generator)"]);
    ///
    /// let mut later = Sandbox::new(Policy::default())?.load(&dump)?;
    /// assert_eq!(later.run("next(numbers)")?.value, Some(1.into()));
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn dump(&mut self) -> Result<Dump, Error> {
        pollster::block_on(self.dump_async())
    }

    /// [`dump`](Self::dump), without blocking on the guest.
    pub async fn dump_async(&mut self) -> Result<Dump, Error> {
        let saving = async {
            saved::check_feature()?;
            let dump::Saved { header, payload, unportable } = dump::save(&self.services, &mut self.state).await?;
            Ok(Dump {
                bytes: saved::pack(Kind::Session, &header, &payload, self.services.max_saved_size())?,
                unportable,
            })
        };
        Box::pin(saving)
            .await
            .map_err(|error: Error| error.context("cannot save the session").worded(&self.services.wording))
    }

    /// A second session with this one's state. From now on each has its own variables, `/tmp`, change set, keys, entropy
    /// and what was left of the budget.
    ///
    /// ```
    /// let mut session = fuelbox::Sandbox::new(fuelbox::Policy::default())?.session();
    /// session.run("rows = [1]")?;
    /// let mut fork = session.fork()?;
    /// assert_eq!(fork.run("rows.append(2)\nrows")?.repr.unwrap(), "[1, 2]");
    /// assert_eq!(session.run("rows")?.repr.unwrap(), "[1]");
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn fork(&mut self) -> Result<Self, Error> {
        pollster::block_on(self.fork_async())
    }

    /// [`fork`](Self::fork), without blocking on the guest.
    pub async fn fork_async(&mut self) -> Result<Self, Error> {
        let state = Box::pin(loading::fork(&self.services, &mut self.state)).await;
        let state = state.map_err(|error| error.context("cannot fork the session").worded(&self.services.wording))?;
        Ok(Self { services: Arc::clone(&self.services), state })
    }

    /// Carries out a command within the session's budget. It sees the session's `/tmp` and pending changes.
    ///
    /// ```
    /// let mut session = fuelbox::Sandbox::new(fuelbox::Policy::default())?.session();
    /// session.call(fuelbox::Call::write_file("/tmp/note.txt", "hello"))?;
    /// assert_eq!(session.run("open('/tmp/note.txt').read()")?.value, Some("hello".into()));
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn call(&mut self, call: Call) -> Result<Outcome, Error> {
        pollster::block_on(self.call_async(call))
    }

    /// [`call`](Self::call), without blocking on a tool, a request or an approver.
    pub async fn call_async(&mut self, call: Call) -> Result<Outcome, Error> {
        Box::pin(commands::execute(&self.services, call, &mut self.state)).await
    }

    /// Forgets the variables and imports. The files, and what has been used of the budget, stay.
    ///
    /// ```
    /// let mut session = fuelbox::Sandbox::new(fuelbox::Policy::default())?.session();
    /// session.run("total = 1")?;
    /// session.reset();
    /// assert_eq!(session.run("total")?.error.unwrap().kind, "NameError");
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn reset(&mut self) {
        (self.state.interpreter, self.state.identity.paused) = Default::default();
    }

    /// Gives the session a new budget, as if it had used nothing. Its variables and files stay.
    ///
    /// ```
    /// use fuelbox::{Policy, Sandbox, Status};
    ///
    /// let mut policy = Policy::default();
    /// policy.session.output = 10;
    /// let mut session = Sandbox::new(policy)?.session();
    /// session.run("print(1234567)")?;
    /// assert_eq!(session.run("print(1234567)")?.status, Status::Limit);
    /// session.renew_budget();
    /// assert!(session.run("print(1234567)")?.is_ok());
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn renew_budget(&mut self) {
        self.state.spent = Usage::default();
    }

    /// The ID of the change set that its runs add to, unless someone has applied or discarded that since the last.
    pub fn change_set(&self) -> Option<&str> {
        self.state.files.change_set()
    }

    /// What the session has used of its budget. Its memory is the peak.
    pub fn usage(&self) -> Usage {
        self.state.spent
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Session").field("usage", &self.usage()).finish_non_exhaustive()
    }
}

/// What [`Session::dump`] gives. It dereferences to its bytes.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dump {
    /// They hold whatever the session's code has seen, and no credential.
    pub bytes: Vec<u8>,
    /// The variables that only this build of the interpreter will load whole, each with what it holds that another
    /// cannot get. There, using that raises a `RuntimeError`.
    pub unportable: Vec<String>,
}

impl Deref for Dump {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl AsRef<[u8]> for Dump {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for Dump {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Dump").field("size", &self.bytes.len()).field("unportable", &self.unportable).finish()
    }
}
