//! Streamable HTTP. Every request passes [`Gatekeeper::admit`] before the SDK sees it.

mod batch;
mod hosts;
mod keys;
mod listener;
mod local_token;
mod site;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes, HttpBody};
use axum::http::header::{ALLOW, AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, Request, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ProtocolVersion};
use rmcp::transport::common::http_header::{HEADER_LAST_EVENT_ID, HEADER_MCP_PROTOCOL_VERSION, HEADER_SESSION_ID};
use rmcp::transport::streamable_http_server::session::SessionManager;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::net::TcpListener;

use self::hosts::AllowedHosts;
use self::local_token::LocalToken;
pub use self::site::{Authentication, HttpSettings, Site};
use self::tokens::Tokens;
use crate::error::Error;
use crate::quota::Quota;
use crate::server::{Caller, Handler, Server};
use crate::sessions::{SessionEntry, Subject};
use crate::{exact, log, message};

const PATH: &str = "/mcp";

/// The subject of every client where there is no issuer.
const HOLDER_OF_TOKEN: &str = "local:token";
const ANONYMOUS: &str = "local:anonymous";

/// The bodies that may be arriving at once. Calls that wait do not count, since clients may share a subject.
const MAX_UPLOADS_PER_SUBJECT: usize = 128;

const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const SWEEP_INTERVAL: Duration = Duration::from_secs(1);

pub async fn serve(server: &Arc<Server>, Site { address, authority, token, .. }: Site) -> Result<(), Error> {
    let hosts = AllowedHosts::new(address.ip(), authority.as_ref().map(|authority| &authority.url));
    let tokens = match authority {
        Some(authority) => Some(Tokens::new(authority, &server.sandbox).await?),
        None => None,
    };
    let listener = TcpListener::bind(address).await.map_err(|error| Error::Listen(address, error))?;
    let bound = listener.local_addr().map_err(|error| Error::Listen(address, error))?;

    // The gatekeeper checks hosts and sizes, and ends sessions.
    let mut manager = LocalSessionManager::default();
    manager.session_config.keep_alive = None;
    let config = StreamableHttpServerConfig::default().disable_allowed_hosts().with_max_request_body_bytes(usize::MAX);
    let (manager, shared) = (Arc::new(manager), Arc::clone(server));
    let service = StreamableHttpService::new(move || Ok(Handler::of_callers(&shared)), Arc::clone(&manager), config);
    let (uploads, query) = (Quota::default(), token.as_ref().map(LocalToken::query).unwrap_or_default());
    let gatekeeper =
        Arc::new(Gatekeeper { server: Arc::clone(server), hosts, tokens, token, uploads, service, manager });

    log::line(&format!("serving MCP at http://{bound}{PATH}{query}"));
    server.warm_up();
    let sweeping = async {
        loop {
            tokio::time::sleep(SWEEP_INTERVAL).await;
            server.sessions.end_idle();
        }
    };
    let respond = move |request| {
        let gatekeeper = Arc::clone(&gatekeeper);
        async move { gatekeeper.admit(request).await.unwrap_or_else(|refusal| *refusal) }
    };
    tokio::select! {
        () = listener::serve(listener, respond, server.closing()) => Ok(()),
        never = sweeping => never,
    }
}

struct Gatekeeper {
    server: Arc<Server>,
    hosts: AllowedHosts,
    tokens: Option<Tokens>,
    token: Option<LocalToken>,
    uploads: Quota,
    service: StreamableHttpService<Handler, LocalSessionManager>,
    manager: Arc<LocalSessionManager>,
}

type Refusal = Box<Response>;

impl Gatekeeper {
    async fn admit(self: &Arc<Self>, request: Request<Body>) -> Result<Response, Refusal> {
        let (mut head, body) = request.into_parts();
        self.hosts.check(&head.headers).map_err(|reason| refuse(StatusCode::FORBIDDEN, reason))?;
        let path = head.uri.path();
        if let Some(metadata) = self.tokens.as_ref().and_then(|tokens| tokens.metadata_at(path)) {
            return if head.method == Method::GET { Ok(Json(metadata).into_response()) } else { Err(only("GET")) };
        }
        if path != PATH && self.tokens.as_ref().is_none_or(|tokens| tokens.public_path() != path) {
            return Err(refuse(StatusCode::NOT_FOUND, "the MCP endpoint is /mcp"));
        }
        let subject = match (&self.tokens, &self.token) {
            (Some(tokens), _) => tokens.subject(&head.headers).await?,
            (None, Some(token)) => token.check(&head).map(|()| HOLDER_OF_TOKEN.into())?,
            (None, None) => ANONYMOUS.into(),
        };
        // Nothing past this point can log a token or pass it on.
        head.headers.remove(AUTHORIZATION);
        head.uri = Uri::from_static(PATH);

        // The server has nothing to say unprompted, so a stream is only for resuming a call.
        if head.method == Method::GET && !head.headers.contains_key(HEADER_LAST_EVENT_ID) {
            return Err(only("POST, DELETE"));
        }
        let entry = self.entry(&subject, &mut head.headers)?;
        let body = self.read(&subject, body).await?;
        let version = head.headers.get(HEADER_MCP_PROTOCOL_VERSION);
        if let Some(parts) = message::split_batch(&body)
            && (head.method == Method::POST && entry.is_some())
            && version.is_none_or(|named| named == message::VERSION_WITH_BATCHES.as_str())
        {
            return Ok(self.forward_batch(head, parts, Caller { subject, entry }).await);
        }
        let message = match (head.method == Method::POST).then(|| message::parse(&body)).transpose() {
            Ok(message) => message,
            Err(rejection) => return Err(self.reject(head, *rejection, Caller { subject, entry }).await),
        };
        if entry.is_none() && message.is_some_and(is_initialize) {
            let entry = self.server.sessions.open(&self.server.sandbox, subject.clone());
            let entry = entry.map_err(|reason| later(StatusCode::SERVICE_UNAVAILABLE, &reason.to_string()))?;
            // In a task, so that a client which hangs up cannot leave the SDK with a session that nothing ends.
            let opening = tokio::spawn(Arc::clone(self).initialize(head, body, subject, entry));
            return opening.await.map_err(|_| refuse(StatusCode::INTERNAL_SERVER_ERROR, "the server failed"));
        }
        let ending = entry.clone().filter(|_| head.method == Method::DELETE);
        let response = self.forward(head, body, Caller { subject, entry }).await;
        if let Some(entry) = ending.filter(|_| response.status().is_success()) {
            self.server.sessions.end(&entry);
        }
        Ok(response)
    }

