//! Starting or reaching a server, and learning its tools.

use std::sync::Arc;
use std::time::Duration;

use fuelbox_core::policy::units::format_duration;
use fuelbox_core::{Error, Remedy, Value, waiting};
use rmcp::model::{ClientRequest, ListToolsRequest, PaginatedRequestParams, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::{Peer, RoleClient};
use tokio::time::{Instant, timeout, timeout_at};

use crate::config::{Location, ServerConfig};
use crate::process::{ServerProcess, StderrTail};
use crate::stdio::Stdio;
use crate::transport::{Client, FilteredTransport, OpenToken};
use crate::{errors, http, listing};

/// How long a server that left a call unanswered has to show that it is alive.
const HEALTH_CHECK_TIMEOUT: Duration = Duration::from_secs(5);

/// What calls use of a connection.
pub(crate) struct SharedConnection {
    pub peer: Peer<RoleClient>,
    /// The allowed ones, as the server describes them.
    pub tools: Vec<Value>,
    pub stderr: StderrTail,
}

/// Dropping it closes the transport and ends the process.
pub(crate) struct Connection {
    pub shared: Arc<SharedConnection>,
    service: RunningService<RoleClient, Client>,
    process: Option<ServerProcess>,
}

struct ConnectError {
    error: Error,
    /// Whether the server may only have failed on a handshake that is newer than itself.
    may_be_old: bool,
}

impl From<Error> for ConnectError {
    fn from(error: Error) -> Self {
        Self { error, may_be_old: false }
    }
}

impl Connection {
    pub async fn open(config: &ServerConfig, open: &OpenToken) -> Result<Self, Error> {
        let due = waiting::after(config.server.startup_timeout).into();
        let preferred_versions = ProtocolVersion::KNOWN_VERSIONS.iter().rev().cloned().collect();
        let newest_first = ClientLifecycleMode::Auto { preferred_versions, legacy_version: None };
        match Self::attempt(config, newest_first, due, open).await {
            Err(failure) if failure.may_be_old => {
                Self::attempt(config, ClientLifecycleMode::Initialize, due, open).await
            }
            ended => ended,
        }
        .map_err(|failure| failure.error)
    }

    async fn attempt(
        config: &ServerConfig,
        mode: ClientLifecycleMode,
        due: Instant,
        open: &OpenToken,
    ) -> Result<Self, ConnectError> {
        let mut process = None;
        let connecting = async {
            let service = handshake(config, mode, open.clone(), &mut process).await?;
            let tools = listing::allowed_tools(&service, config).await?;
            Ok::<_, ConnectError>((service, tools))
        };
        let connected = timeout_at(due, connecting).await.unwrap_or_else(|_| {
            let limit = format_duration(config.server.startup_timeout);
            let remedy = Remedy::RaiseStartupTimeout { server: config.name.clone() };
            Err(Error::policy(config.wording.advise(format!("it was not ready within {limit}"), &remedy)).into())
        });
        let stderr = process.as_ref().map(ServerProcess::stderr).unwrap_or_default();
        match (connected, &config.location) {
            (Ok((service, tools)), _) => {
                let shared = Arc::new(SharedConnection { peer: service.peer().clone(), tools, stderr });
                Ok(Self { shared, service, process })
            }
            (Err(failure), Location::Program(launch)) => {
                let status = ServerProcess::shut_down(process)
                    .await
                    .filter(|status| status.code().is_some_and(|code| code != 0));
                let notes = [status.map(|status| status.to_string()), launch.hint(), stderr.read().await];
                let notes = String::from_iter(notes.into_iter().flatten().map(|note| format!("; {note}")));
                Err(ConnectError { error: errors::rewrite(failure.error, |message| message + &notes), ..failure })
            }
            (Err(failure), Location::Url { .. }) => Err(failure),
        }
    }

    pub fn has_ended(&mut self) -> bool {
        self.service.is_transport_closed() || self.process.as_mut().is_some_and(ServerProcess::has_exited)
    }

    /// Asks for the list of tools, which every version has, and which the client's cache must not answer.
    pub async fn responds(&self) -> bool {
        let request = ClientRequest::ListToolsRequest(ListToolsRequest::with_param(PaginatedRequestParams::default()));
        matches!(timeout(HEALTH_CHECK_TIMEOUT, self.service.send_request(request)).await, Ok(Ok(_)))
    }

    /// Returns once the process is gone, since its successor may need the same locks or ports.
    pub async fn close(self) {
        drop(self.service);
        ServerProcess::shut_down(self.process).await;
    }
}

async fn handshake(
    config: &ServerConfig,
    mode: ClientLifecycleMode,
    open: OpenToken,
    process: &mut Option<ServerProcess>,
) -> Result<RunningService<RoleClient, Client>, ConnectError> {
    let service = match &config.location {
        Location::Program(launch) => {
            let command = launch.command()?;
            let (started, output, input) =
                ServerProcess::start(command, config.secrets.clone()).await.map_err(|error| {
                    Error::policy(format!("cannot start '{}': {error}", launch.program.display())).with_source(error)
                })?;
            *process = Some(started);
            let transport = Stdio::new(output, input, config.max_message_size);
            Client.serve_with_lifecycle(FilteredTransport::new(transport, open), mode).await
        }
        Location::Url { url, token, connector } => {
            let transport = http::transport(connector, url, token.clone(), config.max_message_size)?;
            Client.serve_with_lifecycle(FilteredTransport::new(transport, open), mode).await
        }
    };
    service.map_err(|error| ConnectError {
        error: Error::policy(errors::of_handshake(&error)),
        may_be_old: error.auth_challenge().is_none(),
    })
}
