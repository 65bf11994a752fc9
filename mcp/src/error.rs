//! Why the server does not start, or cannot go on.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use rmcp::service::ServerInitializeError;

use crate::SettingNames;

/// Why the server does not start, or cannot go on. Show it with its [`source`](std::error::Error::source).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting cannot be used.
    #[error("{name}")]
    Setting {
        /// One of the [`SettingNames`].
        name: &'static str,
        /// What is wrong with it.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// The address can be reached from other machines, and there is no issuer.
    #[error(
        "{address} is not a loopback address, so it needs bearer tokens; give {}, {} and {}",
        names.public_url, names.issuer, names.key_set
    )]
    NeedsIssuer {
        /// Where the server was to listen.
        address: SocketAddr,
        /// How the message names the settings.
        names: SettingNames,
    },
    /// The token in the environment could be guessed, or cannot be sent in a header.
    #[error("{variable} must be at least {min_length} printable ASCII characters, without spaces")]
    WeakToken {
        /// The variable that holds it.
        variable: &'static str,
        /// The fewest characters that will do.
        min_length: usize,
    },
    /// The server's threads do not start.
    #[error("cannot start the server")]
    Runtime(#[source] io::Error),
    /// The future that stops the server could not be made.
    #[error("cannot handle signals")]
    Signals(#[source] io::Error),
    /// The address cannot be bound.
    #[error("cannot listen on {0}")]
    Listen(SocketAddr, #[source] io::Error),
    /// Standard input cannot be read.
    #[error("cannot read standard input")]
    Input(#[source] io::Error),
    /// Standard output cannot be written.
    #[error("cannot write to standard output")]
    Output(#[source] io::Error),
    /// The client's first messages were wrong.
    #[error("the client did not start as MCP asks")]
    Handshake(#[source] Box<ServerInitializeError>),
    /// The server's main task panicked.
    #[error("the server stopped")]
    Stopped(#[source] tokio::task::JoinError),
    /// The folder for sessions cannot be used.
    #[error("cannot keep sessions in '{}'", .0.display())]
    SessionFolder(PathBuf, #[source] io::Error),
    /// The session that was kept cannot be loaded.
    #[error(transparent)]
    Session(#[from] fuelbox::Error),
    /// There is no room for the client's session.
    #[error(transparent)]
    NoRoom(#[from] NoRoom),
}

impl Error {
    pub(crate) fn setting<E: std::error::Error + Send + Sync + 'static>(name: &'static str) -> impl Fn(E) -> Self {
        move |source| Self::Setting { name, source: source.into() }
    }
}

/// Every session that could make room is in use. It holds the name of the limit.
#[derive(Debug, thiserror::Error)]
#[error("there is no room for another session; try later, or raise {0}")]
pub struct NoRoom(pub(crate) &'static str);
