//! The server as the protocol sees it, whatever the transport.

use std::sync::Arc;
use std::time::Duration;

use axum::http::request::Parts;
use fuelbox::Sandbox;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CancelledNotificationParam, Extensions, Implementation, ListToolsResult,
    PaginatedRequestParams, RequestId, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use crate::approval::{self, ElicitationMode, RequestRound};
use crate::error::Error;
use crate::job::{Event, Interruption, Job};
use crate::limits::{MAX_CALLS_PER_SESSION, SHUTDOWN_TIMEOUT};
use crate::quota::{Quota, QuotaPermit};
use crate::reply::Reply;
use crate::sessions::{SessionEntry, Sessions, Subject};
use crate::task::{self, Evaluation, Renewal, Step, Task};
use crate::tool_names::TOOLS;
use crate::{catalog, keeping, log};

/// The calls that one subject's sessions may have running or waiting, since each can hold a connection.
const MAX_CALLS_PER_SUBJECT: usize = 128;

/// The calls that a session may have whatever its subject's others have, since those may be another client's.
const GUARANTEED_CALLS: usize = 8;

/// The expressions that one subject may have running or waiting, where the transport has no sessions.
const MAX_EVALUATIONS_PER_SUBJECT: usize = 256;

/// Expressions have no session to bound them.
const MAX_CONCURRENT_EVALUATIONS: usize = 16;

const BUSY: &str = "too many of your calls are under way; wait for one to end";
const NO_SUCH_SESSION: &str = "there is no such session, or it has ended and its variables are gone; start a new one";

pub struct Server {
    pub sandbox: Sandbox,
    pub sessions: Sessions,
    max_shown: usize,
    approval_timeout: Duration,
    calls: Quota,
    evaluations_without_session: Quota,
    evaluations: Arc<Semaphore>,
    closing: watch::Sender<bool>,
    /// Each request for a call holds a receiver.
    under_way: watch::Sender<()>,
}

impl Server {
    pub fn new(sandbox: Sandbox, sessions: Sessions, max_shown: usize, approval_timeout: Duration) -> Self {
        Self {
            sandbox,
            sessions,
            max_shown,
            approval_timeout,
            calls: Quota::default(),
            evaluations_without_session: Quota::default(),
            evaluations: Arc::new(Semaphore::new(MAX_CONCURRENT_EVALUATIONS)),
            closing: watch::Sender::new(false),
            under_way: watch::Sender::new(()),
        }
    }

    /// Loads the interpreter in the background, so that the first call need not wait for all of that.
    pub fn warm_up(&self) {
        let sandbox = self.sandbox.clone();
        let report = |error| log::line(&format!("error: the interpreter does not start: {error}"));
        tokio::task::spawn_blocking(move || sandbox.warm_up().unwrap_or_else(report));
    }

    /// Cancels the calls that have a request open, waits until each has its reply, and takes no more.
    pub async fn close(&self) {
        self.closing.send_replace(true);
        _ = tokio::time::timeout(SHUTDOWN_TIMEOUT, self.under_way.closed()).await;
    }

    pub async fn closing(&self) {
        _ = self.closing.subscribe().wait_for(|closing| *closing).await;
    }

    async fn call(
        &self,
        client: Client,
        call: CallToolRequestParams,
        mut interruption: Interruption,
    ) -> Result<CallToolResponse, ErrorData> {
        if !TOOLS.contains(&&*call.name) && catalog::programs(&self.sandbox).all(|(name, _)| name != call.name) {
            return Err(ErrorData::invalid_params(format!("there is no tool `{}`", task::abridged(&call.name)), None));
        }
        let Client { subject, entry, mode, request, renewal } = client;
        let timeout = self.approval_timeout;
        // Answers without a state are no new call either: that would run the code a second time. And an answer is
        // outside the quota, which the calls that wait behind it may have filled.
        if call.request_state.is_some() || call.input_responses.as_ref().is_some_and(|answers| !answers.is_empty()) {
            let (entry, parked) = approval::redeem(&self.sessions, &subject, &call)?;
            return Ok(RequestRound { entry, call, request, interruption, mode, timeout }.resume(parked).await);
        }
        let takes_handle = entry.is_none();
        let (step, handle) = match Task::parse(&call.name, call.arguments.clone().unwrap_or_default(), takes_handle) {
            Ok(Task::InSession(step, handle)) => (step, handle),
            Ok(Task::Alone(evaluation)) => {
                return self.evaluate(&subject, entry.as_deref(), evaluation, interruption).await.map(Into::into);
            }
            Ok(Task::Describe(name)) => {
                return Ok(task::describe(&self.sandbox, name.as_deref(), self.max_shown).into());
            }
            Err(fault) => return Ok(Reply::misuse(fault).into()),
        };
        let entry = match (entry, handle) {
            (Some(entry), _) => Ok(Some(entry)),
            (None, None) => self.sessions.open_for_call(&self.sandbox, subject).map(Some),
            (None, Some(handle)) => self.sessions.by_handle(&self.sandbox, subject, handle).await,
        };
        let entry = match entry {
            Ok(Some(entry)) => entry,
            Ok(None) => return Ok(Reply::misuse(NO_SUCH_SESSION).into()),
            Err(Error::NoRoom(reason)) => return Ok(Reply::busy(reason).into()),
            Err(error) => return Ok(Reply::fault(error).into()),
        };
        let Some(_place) = self.admit(entry.subject(), Some(&entry)) else { return Ok(Reply::busy(BUSY).into()) };
        let mut session = interruption.over(entry.turn()).await.ok_or_else(not_started)?;
        let (sandbox, max_shown, held) = (self.sandbox.clone(), self.max_shown, Arc::clone(&entry));
        let job = Job::start(move |runner, delivery| {
            let file = held.file.as_ref().filter(|_| !matches!(step, Step::Diff));
            let reply = step.perform(&sandbox, &mut session, runner, max_shown, renewal);
            let reply =
                file.and_then(|file| keeping::save(file, &mut session)).into_iter().fold(reply, Reply::with_note);
            let reply = held.deliveries.record(delivery, reply);
            held.touch();
            if takes_handle { reply.with_session(&held.handle) } else { reply }
        });
        Ok(RequestRound { entry, call, request, interruption, mode, timeout }.follow(job).await)
    }

