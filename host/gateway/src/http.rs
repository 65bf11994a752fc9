//! Streamable HTTP. The SDK keeps the session, but what concerns tools is posted here, where its bytes can be seen.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fuelbox_core::Error;
use fuelbox_http::Connector;
use futures::StreamExt;
use futures::stream::BoxStream;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue, WWW_AUTHENTICATE};
use reqwest::{Response, StatusCode};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::common::http_header::{EVENT_STREAM_MIME_TYPE, HEADER_SESSION_ID, JSON_MIME_TYPE};
use rmcp::transport::streamable_http_client::{
    AuthRequiredError, HttpStatusError, SseError, StreamableHttpClient, StreamableHttpClientTransportConfig,
    StreamableHttpPostResponse as Posted, StreamableHttpResponseLimits,
};
use sse_stream::{Sse, SseStream};

use crate::errors::{self, HttpError};
use crate::message::{self, Incoming};

/// Shorter than servers keep an idle connection, so that no call is lost on one that is just being closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(2);

type Events = BoxStream<'static, Result<Sse, SseError>>;
type Headers = HashMap<HeaderName, HeaderValue>;

pub(crate) fn transport(
    connector: &Connector,
    url: &str,
    token: Option<String>,
    max_message_size: usize,
) -> Result<StreamableHttpClientTransport<Http>, Error> {
    let builder = connector.client_builder(&url.parse().map_err(Error::policy)?)?;
    let client = builder
        .pool_idle_timeout(IDLE_TIMEOUT)
        .build()
        .map_err(|error| Error::policy(errors::cause(&error)).with_source(error))?;
    // This resumes a broken stream of answers. A call that may have arrived is never sent again.
    let mut resumption = ExponentialBackoff::default();
    resumption.max_times = Some(2);
    let mut config = StreamableHttpClientTransportConfig::with_uri(url).max_concurrent_requests(usize::from(u16::MAX));
    (config.auth_header, config.retry_config) = (token, Arc::new(resumption));
    Ok(StreamableHttpClientTransport::with_client(Http { client, max_message_size }, config))
}

#[derive(Clone)]
pub(crate) struct Http {
    client: reqwest::Client,
    max_message_size: usize,
}

impl StreamableHttpClient for Http {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        url: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<Posted, HttpError> {
        let request = if let JsonRpcMessage::Request(request) = &message { Some(request) } else { None };
        let id = request.map(|request| request.id.clone());
        let concerns_tools = request.is_some_and(|request| {
            matches!(request.request, ClientRequest::CallToolRequest(_) | ClientRequest::ListToolsRequest(_))
        });
        let posted = if let Some(id) = id.as_ref().filter(|_| concerns_tools) {
            let mut post = self.client.post(&*url).headers(headers.into_iter().collect());
            post = post.header(ACCEPT, format!("{EVENT_STREAM_MIME_TYPE}, {JSON_MIME_TYPE}"));
            post = token.iter().fold(post, reqwest::RequestBuilder::bearer_auth);
            post = session.iter().fold(post, |post, session| post.header(HEADER_SESSION_ID, &**session));
            let response = post.header(CONTENT_TYPE, JSON_MIME_TYPE).body(message::write(&message)?).send().await?;
            self.read_response(response, id, session.is_some()).await?
        } else {
            let mut limits = StreamableHttpResponseLimits::default();
            (limits.max_sse_event_size, limits.max_json_response_size) = (self.max_message_size, self.max_message_size);
            self.client.post_message_with_response_limits(url, message, session, token, headers, limits).await?
        };
        Ok(match posted {
            Posted::Sse(events, session) => Posted::Sse(read_events(events, id), session),
            posted => posted,
        })
    }

