//! One call to a server's tool.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Wake;
use std::time::Duration;

use rmcp::ServiceError;
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ErrorCode, JsonObject};
use serde_json::Value as Json;

use super::connection::Contact;
use super::link::Link;
use super::{fault, result};
use crate::policy::units::format_size;
use crate::tools::schema::project;
use crate::{ToolCall, ToolError, Value, waiting};

/// Its name in a request's `_meta`.
const IDEMPOTENCY_KEY: &str = "fuelbox/idempotency-key";

/// Before going on with a call that the server has put off.
const PAUSE: Duration = Duration::from_millis(100);

/// With any other error, the tool may have begun.
const REJECTIONS: [ErrorCode; 6] = [
    ErrorCode::PARSE_ERROR,
    ErrorCode::INVALID_REQUEST,
    ErrorCode::METHOD_NOT_FOUND,
    ErrorCode::INVALID_PARAMS,
    ErrorCode::HEADER_MISMATCH,
    ErrorCode::MISSING_REQUIRED_CLIENT_CAPABILITY,
];

pub(super) struct Remote {
    pub link: Arc<Link>,
    /// The server's name for it.
    pub tool: String,
    /// Code's name for it.
    pub function: String,
    pub is_wrapped: bool,
}

/// Raises a doubt about the server when it is woken or dropped, unless the server has answered.
struct Unanswered {
    link: Arc<Link>,
    contact: Arc<Contact>,
    is_settled: AtomicBool,
}

impl Unanswered {
    fn raise(&self) {
        if !self.is_settled.swap(true, Ordering::Relaxed) {
            self.link.doubt(&self.contact);
        }
    }
}

impl Wake for Unanswered {
    fn wake(self: Arc<Self>) {
        self.raise();
    }
}

impl Drop for Unanswered {
    fn drop(&mut self) {
        self.raise();
    }
}

impl Remote {
    /// If this is dropped, the server is told that the call is cancelled.
    pub async fn call(self: Arc<Self>, call: ToolCall) -> Result<Value, ToolError> {
        // These are the arguments as the schema saw them.
        let Ok(Json::Object(arguments)) = project(&call.arguments) else {
            return Err(ToolError::private("the arguments are not a JSON object"));
        };
        let mut request = CallToolRequestParams::new(self.tool.clone()).with_arguments(arguments);
        request.meta = Some(JsonObject::from_iter([(IDEMPOTENCY_KEY.into(), call.idempotency_key.into())]).into());

        let contact = self.link.connection().await.map_err(|fault| self.failure("is not available", Some(fault)))?;
        let (link, is_settled) = (Arc::clone(&self.link), AtomicBool::new(false));
        let unanswered = Arc::new(Unanswered { link, contact: Arc::clone(&contact), is_settled });
        // A call that overruns is dropped a moment after code has moved on, too late to hold back the next one.
        let _subscription = call.cancellation.subscribe(&Arc::clone(&unanswered).into());
        let answer = loop {
            match contact.peer.call_tool_once(request.clone()).await {
                Ok(CallToolResponse::Complete(result)) => break self.convert(result).await,
                Ok(CallToolResponse::InputRequired(more)) if more.input_requests.iter().all(|all| all.is_empty()) => {
                    request.request_state = more.request_state;
                    tokio::time::sleep(PAUSE).await;
                }
                Ok(CallToolResponse::InputRequired(_)) => {
                    break Err(self.failure("asked for sampling, roots or a user's input, which it may not", None));
                }
                Ok(_) => break Err(self.failure("answered with something other than a result", None).uncertain()),
                Err(ServiceError::McpError(error)) => {
                    let failure = ToolError::new(error.message);
                    break Err(if REJECTIONS.contains(&error.code) { failure } else { failure.uncertain() });
                }
                Err(error) => {
                    unanswered.raise();
                    return Err(self.lost(&error, &contact).await);
                }
            }
        };
        unanswered.is_settled.store(true, Ordering::Relaxed);
        answer
    }

    /// Megabytes of JSON would hold up every other call on the runtime.
    async fn convert(&self, result: CallToolResult) -> Result<Value, ToolError> {
        if result.is_error == Some(true) {
            return Err(ToolError::new(
                result::message(result).unwrap_or_else(|| format!("{}() failed", self.function)),
            ));
        }
        let is_wrapped = self.is_wrapped;
        let value = waiting::blocking(move || result::value(result, is_wrapped)).await.flatten();
        value.ok_or_else(|| self.failure("sent a malformed result", None).uncertain())
    }

    async fn lost(&self, error: &ServiceError, contact: &Contact) -> ToolError {
        let detail = fault::of_request(error);
        if let Some(reason) = fault::turned_away(error) {
            return self.failure(reason, Some(detail));
        }
        let failure = if fault::is_too_large(error) {
            let (most, function) = (format_size(self.link.plan().largest_message as u64), &self.function);
            self.failure(&format!("sent more than {most}; raise tools.{function}.result_size in the policy"), None)
        } else if matches!(error, ServiceError::UnexpectedResponse) {
            self.failure("sent a malformed result", None)
        } else {
            let detail = contact.last_words.read().await.unwrap_or(detail);
            self.failure("gave no answer, and the call may have had its effect", Some(detail))
        };
        failure.uncertain()
    }

    /// `detail` may hold the host's paths or the server's standard error, so only the audit log gets it.
    fn failure(&self, what: &str, detail: Option<String>) -> ToolError {
        let message = format!("{}() failed: the server '{}' {what}", self.function, self.link.plan().name);
        match detail {
            Some(detail) => ToolError::new(&message).logged_as(format!("{message}: {detail}")),
            None => ToolError::new(message),
        }
    }
}
