//! The server as the protocol sees it, whatever the transport.

use std::sync::Arc;
use std::time::Duration;

use axum::http::request::Parts;
use fuelbox::Sandbox;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::{Semaphore, watch};

use super::approval::{self, Leg, Way};
use super::catalog::Catalog;
use super::http::Caller;
use super::job::{Event, Job};
use super::quota::Quota;
use super::reply::Reply;
use super::sessions::{Seat, Sessions, Subject};
use super::task::{self, Evaluation, Task};

/// The calls that one subject may have running or waiting.
const CALLS_PER_SUBJECT: usize = 64;

/// Expressions have no session to bound them.
const EVALUATIONS_AT_ONCE: usize = 16;

const NO_SUCH_SESSION: &str = "there is no such session, or it has ended and its variables are gone; start a new one";

pub struct Server {
    pub sandbox: Sandbox,
    pub catalog: Catalog,
    pub sessions: Sessions,
    shown: usize,
    approval_timeout: Duration,
    calls: Quota,
    evaluations: Arc<Semaphore>,
    /// Each call under way holds a receiver.
    closing: watch::Sender<bool>,
}

impl Server {
    pub fn new(
        sandbox: Sandbox,
        catalog: Catalog,
        sessions: Sessions,
        shown: usize,
        approval_timeout: Duration,
    ) -> Self {
        let (calls, evaluations) = (Quota::new(CALLS_PER_SUBJECT), Arc::new(Semaphore::new(EVALUATIONS_AT_ONCE)));
        Self {
            sandbox,
            catalog,
            sessions,
            shown,
            approval_timeout,
            calls,
            evaluations,
            closing: watch::Sender::new(false),
        }
    }

    /// Cancels every call, the parked ones included, and takes no more.
    pub async fn close(&self) {
        self.closing.send_replace(true);
        self.closing.closed().await;
        self.sessions.end_all();
    }

    async fn call(&self, client: Client, call: CallToolRequestParams) -> Result<CallToolResponse, ErrorData> {
        if !task::TOOLS.contains(&&*call.name) {
            return Err(ErrorData::invalid_params(format!("there is no tool `{}`", task::abridged(&call.name)), None));
        }
        let Client { subject, seat, way } = client;
        let timeout = self.approval_timeout;
        // Answers without a state are no new call either: that would run the code a second time. And an answer is
        // outside the quota, which the calls that wait behind it may have filled.
        if call.request_state.is_some() || call.input_responses.as_ref().is_some_and(|answers| !answers.is_empty()) {
            let (seat, parked) = approval::redeem(&self.sessions, &subject, &call)?;
            return Ok(Leg { seat, call, way, timeout }.resume(parked).await);
        }
        let Some(_share) = self.calls.take(&subject) else {
            return Ok(Reply::busy(format!("{CALLS_PER_SUBJECT} calls are under way; wait for one to end")).into());
        };
        let takes_handle = seat.is_none();
        let (step, handle) = match Task::parse(&call.name, call.arguments.clone().unwrap_or_default(), takes_handle) {
            Ok(Task::InSession(step, handle)) => (step, handle),
            Ok(Task::Alone(evaluation)) => return Ok(self.evaluate(evaluation).await.into()),
            Err(fault) => return Ok(Reply::misuse(fault).into()),
        };
        let seat = match (seat, handle) {
            (Some(seat), _) => Ok(seat),
            (None, None) => self.sessions.open(&self.sandbox, subject).map_err(Reply::busy),
            (None, Some(handle)) => {
                self.sessions.by_handle(&subject, &handle).ok_or_else(|| Reply::misuse(NO_SUCH_SESSION))
            }
        };
        let seat = match seat {
            Ok(seat) => seat,
            Err(reply) => return Ok(reply.into()),
        };
        let mut desk = seat.turn().await;
        let (sandbox, shown, held) = (self.sandbox.clone(), self.shown, Arc::clone(&seat));
        let job = Job::start(move |cancellation, approver| {
            let reply = step.perform(&sandbox, &mut desk, cancellation, approver, shown);
            held.touch();
            if takes_handle { reply.with_session(&held.handle) } else { reply }
        });
        Ok(Leg { seat, call, way, timeout }.follow(job).await)
    }

    async fn evaluate(&self, evaluation: Evaluation) -> Reply {
        let permit = Arc::clone(&self.evaluations).acquire_owned().await;
        let (sandbox, shown) = (self.sandbox.clone(), self.shown);
        let mut job = Job::start(move |cancellation, _| {
            let _permit = permit;
            evaluation.perform(&sandbox, cancellation, shown)
        });
        loop {
            if let Event::Ended(reply) = job.next().await {
                return reply;
            }
        }
    }
}

/// Who a request is from.
struct Client {
    subject: Subject,
    /// `None` where the transport has no sessions.
    seat: Option<Arc<Seat>>,
    way: Way,
}

pub struct Handler {
    server: Arc<Server>,
    only: Option<Arc<Seat>>,
}

impl Handler {
    pub fn of_one_client(server: &Arc<Server>, seat: Arc<Seat>) -> Self {
        Self { server: Arc::clone(server), only: Some(seat) }
    }

    /// For requests that each carry their [`Caller`].
    pub fn of_callers(server: &Arc<Server>) -> Self {
        Self { server: Arc::clone(server), only: None }
    }

    fn client(&self, context: &RequestContext<RoleServer>) -> Result<Client, ErrorData> {
        let caller = context.extensions.get::<Parts>().and_then(|request| request.extensions.get::<Caller>());
        let (subject, seat) = match (&self.only, caller) {
            (Some(seat), _) => (None, Some(Arc::clone(seat))),
            (None, Some(Caller { subject, seat })) => (subject.clone(), seat.clone()),
            (None, None) => return Err(ErrorData::internal_error("the request has no caller", None)),
        };
        let elicitation = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
        let way = match context.protocol_version() {
            _ if !elicitation.is_some_and(|elicitation| elicitation.supports_form()) => Way::None,
            Some(version) if !version.has_initialize() => Way::Retry,
            _ if seat.is_some() => Way::Request(context.peer.clone()),
            _ => Way::None,
        };
        Ok(Client { subject, seat, way })
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("fuelbox", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let takes_handle = self.client(&context)?.seat.is_none();
        Ok(ListToolsResult::with_all_items(self.server.catalog.tools(takes_handle).await?))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (client, mut closing) = (self.client(&context)?, self.server.closing.subscribe());
        // Dropping the call drops its job, which stops the guest.
        tokio::select! {
            biased;
            () = context.ct.cancelled() => Err(ErrorData::internal_error("the call was cancelled", None)),
            _ = closing.wait_for(|closing| *closing) => Err(ErrorData::internal_error("the server is ending", None)),
            response = self.server.call(client, call) => response,
        }
    }
}
