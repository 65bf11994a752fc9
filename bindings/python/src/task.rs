//! Taking a run's events from the library, and handing them to Python.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use fuelbox::pull::{self, RunBuilder};

use crate::events::{CURRENT_RUN, Event, Token};
use crate::process::Process;
use crate::progress::{JobResult, Progress};
use crate::results::IntoPython;

/// `None` if the work panicked, or its thread did not start.
type Product = Option<Box<dyn IntoPython>>;

pub type Work = Pin<Box<dyn Future<Output = Result<Product, fuelbox::Error>> + Send>>;

/// Reports its end when it is dropped, by which time a stopped run has been undone.
pub struct Task {
    run: Option<pull::Run<'static, Product>>,
    /// Whose calls and questions they are.
    token: Token,
    pub has_begun: bool,
    result: Option<JobResult>,
    progress: Arc<Progress>,
}

impl Task {
    pub fn new(builder: RunBuilder, token: Token, work: Work, progress: Arc<Progress>) -> Self {
        let run = builder.start(ForkSafe { work: Some(work), token, has_begun: false });
        Self { run: Some(run), token, has_begun: false, result: None, progress }
    }

    /// Works on this thread until the end, until there is output, or for `timeout`. Says whether it has ended.
    pub fn advance(&mut self, timeout: Duration) -> bool {
        let (started, mut left) = (Instant::now(), timeout);
        self.has_begun = true;
        while let Some(run) = &mut self.run {
            let Some(event) = run.next_timeout(left) else { return false };
            let has_printed = self.dispatch(event);
            left = timeout.saturating_sub(started.elapsed());
            if has_printed || left.is_zero() {
                break;
            }
        }
        self.run.is_none()
    }

    pub async fn finish(mut self) {
        while let Some(run) = &mut self.run {
            self.progress.until_caught_up().await;
            let Some(event) = run.next_async().await else { return };
            self.dispatch(event);
        }
    }

    /// Hands on an event, and those that wait behind it. Says whether there was output.
    fn dispatch(&mut self, first: pull::Event<Product>) -> bool {
        let (mut next, mut output) = (Some(first), Vec::new());
        while let Some(event) = next {
            match event {
                pull::Event::Output(channel, bytes) => output.push((channel, bytes)),
                pull::Event::Call(call) => Event::post_call(self.token, call),
                pull::Event::Question(question) => Event::post_question(self.token, question),
                pull::Event::Done(result) => (self.run, self.result) = (None, result.transpose()),
                _ => {}
            }
            next = self.run.as_mut().and_then(pull::Run::next_queued);
        }
        let has_printed = !output.is_empty();
        if has_printed {
            self.progress.add_output(output);
        }
        has_printed
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.run = None;
        self.progress.end(self.result.take());
    }
}

/// Holds forks off while the work is polled or undone, and keeps its panic from Python.
struct ForkSafe {
    work: Option<Work>,
    token: Token,
    has_begun: bool,
}

impl Future for ForkSafe {
    type Output = Result<Product, fuelbox::Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.has_begun = true;
        let token = self.token.0;
        let Some(work) = &mut self.work else { return Poll::Ready(Ok(None)) };
        let _in_library = Process::current().enter_library();
        let outer = CURRENT_RUN.replace(token);
        let polled = catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context))).unwrap_or(Poll::Ready(Ok(None)));
        CURRENT_RUN.set(outer);
        if polled.is_ready() {
            self.work = None;
        }
        polled
    }
}

impl Drop for ForkSafe {
    fn drop(&mut self) {
        if let Some(work) = self.work.take() {
            let _in_library = self.has_begun.then(|| Process::current().enter_library());
            drop(work);
        }
    }
}
