//! Reading a client's message on either transport, and answering one that cannot be read.

use fuelbox::Envelope;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ProtocolVersion, RequestId};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::exact;

/// The bytes of one message from a client.
pub const MAX_BYTES: usize = 4 << 20;
pub const TOO_LARGE: &str = "a message takes at most 4 MiB";

/// The one version in which a client may send an array of messages.
pub const VERSION_WITH_BATCHES: ProtocolVersion = ProtocolVersion::V_2025_03_26;
const MAX_BATCH_LENGTH: usize = 64;

const STRICT_JSON: &str = "a message must be strict JSON in UTF-8, with no lone surrogate (half an emoji), NaN or \
                           trailing comma, and fewer than 128 levels";

/// A message that was not acted on.
pub struct Rejection {
    /// The JSON-RPC error for the client.
    pub reply: String,
    /// If it was an answer, an error to take its place, so that its question is not left open.
    pub substitute: Option<ClientJsonRpcMessage>,
}

/// The messages of a batch, ready to be parsed. `None` for anything else, a batch that is empty or too long included.
pub fn split_batch(bytes: &[u8]) -> Option<Vec<Vec<u8>>> {
    let parts = serde_json::from_slice::<Vec<&RawValue>>(bytes).ok()?;
    let prepare =
        |part: &&RawValue| exact::with_inputs_quoted(part.get().as_bytes()).unwrap_or_else(|| part.get().into());
    (1..=MAX_BATCH_LENGTH).contains(&parts.len()).then(|| parts.iter().map(prepare).collect())
}

pub fn parse(bytes: &[u8]) -> Result<ClientJsonRpcMessage, Box<Rejection>> {
    serde_json::from_slice(bytes).map_err(|error| {
        let error = match error.is_data() {
            true => ErrorData::invalid_request("this is not one JSON-RPC 2.0 message; nothing was done", None),
            false => ErrorData::parse_error(format!("{error}: {STRICT_JSON}; nothing was done"), None),
        };
        let mut envelope = Envelope::default();
        envelope.feed(bytes);
        Rejection::new(envelope, error)
    })
}

impl Rejection {
    pub fn new(envelope: Envelope, error: ErrorData) -> Box<Self> {
        #[derive(Serialize)]
        struct Response<'a> {
            jsonrpc: &'static str,
            id: Option<&'a RawValue>,
            error: &'a ErrorData,
        }
        // An answer's ID is the server's. Sent back, it could fail an unrelated request of the client's.
        let (id, question) = match envelope.is_response() {
            true => (None, envelope.into_id().and_then(|id| serde_json::from_str::<RequestId>(id.get()).ok())),
            false => (envelope.into_id(), None),
        };
        let reply = serde_json::to_string(&Response { jsonrpc: "2.0", id: id.as_deref(), error: &error });
        let substitute = question.map(|id| ClientJsonRpcMessage::error(error, Some(id)));
        Box::new(Self { reply: reply.unwrap_or_default(), substitute })
    }
}
