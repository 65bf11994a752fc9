//! Calls and questions that wait for an answer.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use tokio::sync::oneshot;

use crate::{Cancellation, Decision, Question};
#[cfg(feature = "tools")]
use crate::{ToolCall, ToolError, Value};

/// The way back to whatever waits for one answer.
#[derive(Debug)]
pub(super) struct Responder<T> {
    sender: oneshot::Sender<T>,
    withdrawal: Cancellation,
    subscription: Option<Arc<Waker>>,
}

/// A responder, and the wait for its answer, which gives `None` if the responder is dropped.
///
/// Giving up the wait cancels `withdrawal`.
pub(super) fn responder<T>(withdrawal: Cancellation) -> (Responder<T>, impl Future<Output = Option<T>>) {
    struct CancelOnDrop(Cancellation);

    impl Drop for CancelOnDrop {
        fn drop(&mut self) {
            self.0.cancel();
        }
    }

    let ((sender, receiver), guard) = (oneshot::channel(), CancelOnDrop(withdrawal.clone()));
    let answer = async move {
        let _guard = guard;
        receiver.await.ok()
    };
    (Responder { sender, withdrawal, subscription: None }, answer)
}

impl<T> Responder<T> {
    fn send(self, answer: T) {
        // First, since the end of the wait is no withdrawal.
        drop(self.subscription);
        _ = self.sender.send(answer);
    }

    fn poll_withdrawn(&mut self, context: &Context<'_>) -> Poll<()> {
        self.subscription = Some(self.withdrawal.subscribe(context.waker()));
        if self.withdrawal.is_cancelled() { Poll::Ready(()) } else { Poll::Pending }
    }
}

/// A call of a tool, which can be answered from any thread.
///
/// Dropping it fails the call, and leaves its effect [unknown](crate::EffectStatus::Unknown).
///
/// ```
/// use fuelbox::pull::{self, Event};
/// use fuelbox::{Policy, Sandbox};
///
/// let echo = pull::tool("echo", r#"{"properties": {"text": {}}}"#)?;
/// let mut run = Sandbox::builder(Policy::default()).tool(echo).build()?.start_run("echo('hello')");
/// let Some(Event::Call(pending)) = run.next() else { panic!() };
/// let text = pending.call()["text"].clone();
/// std::thread::spawn(move || pending.answer(Ok(text)));
/// let Some(Event::Done(outcome)) = run.next() else { panic!() };
/// assert_eq!(outcome?.value, Some("hello".into()));
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[cfg(feature = "tools")]
#[derive(Debug)]
#[must_use]
pub struct PendingCall {
    pub(super) name: String,
    pub(super) call: ToolCall,
    pub(super) responder: Responder<Result<Value, ToolError>>,
}

#[cfg(feature = "tools")]
impl PendingCall {
    /// The tool's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments and the idempotency key.
    pub fn call(&self) -> &ToolCall {
        &self.call
    }

    /// Gives the code its result. That of a withdrawn call is ignored.
    pub fn answer(self, result: Result<Value, ToolError>) {
        self.responder.send(result);
    }

    /// Whether nobody waits for the result any more, since the call has timed out or its run has ended.
    pub fn is_withdrawn(&self) -> bool {
        self.responder.withdrawal.is_cancelled()
    }

    /// Waits until the call [is withdrawn](Self::is_withdrawn).
    pub async fn withdrawn(&mut self) {
        poll_fn(|context| self.poll_withdrawn(context)).await;
    }

    /// [`withdrawn`](Self::withdrawn), for a hand-written future. Only the latest waker is woken.
    pub fn poll_withdrawn(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.responder.poll_withdrawn(context)
    }
}

/// A question, which can be answered from any thread. The wait uses no fuel and no deadline.
///
/// Dropping it cancels the run, so that code never takes silence for a refusal and goes on.
///
/// ```
/// use fuelbox::pull::Event;
/// use fuelbox::{Call, Mount, MountMode, Permission, Policy, Sandbox, Status};
///
/// # let folder = tempfile::tempdir()?;
/// let policy = Policy::default().mount(Mount::new(folder.path(), MountMode::Write));
/// let mut run = Sandbox::new(policy.mark("write_file", Permission::Ask))?.start_call(Call::write_file("a.txt", ""));
/// let Some(Event::Question(pending)) = run.next() else { panic!() };
/// assert_eq!(pending.question().name, "write_file");
/// pending.answer(false);
/// let Some(Event::Done(outcome)) = run.next() else { panic!() };
/// assert_eq!(outcome?.status, Status::Blocked);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct PendingQuestion {
    pub(super) question: Question,
    pub(super) responder: Responder<Decision>,
}

impl PendingQuestion {
    /// What the code wants to do.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// Approves or refuses. The answer to a withdrawn question is ignored.
    pub fn answer(self, decision: impl Into<Decision>) {
        self.responder.send(decision.into());
    }

    /// Whether nobody waits for the answer any more, since the run has been cancelled or dropped.
    pub fn is_withdrawn(&self) -> bool {
        self.responder.withdrawal.is_cancelled()
    }

    /// Waits until the question [is withdrawn](Self::is_withdrawn).
    pub async fn withdrawn(&mut self) {
        poll_fn(|context| self.poll_withdrawn(context)).await;
    }

    /// [`withdrawn`](Self::withdrawn), for a hand-written future. Only the latest waker is woken.
    pub fn poll_withdrawn(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.responder.poll_withdrawn(context)
    }
}
