//! The sandbox's ways back in, from bytes.

use std::sync::Arc;

use crate::keys::ScopedKey;
use crate::{Answer, Approver, Error, Outcome, Request, Sandbox, Session, Waiting, resumption};

impl Sandbox {
    /// The session that [`Session::dump`] saved, in any process and with any later release.
    ///
    /// The bytes are not trusted, and this sandbox's policy applies. Bytes that are damaged, or that the policy has no
    /// room for, are an error of the kind [`Input`](crate::ErrorKind::Input).
    pub fn load(&self, bytes: &[u8]) -> Result<Session, Error> {
        pollster::block_on(self.load_async(bytes))
    }

    /// [`load`](Self::load), without blocking on the guest.
    pub async fn load_async(&self, bytes: &[u8]) -> Result<Session, Error> {
        self.load_asking(bytes, None).await
    }

    /// With an approver in place of the sandbox's, for the pending changes of a session from elsewhere.
    #[doc(hidden)]
    pub async fn load_asking(&self, bytes: &[u8], approver: Option<Approver>) -> Result<Session, Error> {
        Session::load(Arc::clone(&self.services), bytes, approver).await
    }

    /// Goes on with a run or a command whose approver or tool answered "pending", from that very call.
    ///
    /// It needs the state folder that the run was suspended with, for at most 30 days. However often the same bytes are
    /// resumed, and by however many processes, each effect happens once: a second resumption is given the outcome of the
    /// first. [`Request::resume`] has more settings.
    ///
    /// ```
    /// use fuelbox::{Approver, Decision, Permission, Policy, Sandbox, Status, Tool};
    ///
    /// # let state = tempfile::tempdir()?;
    /// let mut policy = Policy::default().mark("refund", Permission::Ask);
    /// # policy.state = Some(state.path().into());
    /// let sandbox = Sandbox::builder(policy)
    ///     .tool(Tool::new("refund", "{}", |_| Ok("refunded".into()))?)
    ///     .approver(Approver::deciding(|_| Decision::Pending))
    ///     .build()?;
    ///
    /// let outcome = sandbox.run("refund()")?;
    /// assert_eq!(outcome.status, Status::Suspended);
    /// let suspended = outcome.suspended.unwrap();
    ///
    /// assert_eq!(sandbox.resume(suspended.clone(), true)?.value, Some("refunded".into()));
    /// assert!(sandbox.resume(suspended, true)?.replayed);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resume(&self, suspended: impl Into<Vec<u8>>, answer: impl Into<Answer>) -> Result<Outcome, Error> {
        self.run(Request::resume(suspended, answer))
    }

    /// What a suspended run waits or waited for, as its outcome said. Bytes that have been edited are an error.
    pub fn waiting(&self, suspended: &[u8]) -> Result<Waiting, Error> {
        let opened = resumption::open(&self.services, suspended, &ScopedKey::of_suspension(suspended, &[]));
        let explain = |error: Error| error.context("cannot read the suspended run").worded(&self.services.wording);
        opened.map(|(suspension, _)| suspension.waiting).map_err(explain)
    }
}
