//! One client, on standard input and output.
//!
//! Each stream has a thread that is not the runtime's: a read or a write cannot be interrupted, and would hold up its
//! shutdown.

mod batches;
mod input;
mod output;

use std::collections::HashSet;
use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use tokio::sync::{mpsc, oneshot, watch};

use self::input::Input;
use self::output::Output;
use crate::error::Error;
use crate::limits::THREAD_STACK;
use crate::server::{Handler, Server};
use crate::sessions::SessionEntry;
use crate::{Ending, log};

const SUBJECT: &str = "local:stdio";

/// How long the calls under way may go on after the end of the input.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

/// The messages that are read ahead.
const BACKLOG: usize = 4;

/// The IDs of the requests that await a reply.
type OpenRequests = watch::Sender<HashSet<RequestId>>;

/// Returns once the input has ended, the output is lost or the server has closed, and every reply is written.
pub async fn serve<T>(server: &Arc<Server>) -> Result<Ending<T>, Error> {
    let only = server.sessions.open_only(&server.sandbox, SUBJECT.into()).await?;
    let output = Output::start(Arc::clone(&only)).map_err(Error::Output)?;
    let ((sender, messages), (reading, input_ended)) = (mpsc::channel(BACKLOG), oneshot::channel::<Infallible>());
    let open = OpenRequests::default();
    let input = Input { messages: sender.clone(), open: open.clone(), output: output.clone(), takes_batches: false };
    let read = move || {
        let _reading = reading;
        input.read()
    };
    std::thread::Builder::new().stack_size(THREAD_STACK).spawn(read).map_err(Error::Input)?;
    server.warm_up();

    let transport = Streams { messages, open: open.clone(), output: output.clone(), has_asked: false };
    let serving = async {
        match rmcp::serve_server(Handler::of_one_client(server, Arc::clone(&only)), transport).await {
            Ok(service) => service.waiting().await.map(drop).map_err(Error::Stopped),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::Handshake(error.into())),
        }
    };
    // The SDK learns of the end last, since it would drop the replies that tell how the cancelled calls ended.
    let ending = async {
        let finished = async {
            _ = input_ended.await;
            _ = tokio::time::timeout(DRAIN_TIMEOUT, open.subscribe().wait_for(HashSet::is_empty)).await;
        };
        tokio::select! {
            () = finished => {}
            () = output.lost() => {}
            () = server.closing() => {}
        }
        server.close().await;
        _ = sender.send(None).await;
        std::future::pending().await
    };
    let result = tokio::select! {
        result = serving => result,
        never = ending => never,
    };
    output.flush().await;
    result.map(|()| output.failure().map_or(Ending::Finished, |failure| report_loss(failure, &only)))
}

/// The client will never hear what its last calls did, so the operator does.
fn report_loss<T>(failure: ErrorKind, entry: &SessionEntry) -> Ending<T> {
    entry.deliveries.take_lost().iter().for_each(|note| log::line(note));
    if failure == ErrorKind::BrokenPipe {
        return Ending::Finished;
    }
    log::line(&format!("internal error: cannot write to standard output: {failure}"));
    Ending::OutputFailed
}

/// The SDK's own transport drops a line that it cannot parse, and goes on when its output is lost.
struct Streams {
    /// `None` ends them.
    messages: mpsc::Receiver<Option<ClientJsonRpcMessage>>,
    open: OpenRequests,
    output: Output,
    has_asked: bool,
}

impl Transport<RoleServer> for Streams {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let request = match &message {
            ServerJsonRpcMessage::Response(response) => Some(response.id.clone()),
            ServerJsonRpcMessage::Error(error) => error.id.clone(),
            _ => None,
        };
        self.has_asked |= matches!(message, ServerJsonRpcMessage::Request(_));
        self.open.send_if_modified(|open| request.as_ref().is_some_and(|id| open.remove(id)));
        let line = serde_json::to_string(&message).map_err(io::Error::from);
        std::future::ready(line.map(|line| self.output.send(line, request)))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.messages.recv().await?? {
                // Before the handshake, the SDK would end at a stray answer.
                ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_) if !self.has_asked => {}
                message => return Some(message),
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
