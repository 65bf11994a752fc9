//! Work in progress, which Python either waits for in slices or has driven in the background.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};
use std::{mem, thread};

use fuelbox::{Cancellation, Channel};
use pyo3::prelude::*;
use tokio::sync::oneshot;
use tokio::task::AbortHandle;

use crate::errors::{InternalError, raise};
use crate::events::{Event, Token};
use crate::lock;
use crate::process::Process;
use crate::results::Deliver;

type Ending = Option<Result<Box<dyn Deliver>, fuelbox::Error>>;
type Work = Pin<Box<dyn Future<Output = Ending> + Send>>;

/// What a job tells whoever waits for it.
#[derive(Default)]
pub struct Progress {
    news: Mutex<News>,
    woken: Condvar,
    /// Who is sent a `wake` event, if the job runs in the background.
    listener: OnceLock<Token>,
}

#[derive(Default)]
struct News {
    is_woken: bool,
    output: Vec<(Channel, Vec<u8>)>,
    has_ended: bool,
    /// `None` after the end if the work panicked or was stopped.
    ending: Ending,
}

impl Progress {
    pub fn print(&self, channel: Channel, bytes: &[u8]) {
        let output = &mut lock(&self.news).output;
        if output.is_empty() {
            self.tell_listener();
        }
        match output.last_mut() {
            Some((last, piece)) if *last == channel => piece.extend_from_slice(bytes),
            _ => output.push((channel, bytes.into())),
        }
    }

    fn tell_listener(&self) {
        if let Some(token) = self.listener.get() {
            Event::wake(*token);
        }
    }

    /// Whether the work should be polled again before Python gets its turn.
    fn await_wake(&self, until: Instant) -> bool {
        let (news, left) = (lock(&self.news), until.saturating_duration_since(Instant::now()));
        if left.is_zero() || !news.output.is_empty() {
            return false;
        }
        let waited = self.woken.wait_timeout_while(news, left, |news| !news.is_woken);
        mem::take(&mut waited.unwrap_or_else(PoisonError::into_inner).0.is_woken)
    }
}

impl Wake for Progress {
    fn wake(self: Arc<Self>) {
        lock(&self.news).is_woken = true;
        self.woken.notify_one();
    }
}

/// Reports its end when it is dropped, by which time a stopped run has been undone.
struct Task {
    work: Option<Work>,
    has_begun: bool,
    ending: Ending,
    progress: Arc<Progress>,
}

impl Future for Task {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        self.has_begun = true;
        let Some(work) = &mut self.work else { return Poll::Ready(()) };
        let _in_library = Process::current().enter_library();
        let polled = catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context))).unwrap_or(Poll::Ready(None));
        polled.map(|ending| (self.work, self.ending) = (None, ending))
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        if let Some(work) = self.work.take() {
            let _in_library = self.has_begun.then(|| Process::current().enter_library());
            drop(work);
        }
        let mut news = lock(&self.progress.news);
        (news.has_ended, news.ending) = (true, self.ending.take());
        self.progress.tell_listener();
    }
}

#[pyclass(frozen, module = "fuelbox._native")]
pub struct Job {
    task: Mutex<Option<Task>>,
    background: OnceLock<AbortHandle>,
    progress: Arc<Progress>,
}

impl Job {
    pub fn new<T: Deliver>(
        progress: Arc<Progress>,
        work: impl Future<Output = Result<T, fuelbox::Error>> + Send + 'static,
    ) -> Self {
        Self::from_work(progress, Box::pin(async { Some(work.await.map(|product| Box::new(product) as _)) }))
    }

    /// For what the library offers only as a blocking call. Stopping the job cancels it, and does not wait for it.
    pub fn on_thread<T: Deliver>(
        progress: Arc<Progress>,
        work: impl FnOnce(&Cancellation) -> Result<T, fuelbox::Error> + Send + 'static,
    ) -> Self {
        struct CancelOnDrop(Cancellation);

        impl Drop for CancelOnDrop {
            fn drop(&mut self) {
                self.0.cancel();
            }
        }

        let waiting = async {
            let (guard, (sender, receiver)) = (CancelOnDrop(Cancellation::new()), oneshot::channel());
            let cancellation = guard.0.clone();
            let body = move || _ = sender.send(work(&cancellation));
            thread::Builder::new().name("fuelbox-job".into()).spawn(body).ok()?;
            Some(receiver.await.ok()?.map(|product| Box::new(product) as _))
        };
        Self::from_work(progress, Box::pin(waiting))
    }

    fn from_work(progress: Arc<Progress>, work: Work) -> Self {
        let task = Task { work: Some(work), has_begun: false, ending: None, progress: Arc::clone(&progress) };
        Self { task: Mutex::new(Some(task)), background: OnceLock::new(), progress }
    }
}

#[pymethods]
impl Job {
    /// Works on this thread until the end, until there is output, or for `seconds`. Says whether it has ended.
    fn advance(&self, py: Python<'_>, seconds: f64) -> bool {
        py.detach(|| {
            let (until, waker) = (Instant::now() + Duration::from_secs_f64(seconds), Arc::clone(&self.progress));
            let (waker, mut slot) = (Waker::from(waker), lock(&self.task));
            while let Some(task) = &mut *slot {
                if Pin::new(task).poll(&mut Context::from_waker(&waker)).is_ready() {
                    *slot = None;
                } else if !self.progress.await_wake(until) {
                    return false;
                }
            }
            true
        })
    }

    /// Works in the background, and posts `wake` at the end and whenever there is new output.
    fn spawn(&self, token: u64) -> PyResult<()> {
        let runtime = Process::current().runtime()?;
        if let Some(task) = lock(&self.task).take() {
            self.progress.listener.get_or_init(|| Token(token));
            self.background.get_or_init(|| runtime.spawn(task).abort_handle());
        }
        Ok(())
    }

    /// Undoes the run: at once, or soon if it is in the background.
    fn stop(&self, py: Python<'_>) {
        self.background.get().inspect(|task| task.abort());
        // Without the GIL, which the audit sink needs.
        py.detach(|| drop(lock(&self.task).take()));
    }

    fn has_ended(&self) -> bool {
        lock(&self.progress.news).has_ended
    }

    fn take_output(&self) -> Vec<(&'static str, Vec<u8>)> {
        let name = |channel| if channel == Channel::Stdout { "stdout" } else { "stderr" };
        let output = mem::take(&mut lock(&self.progress.news).output);
        output.into_iter().map(|(channel, bytes)| (name(channel), bytes)).collect()
    }

    fn result<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let ending = lock(&self.progress.news).ending.take();
        ending.ok_or_else(|| InternalError::new_err("the run ended without an outcome"))?.map_err(raise)?.deliver(py)
    }
}

impl Drop for Job {
    /// Python stops whatever it has begun, unless its thread vanished in a fork or at exit. In a child, the run's
    /// files and locks are the parent's; at exit, no audit sink answers.
    fn drop(&mut self) {
        mem::forget(self.task.get_mut().unwrap_or_else(PoisonError::into_inner).take_if(|task| task.has_begun));
    }
}
