//! What Python's threads fetch and answer: the calls and questions of every run, and audit records.

use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};

use fuelbox::pull::{PendingCall, PendingQuestion};
use fuelbox::{AuditRecord, AuditSink, Cancellation, Decision, ToolError, Value};
use pyo3::prelude::*;
use tokio::sync::oneshot;

use crate::mailbox::Mailbox;
use crate::per_fork::PerFork;
use crate::{lock, value};

static EVENTS: PerFork<Mailbox<Event>> = PerFork::new();

thread_local! {
    /// The token of the run that this thread is advancing.
    pub static CURRENT_RUN: Cell<u64> = const { Cell::new(0) };
}

/// The number by which Python knows a run or an audit sink.
#[derive(Clone, Copy)]
pub struct Token(pub u64);

type Answer = Result<Value, Failure>;

struct Failure {
    message: String,
    error: ToolError,
}

/// What waits for an event's answer.
enum Asker {
    Call(PendingCall),
    Question(PendingQuestion),
    Audit(oneshot::Sender<Answer>),
}

#[pyclass(frozen, module = "fuelbox._native")]
#[derive(Default)]
pub struct Event {
    #[pyo3(get)]
    kind: &'static str,
    #[pyo3(get)]
    token: u64,
    /// Ties `abandoned` to the call or question that it ends. For an audit record, it is the token of its run, or 0.
    #[pyo3(get)]
    number: u64,
    #[pyo3(get)]
    name: String,
    /// A call's idempotency key, a question as it is shown, or an audit record.
    #[pyo3(get)]
    text: String,
    #[pyo3(get)]
    protected: Option<String>,
    arguments: Option<Value>,
    cancellation: Cancellation,
    asker: Mutex<Option<Asker>>,
}

#[pymethods]
impl Event {
    fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        value::to_python(py, self.arguments.as_ref().unwrap_or(&Value::None))
    }

    fn is_abandoned(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    fn succeed(&self, result: &Bound<'_, PyAny>, max_bytes: u64) -> PyResult<()> {
        self.send(Ok(value::from_result(result, max_bytes, "the result")?));
        Ok(())
    }

    /// Says that the answer will come later.
    fn postpone(&self) {
        let asker = lock(&self.asker).take();
        match asker {
            Some(Asker::Call(call)) => call.answer(Err(ToolError::PENDING)),
            Some(Asker::Question(question)) => question.answer(Decision::Pending),
            Some(Asker::Audit(_)) | None => {}
        }
    }

    /// For a result that cannot cross. The library then refuses it, and still knows that the effect happened.
    fn succeed_unusably(&self, class_name: String) {
        self.send(Ok(Value::Object { class: class_name, repr: String::new() }));
    }

    /// Only a `public` message reaches the code, as a `TypeError` if the arguments were `invalid`.
    #[pyo3(signature = (message, *, public = false, uncertain = false, invalid = false))]
    fn fail(&self, message: &Bound<'_, pyo3::types::PyString>, public: bool, uncertain: bool, invalid: bool) {
        let message = message.to_string_lossy().into_owned();
        let error = match public {
            true if invalid => ToolError::invalid(&message),
            true => ToolError::new(&message),
            false => ToolError::private(&message),
        };
        self.send(Err(Failure { message, error: if uncertain { error.uncertain() } else { error } }));
    }
}

impl Event {
    pub fn wake(Token(token): Token) {
        Self { kind: "wake", token, ..Self::default() }.post();
    }

    pub fn post_call(Token(token): Token, mut pending: PendingCall) {
        let call = pending.call();
        let event = Self {
            kind: "call",
            token,
            name: pending.name().into(),
            text: call.idempotency_key.clone(),
            arguments: Some(call.arguments.clone()),
            cancellation: call.cancellation.clone(),
            ..Self::default()
        };
        event.watched(|context| pending.poll_withdrawn(context)).asked_by(Asker::Call(pending)).post();
    }

    pub fn post_question(Token(token): Token, mut pending: PendingQuestion) {
        let question = pending.question();
        let event = Self {
            kind: "question",
            token,
            name: question.name.clone(),
            text: question.to_string(),
            protected: question.protected.clone(),
            arguments: Some(question.arguments.clone()),
            ..Self::default()
        };
        event.watched(|context| pending.poll_withdrawn(context)).asked_by(Asker::Question(pending)).post();
    }

    /// Numbers it, and has `abandoned` follow it if it is withdrawn.
    fn watched(self, poll_withdrawn: impl FnOnce(&mut Context<'_>) -> Poll<()>) -> Self {
        static NUMBERS: AtomicU64 = AtomicU64::new(1);
        let number = NUMBERS.fetch_add(1, Ordering::Relaxed);
        let waker = Waker::from(Arc::new(Withdrawal { number, cancellation: self.cancellation.clone() }));
        if poll_withdrawn(&mut Context::from_waker(&waker)).is_ready() {
            waker.wake();
        }
        Self { number, ..self }
    }

    fn asked_by(self, asker: Asker) -> Self {
        Self { asker: Mutex::new(Some(asker)), ..self }
    }

    fn post(self) {
        EVENTS.get().post(self);
    }

    fn send(&self, answer: Answer) {
        let asker = lock(&self.asker).take();
        match asker {
            Some(Asker::Call(call)) => call.answer(answer.map_err(|failure| failure.error)),
            Some(Asker::Question(question)) => question.answer(matches!(answer, Ok(Value::Bool(true)))),
            Some(Asker::Audit(sender)) => _ = sender.send(answer),
            None => {}
        }
    }
}

/// Tells Python that an answer is no longer wanted, so that it cancels the task.
struct Withdrawal {
    number: u64,
    cancellation: Cancellation,
}

impl Wake for Withdrawal {
    fn wake(self: Arc<Self>) {
        self.cancellation.cancel();
        Event { kind: "abandoned", number: self.number, ..Event::default() }.post();
    }
}

#[pyfunction]
pub fn next_event(py: Python<'_>) -> Event {
    py.detach(|| EVENTS.get().take())
}

/// A sink belongs to the sandbox and not to a run, so its records are no run's events.
pub fn audit_sink(Token(token): Token) -> impl AuditSink {
    move |record: &AuditRecord| {
        let (sender, receiver) = oneshot::channel();
        let event =
            Event { kind: "audit", token, number: CURRENT_RUN.get(), text: record.json().into(), ..Event::default() };
        event.asked_by(Asker::Audit(sender)).post();
        // Within a Tokio task whose budget is spent, the answer would otherwise never be looked at.
        let answer = pollster::block_on(tokio::task::unconstrained(receiver));
        let answer = answer.map_err(|_| io::Error::other("it gave no answer"))?;
        answer.map(drop).map_err(|failure| io::Error::other(failure.message))
    }
}