    async fn get_stream(
        &self,
        url: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<Events, HttpError> {
        let max_size = self.max_message_size;
        let events = self.client.get_stream_with_max_sse_event_size(url, session, last_event, token, headers, max_size);
        Ok(read_events(events.await?, None))
    }

    async fn delete_session(
        &self,
        url: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<(), HttpError> {
        self.client.delete_session(url, session, token, headers).await
    }
}

impl Http {
    async fn read_response(
        &self,
        mut response: Response,
        id: &RequestId,
        in_session: bool,
    ) -> Result<Posted, HttpError> {
        let status = response.status();
        let header = |name| response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let kind = header(CONTENT_TYPE).unwrap_or_default();
        let is_stream = kind.split(';').any(|kind| kind.trim().eq_ignore_ascii_case(EVENT_STREAM_MIME_TYPE));
        match (status, header(WWW_AUTHENTICATE)) {
            (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, Some(challenge)) => {
                return Err(HttpError::AuthRequired(AuthRequiredError::new(challenge.into())));
            }
            (StatusCode::NOT_FOUND, _) if in_session => return Err(HttpError::SessionExpired),
            (StatusCode::TOO_MANY_REQUESTS, _) => return Err(HttpStatusError::new(status.as_u16(), None).into()),
            (StatusCode::ACCEPTED, _) => return Ok(Posted::Accepted),
            _ if status.is_success() && is_stream => return Ok(Posted::Sse(self.events(response), None)),
            _ => {}
        }
        let fail = |error| Ok(Posted::Json(ServerJsonRpcMessage::error(error, Some(id.clone())), None));
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > self.max_message_size {
                return fail(message::too_large());
            }
        }
        match message::read(&body) {
            Incoming::Message(answer) if message::answered(&answer) == Some(id) => Ok(Posted::Json(*answer, None)),
            _ if !status.is_success() => Err(HttpError::UnexpectedServerResponse(format!("HTTP {status}").into())),
            Incoming::Failure(_, error) => fail(error),
            _ => fail(message::malformed("it is no answer to the request")),
        }
    }

    fn events(&self, response: Response) -> Events {
        let (since_event, max_size) = (Arc::new(AtomicUsize::new(0)), self.max_message_size);
        let received = Arc::clone(&since_event);
        let chunks = response.bytes_stream().map(move |chunk| {
            let chunk = chunk.map_err(io::Error::other)?;
            let is_too_large = received.fetch_add(chunk.len(), Ordering::Relaxed) > max_size;
            if is_too_large { Err(io::Error::from(io::ErrorKind::FileTooLarge)) } else { Ok(chunk) }
        });
        SseStream::from_bytes_stream(chunks).inspect(move |_| since_event.store(0, Ordering::Relaxed)).boxed()
    }
}

/// Puts in each event what the SDK is to read. `request` is the one that the stream answers, if that is known.
fn read_events(events: Events, request: Option<RequestId>) -> Events {
    let is_too_large = |error: &io::Error| error.kind() == io::ErrorKind::FileTooLarge;
    let read = move |event: Result<Sse, SseError>| {
        let (mut event, incoming) = match event {
            Ok(event) if !matches!(event.event.as_deref(), None | Some("" | "message")) => return Ok(event),
            Ok(mut event) => {
                let incoming = event.data.take().map_or(Incoming::Noise, |data| message::read(data.as_bytes()));
                (event, incoming)
            }
            Err(SseError::Body(error)) if error.downcast_ref().is_some_and(is_too_large) => {
                (Sse::default(), Incoming::Failure(None, message::too_large()))
            }
            // The SDK resumes a stream that has broken.
            Err(error) if request.is_none() || matches!(error, SseError::Body(_)) => return Err(error),
            Err(error) => (Sse::default(), Incoming::Failure(None, message::malformed(error))),
        };
        let message = match incoming {
            Incoming::Message(message) => Some(*message),
            Incoming::Failure(id, error) => {
                request.clone().or(id).map(|id| ServerJsonRpcMessage::error(error, Some(id)))
            }
            Incoming::Noise => None,
        };
        event.data = message.and_then(|message| serde_json::to_string(&message).ok());
        Ok(event)
    };
    events.map(read).boxed()
}