    /// Another subject's session looks like none at all.
    fn entry(&self, subject: &Subject, headers: &mut HeaderMap) -> Result<Option<Arc<SessionEntry>>, Refusal> {
        let sessionless = ProtocolVersion::NO_INITIALIZE;
        let has_sessions = headers.get(HEADER_MCP_PROTOCOL_VERSION).is_none_or(|named| named < sessionless.as_str());
        // Only the header that was checked goes on.
        let Some(id) = headers.remove(HEADER_SESSION_ID).filter(|_| has_sessions) else { return Ok(None) };
        let entry = id.to_str().ok().and_then(|id| self.server.sessions.by_transport_id(subject, id));
        let entry = entry.ok_or_else(|| refuse(StatusCode::NOT_FOUND, "there is no such session, or it has ended"))?;
        headers.insert(HEADER_SESSION_ID, id);
        Ok(Some(entry))
    }

    async fn read(&self, subject: &Subject, body: Body) -> Result<Bytes, Refusal> {
        let busy = || later(StatusCode::TOO_MANY_REQUESTS, "too many requests are arriving");
        let _share = self.uploads.take(subject, MAX_UPLOADS_PER_SUBJECT).ok_or_else(busy)?;
        let too_large = || refuse(StatusCode::PAYLOAD_TOO_LARGE, message::TOO_LARGE);
        if body.size_hint().lower() > message::MAX_BYTES as u64 {
            return Err(too_large());
        }
        let body = tokio::time::timeout(BODY_TIMEOUT, axum::body::to_bytes(body, message::MAX_BYTES)).await;
        let body = body.map_err(|_| refuse(StatusCode::REQUEST_TIMEOUT, "the body took too long to arrive"))?;
        // The only other error is a broken connection, and then nobody hears the answer.
        let body = body.map_err(|_| too_large())?;
        Ok(exact::with_inputs_quoted(&body).map_or(body, Bytes::from))
    }

    /// Each message goes on as a request of its own.
    async fn forward_batch(&self, head: Parts, parts: Vec<Vec<u8>>, caller: Caller) -> Response {
        let mut responses = Vec::new();
        for part in parts {
            responses.push(match message::parse(&part) {
                Ok(_) => self.forward(head.clone(), part.into(), caller.clone()).await,
                Err(rejection) => *self.reject(head.clone(), *rejection, caller.clone()).await,
            });
        }
        batch::merge(responses).await
    }

    async fn reject(&self, head: Parts, rejection: message::Rejection, caller: Caller) -> Refusal {
        if let Some(substitute) = rejection.substitute.and_then(|message| serde_json::to_vec(&message).ok()) {
            self.forward(head, substitute.into(), caller).await;
        }
        Box::new((StatusCode::BAD_REQUEST, [(CONTENT_TYPE, "application/json")], rejection.reply).into_response())
    }

    async fn initialize(
        self: Arc<Self>,
        head: Parts,
        body: Bytes,
        subject: Subject,
        entry: Arc<SessionEntry>,
    ) -> Response {
        let response = self.forward(head, body, Caller { subject, entry: None }).await;
        match response.headers().get(HEADER_SESSION_ID).and_then(|id| id.to_str().ok()) {
            None => self.server.sessions.end(&entry),
            Some(id) => {
                let (ended, id) = (entry.bind(id.into()), id.into());
                tokio::spawn(async move {
                    ended.await;
                    self.manager.close_session(&id).await
                });
            }
        }
        response
    }

    async fn forward(&self, mut head: Parts, body: Bytes, caller: Caller) -> Response {
        head.headers.remove(CONTENT_LENGTH);
        head.extensions.insert(caller);
        self.service.handle(Request::from_parts(head, Body::from(body))).await.map(Body::new)
    }
}

/// The SDK starts a session for such a message, so one must be counted.
fn is_initialize(message: ClientJsonRpcMessage) -> bool {
    matches!(message.into_request(), Some((ClientRequest::InitializeRequest(_), _)))
}

/// As a JSON-RPC error, whose message clients show.
fn refuse(status: StatusCode, reason: &str) -> Refusal {
    let error = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": -32600, "message": reason } });
    Box::new((status, Json(error)).into_response())
}

fn later(status: StatusCode, reason: &str) -> Refusal {
    Box::new(([(RETRY_AFTER, "5")], *refuse(status, reason)).into_response())
}

fn only(methods: &'static str) -> Refusal {
    Box::new(([(ALLOW, methods)], *refuse(StatusCode::METHOD_NOT_ALLOWED, "the method is not allowed")).into_response())
}
