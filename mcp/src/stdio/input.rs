//! The client's lines. Each one is passed on or answered with an error.

use std::io::{self, BufRead, Read};

use fuelbox::Envelope;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, ClientRequest, ServerJsonRpcMessage};
use tokio::sync::mpsc;

use super::OpenRequests;
use super::batches::Batch;
use super::output::Output;
use crate::exact;
use crate::message::{self, Rejection};

pub struct Input {
    pub messages: mpsc::Sender<Option<ClientJsonRpcMessage>>,
    pub open: OpenRequests,
    pub output: Output,
    /// Whether the client has asked for the version that has them.
    pub takes_batches: bool,
}

impl Input {
    /// Blocks until the input ends, or nobody would hear a reply.
    pub fn read(mut self) -> io::Result<()> {
        let mut input = io::stdin().lock();
        loop {
            let piece = read_piece(&mut input)?;
            if piece.is_empty() || self.output.is_lost() {
                return Ok(());
            }
            let line = piece.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&piece);
            let batch = message::split_batch(line).filter(|_| self.takes_batches);
            let parsed = match &batch {
                _ if is_cut(&piece) => vec![Err(skip_long_line(&mut input, piece)?)],
                _ if line.trim_ascii().is_empty() => continue,
                Some(parts) => parts.iter().map(|part| message::parse(part)).collect(),
                None => vec![message::parse(exact::with_inputs_quoted(line).as_deref().unwrap_or(line))],
            };
            let (mut messages, mut replies) = (Vec::new(), Vec::new());
            for parsed in parsed {
                match parsed.and_then(|message| self.admit(message)) {
                    Ok(message) => messages.push(message),
                    Err(rejection) => {
                        replies.push(rejection.reply);
                        messages.extend(rejection.substitute);
                    }
                }
            }
            if batch.is_some() {
                let requests = messages.iter().filter_map(|message| match message {
                    ClientJsonRpcMessage::Request(request) => Some(request.id.clone()),
                    _ => None,
                });
                self.output.expect(Batch { waiting: requests.collect(), replies, ..Batch::default() });
            } else {
                replies.into_iter().for_each(|reply| self.output.send(reply, None));
            }
            for message in messages {
                self.note_cancellation(&message);
                if self.messages.blocking_send(Some(message)).is_err() {
                    return Ok(());
                }
            }
        }
    }

    /// Refuses a request whose ID is in use: the SDK would run it, and then answer only one of the two.
    fn admit(&mut self, message: ClientJsonRpcMessage) -> Result<ClientJsonRpcMessage, Box<Rejection>> {
        let ClientJsonRpcMessage::Request(request) = &message else { return Ok(message) };
        if !self.open.send_if_modified(|open| open.insert(request.id.clone())) {
            let error = ErrorData::invalid_request("an earlier request has this ID; this one was not run", None);
            let reply = serde_json::to_string(&ServerJsonRpcMessage::error(error, Some(request.id.clone())));
            return Err(Box::new(Rejection { reply: reply.unwrap_or_default(), substitute: None }));
        } else if let ClientRequest::InitializeRequest(request) = &request.request {
            self.takes_batches = request.params.protocol_version == message::VERSION_WITH_BATCHES;
        }
        Ok(message)
    }

    fn note_cancellation(&self, message: &ClientJsonRpcMessage) {
        if let ClientJsonRpcMessage::Notification(message) = message
            && let ClientNotification::CancelledNotification(cancelled) = &message.notification
            && let Some(id) = &cancelled.params.request_id
        {
            self.open.send_if_modified(|open| open.remove(id));
            self.output.forget(id.clone());
        }
    }
}

/// A line, or the next part of one that is too long.
fn read_piece(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut piece = Vec::new();
    input.take(message::MAX_BYTES as u64 + 1).read_until(b'\n', &mut piece)?;
    Ok(piece)
}

fn is_cut(piece: &[u8]) -> bool {
    piece.len() > message::MAX_BYTES && !piece.ends_with(b"\n")
}

fn skip_long_line(input: &mut impl BufRead, mut piece: Vec<u8>) -> io::Result<Box<Rejection>> {
    let mut envelope = Envelope::default();
    envelope.feed(&piece);
    while is_cut(&piece) {
        piece = read_piece(input)?;
        envelope.feed(&piece);
    }
    Ok(Rejection::new(envelope, ErrorData::invalid_request(message::TOO_LARGE, None)))
}
