//! One response for all the messages of a batch.

use axum::body::{self, Body};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};

use crate::message;

const EVENTS: &str = "text/event-stream";

/// A stream of all their events, unless none has anything to say. One that is refused by its headers speaks for all.
pub async fn merge(responses: Vec<Response>) -> Response {
    let mut streams = Vec::new();
    for response in responses.into_iter().filter(|response| response.status() != StatusCode::ACCEPTED) {
        let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        if kind.starts_with(EVENTS) {
            // Each chunk is one whole event.
            streams.push(response.into_body().into_data_stream().boxed());
        } else if kind.starts_with("application/json") {
            let reply = body::to_bytes(response.into_body(), message::MAX_BYTES).await;
            streams.push(stream::iter([reply.map(|reply| [b"data: ", &reply[..], b"\n\n"].concat().into())]).boxed());
        } else {
            return response;
        }
    }
    match streams.is_empty() {
        true => StatusCode::ACCEPTED.into_response(),
        false => ([(CONTENT_TYPE, EVENTS)], Body::from_stream(stream::select_all(streams))).into_response(),
    }
}
