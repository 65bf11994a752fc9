//! One client, on standard input and output.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::runtime::Handle;

use super::server::{Handler, Server};
use super::{LARGEST_MESSAGE, exact};

/// Returns once the input has ended, and the calls under way have had a few seconds to finish.
pub async fn serve(server: &Arc<Server>) -> Result<()> {
    let (input, relay) = tokio::io::duplex(64 << 10);
    let runtime = Handle::current();
    // Not one of the runtime's threads: a read cannot be interrupted, and would hold up its shutdown.
    std::thread::Builder::new().spawn(move || relay_input(&runtime, relay)).context("cannot read standard input")?;
    server.catalog.prepare();

    let transport = AsyncRwTransport::new_server(input, tokio::io::stdout()).with_max_line_length(LARGEST_MESSAGE);
    let only = server.sessions.open(&server.sandbox, None).map_err(anyhow::Error::msg)?;
    match rmcp::serve_server(Handler::of_one_client(server, only), transport).await {
        Ok(service) => service.waiting().await.map(drop).context("the server stopped"),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => bail!("the client did not start as MCP asks: {error}"),
    }
}

/// A line that is too long goes on in pieces, for the transport to refuse.
fn relay_input(runtime: &Handle, mut relay: DuplexStream) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(LARGEST_MESSAGE as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        runtime.block_on(relay.write_all(&exact::with_inputs_quoted(&line).unwrap_or(line)))?;
    }
}
