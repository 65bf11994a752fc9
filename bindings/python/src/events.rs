//! Tools, approvers and audit sinks that live in Python, reached by posting an event and awaiting its answer.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use fuelbox::{Approver, AuditRecord, AuditSink, Cancellation, Tool, ToolCall, ToolError, Value};
use pyo3::prelude::*;
use tokio::sync::oneshot;

use crate::process::Process;
use crate::{lock, value};

/// The number by which Python knows a run or an audit sink.
#[derive(Clone, Copy)]
pub struct Token(pub u64);

type Answer = Result<Value, Failure>;

struct Failure {
    message: String,
    is_public: bool,
    is_uncertain: bool,
}

#[pyclass(frozen, module = "fuelbox._native")]
#[derive(Default)]
pub struct Event {
    #[pyo3(get)]
    kind: &'static str,
    #[pyo3(get)]
    token: u64,
    /// Ties `abandoned` to the call or question that it ends.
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
    answer: Mutex<Option<oneshot::Sender<Answer>>>,
}

#[pymethods]
impl Event {
    fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        value::to_python(py, self.arguments.as_ref().unwrap_or(&Value::None))
    }

    fn is_abandoned(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    fn succeed(&self, result: &Bound<'_, PyAny>, room: u64) -> PyResult<()> {
        self.send(Ok(value::from_python(result, room, || "the result".into())?));
        Ok(())
    }

    /// For a result that cannot cross. The library then refuses it, and still knows that the effect happened.
    fn succeed_unusably(&self, class_name: String) {
        self.send(Ok(Value::Object { class: class_name, repr: String::new() }));
    }

    #[pyo3(signature = (message, *, public = false, uncertain = false))]
    fn fail(&self, message: &Bound<'_, pyo3::types::PyString>, public: bool, uncertain: bool) {
        self.send(Err(Failure {
            message: message.to_string_lossy().into(),
            is_public: public,
            is_uncertain: uncertain,
        }));
    }
}

impl Event {
    pub fn wake(Token(token): Token) {
        Process::current().post(Self { kind: "wake", token, ..Self::default() });
    }

    fn send(&self, answer: Answer) {
        if let Some(sender) = lock(&self.answer).take() {
            _ = sender.send(answer);
        }
    }

    async fn ask(self) -> Answer {
        static NUMBERS: AtomicU64 = AtomicU64::new(1);
        let (number, (sender, receiver)) = (NUMBERS.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        let mut waiting = Waiting { number, cancellation: Some(self.cancellation.clone()) };
        Process::current().post(Self { number, answer: Mutex::new(Some(sender)), ..self });
        let answer = receiver.await;
        waiting.cancellation = None;
        answer.unwrap_or_else(|_| {
            Err(Failure { message: "it gave no answer".into(), is_public: false, is_uncertain: true })
        })
    }
}

/// Tells Python if the wait for an answer is given up, so that it cancels the task.
struct Waiting {
    number: u64,
    cancellation: Option<Cancellation>,
}

impl Drop for Waiting {
    fn drop(&mut self) {
        if let Some(cancellation) = &self.cancellation {
            cancellation.cancel();
            Process::current().post(Event { kind: "abandoned", number: self.number, ..Event::default() });
        }
    }
}

#[pyfunction]
pub fn next_event(py: Python<'_>) -> Event {
    py.detach(|| Process::current().await_event())
}

/// Read from a `fuelbox.Tool`.
#[derive(FromPyObject)]
pub struct ToolDefinition {
    name: String,
    description: String,
    read_only: bool,
    #[pyo3(attribute("_is_async"))]
    is_async: bool,
    #[pyo3(attribute("_schema"))]
    schema: String,
    #[pyo3(attribute("_returns"))]
    returns: String,
}

pub fn tool(definition: ToolDefinition) -> Result<Tool, fuelbox::Error> {
    let ToolDefinition { name, description, read_only, is_async, schema, returns } = definition;
    let own_name = name.clone();
    let tool = match is_async {
        true => Tool::new_async(name, &schema, move |call| call_tool(own_name.clone(), call)),
        false => Tool::new(name, &schema, move |call| pollster::block_on(call_tool(own_name.clone(), call.clone()))),
    };
    let tool = tool?.description(description).returns(&returns)?;
    Ok(if read_only { tool.read_only() } else { tool })
}

async fn call_tool(name: String, call: ToolCall) -> Result<Value, ToolError> {
    let event = Event {
        kind: "call",
        token: call.context::<Token>().map_or(0, |token| token.0),
        name,
        text: call.idempotency_key,
        arguments: Some(call.arguments),
        cancellation: call.cancellation,
        ..Event::default()
    };
    event.ask().await.map_err(|Failure { message, is_public, is_uncertain }| {
        let error = if is_public { ToolError::new(message) } else { ToolError::private(message) };
        if is_uncertain { error.uncertain() } else { error }
    })
}

pub fn approver(Token(token): Token) -> Approver {
    Approver::new_async(move |question| async move {
        let event = Event {
            kind: "question",
            token,
            text: question.to_string(),
            name: question.name,
            protected: question.protected,
            arguments: Some(question.arguments),
            ..Event::default()
        };
        matches!(event.ask().await, Ok(Value::Bool(true)))
    })
}

pub fn audit_sink(Token(token): Token) -> impl AuditSink {
    move |record: &AuditRecord| {
        let event = Event { kind: "audit", token, text: record.json().into(), ..Event::default() };
        // Within a Tokio task whose budget is spent, the answer would otherwise never be looked at.
        let answer = pollster::block_on(tokio::task::unconstrained(event.ask()));
        answer.map(drop).map_err(|failure| io::Error::other(failure.message))
    }
}
