//! Choosing a run's events, and the work that sends them.

use std::fmt;

use super::pending::{PendingQuestion, responder};
use super::queue::{Queue, Queued};
use super::run::Run;
use crate::{Approver, Call, Cancellation, Decision, Error, Request};

/// Starts a [`Run`] with only some kinds of event, or from any of the async methods.
///
/// First [`attach`](Self::attach) the request, then give [`start`](Self::start) the future that runs it. That future
/// may own its [`Session`](crate::Session), so that the run borrows nothing.
///
/// ```
/// use fuelbox::pull::{Event, RunBuilder};
/// use fuelbox::{Policy, Sandbox};
///
/// let mut session = Sandbox::new(Policy::default())?.session();
/// let builder = RunBuilder::new().output(false);
/// let request = builder.attach("print('unseen')\ntotal = 42");
/// let mut run = builder.start(async move { Ok((session.run_async(request).await?, session)) });
///
/// let Some(Event::Done(result)) = std::thread::spawn(move || run.next()).join().unwrap() else { panic!() };
/// let (outcome, mut session) = result?;
/// assert_eq!(outcome.stdout, b"unseen\n");
/// assert_eq!(session.run("total")?.value, Some(42.into()));
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[must_use]
pub struct RunBuilder {
    queue: Queue,
    cancellation: Cancellation,
    output: bool,
    calls: bool,
    questions: bool,
}

impl RunBuilder {
    /// For a run with every kind of event.
    pub fn new() -> Self {
        Self { queue: Queue::default(), cancellation: Cancellation::new(), output: true, calls: true, questions: true }
    }

    /// Whether output comes as events, in place of going to the request's [`on_output`](Request::on_output).
    pub fn output(self, output: bool) -> Self {
        Self { output, ..self }
    }

    /// Whether the calls of each [`tool`](super::tool) come as events. They take the place of the request's
    /// [`context`](Request::context). Otherwise those calls fail.
    pub fn calls(self, calls: bool) -> Self {
        Self { calls, ..self }
    }

    /// Whether questions come as events, in place of going to the request's or the sandbox's approver.
    pub fn questions(self, questions: bool) -> Self {
        Self { questions, ..self }
    }

    /// The cancellation that the run will have, in place of the request's.
    pub fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    /// Has an expression or a program send its events to the run.
    pub fn attach(&self, request: impl Into<Request>) -> Request {
        let mut request = request.into().cancellation(&self.cancellation);
        if self.output {
            let sender = self.queue.sender();
            request = request.on_output(move |channel, bytes| sender.print(channel, bytes));
        }
        if self.calls {
            request = request.context(self.queue.sender());
        }
        if self.questions { request.approver(self.approver()) } else { request }
    }

    /// Has a command send its events to the run.
    pub fn attach_call(&self, call: Call) -> Call {
        let call = call.cancellation(&self.cancellation);
        let call = if self.calls { call.context(self.queue.sender()) } else { call };
        if self.questions { call.approver(self.approver()) } else { call }
    }

    /// The run of `work`, whose result is its last event. Nothing is done until an event is asked for.
    pub fn start<'a, T>(self, work: impl Future<Output = Result<T, Error>> + Send + 'a) -> Run<'a, T> {
        Run::new(work, self.queue, self.cancellation)
    }

    /// For work that takes an approver and no request. `None` unless questions are events.
    #[doc(hidden)]
    pub fn questions_approver(&self) -> Option<Approver> {
        self.questions.then(|| self.approver())
    }

    fn approver(&self) -> Approver {
        let (sender, cancellation) = (self.queue.sender(), self.cancellation.clone());
        Approver::deciding_async(move |question| {
            let ((responder, answer), cancellation) = (responder(Cancellation::new()), cancellation.clone());
            sender.send(Queued::Question(PendingQuestion { question, responder }));
            async move {
                answer.await.unwrap_or_else(|| {
                    cancellation.cancel();
                    Decision::Refused
                })
            }
        })
    }
}

impl Default for RunBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for RunBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("RunBuilder").finish_non_exhaustive()
    }
}