    /// Counts a call as under way, unless too many are.
    fn admit(
        &self,
        subject: &Subject,
        entry: Option<&SessionEntry>,
    ) -> Option<(QuotaPermit<'_>, Option<OwnedSemaphorePermit>)> {
        let Some(entry) = entry else {
            return Some((self.evaluations_without_session.take(subject, MAX_EVALUATIONS_PER_SUBJECT)?, None));
        };
        let permit = Arc::clone(&entry.calls).try_acquire_owned().ok()?;
        let is_guaranteed = MAX_CALLS_PER_SESSION - entry.calls.available_permits() <= GUARANTEED_CALLS;
        Some((self.calls.take(subject, if is_guaranteed { usize::MAX } else { MAX_CALLS_PER_SUBJECT })?, Some(permit)))
    }

    async fn evaluate(
        &self,
        subject: &Subject,
        entry: Option<&SessionEntry>,
        evaluation: Evaluation,
        mut interruption: Interruption,
    ) -> Result<Reply, ErrorData> {
        let Some(_place) = self.admit(subject, entry) else { return Ok(Reply::busy(BUSY)) };
        let permit = interruption.over(Arc::clone(&self.evaluations).acquire_owned()).await.ok_or_else(not_started)?;
        let (sandbox, max_shown) = (self.sandbox.with_subject(subject), self.max_shown);
        let mut job = Job::start(move |runner, _| {
            let _permit = permit;
            evaluation.perform(&sandbox, runner, max_shown)
        });
        Ok(match interruption.over(job.next()).await {
            Some(Event::Ended(reply)) => reply,
            _ => job.stop().await,
        })
    }
}

fn not_started() -> ErrorData {
    ErrorData::internal_error("the call was cancelled before it started, or the server is ending", None)
}

/// What the transport has established of a request.
#[derive(Clone)]
pub struct Caller {
    pub subject: Subject,
    /// `None` where the transport has no sessions.
    pub entry: Option<Arc<SessionEntry>>,
}

/// Who a request is from.
struct Client {
    subject: Subject,
    /// `None` where the transport has no sessions.
    entry: Option<Arc<SessionEntry>>,
    request: RequestId,
    mode: ElicitationMode,
    renewal: Renewal,
}

pub struct Handler {
    server: Arc<Server>,
    only: Option<Arc<SessionEntry>>,
}

impl Handler {
    pub fn of_one_client(server: &Arc<Server>, entry: Arc<SessionEntry>) -> Self {
        Self { server: Arc::clone(server), only: Some(entry) }
    }

    /// For requests that each carry their [`Caller`].
    pub fn of_callers(server: &Arc<Server>) -> Self {
        Self { server: Arc::clone(server), only: None }
    }

    fn caller(&self, extensions: &Extensions) -> Option<Caller> {
        match &self.only {
            Some(entry) => Some(Caller { subject: entry.subject().clone(), entry: Some(Arc::clone(entry)) }),
            None => extensions.get::<Parts>()?.extensions.get().cloned(),
        }
    }

    fn client(&self, context: &RequestContext<RoleServer>) -> Result<Client, ErrorData> {
        let nobody = || ErrorData::internal_error("the request has no caller", None);
        let Caller { subject, entry } = self.caller(&context.extensions).ok_or_else(nobody)?;
        let renewal = match (&self.only, &entry) {
            (Some(_), _) => Renewal::Reset,
            (None, Some(_)) => Renewal::Reconnect,
            (None, None) => Renewal::OmitHandle,
        };
        let elicitation = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
        let mode = match context.protocol_version() {
            _ if !elicitation.is_some_and(|elicitation| elicitation.supports_form()) => ElicitationMode::None,
            Some(version) if !version.has_initialize() => ElicitationMode::Retry,
            _ if entry.is_some() => ElicitationMode::Request(context.peer.clone()),
            _ => ElicitationMode::None,
        };
        Ok(Client { subject, entry, request: context.id.clone(), mode, renewal })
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
        let Server { sandbox, max_shown, .. } = &*self.server;
        Ok(ListToolsResult::with_all_items(catalog::tools(sandbox, *max_shown, self.client(&context)?.renewal)))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (client, _under_way) = (self.client(&context)?, self.server.under_way.subscribe());
        let (interrupt, interruption) = watch::channel(false);
        // The SDK would let the call go on for some seconds, and commit with nobody to tell.
        let entry = client.entry.clone();
        let session_ended = async {
            match entry {
                Some(entry) => entry.ended().await,
                None => std::future::pending().await,
            }
        };
        let call = self.server.call(client, call, Interruption(interruption));
        tokio::pin!(call);
        tokio::select! {
            biased;
            () = context.ct.cancelled() => {}
            () = self.server.closing() => {}
            () = session_ended => {}
            response = &mut call => return response,
        }
        interrupt.send_replace(true);
        call.await
    }

    async fn on_cancelled(&self, cancelled: CancelledNotificationParam, context: NotificationContext<RoleServer>) {
        let entry = self.caller(&context.extensions).and_then(|caller| caller.entry);
        if let Some((entry, request)) = entry.zip(cancelled.request_id) {
            entry.deliveries.lose(&request);
        }
    }
}
