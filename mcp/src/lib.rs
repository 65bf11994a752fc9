//! The MCP server of fuelbox, which `fuelbox mcp` runs.
//!
//! A transport (`stdio`, `http`) hands each call to the `server`. That reads it as a `task`, finds its session in
//! `sessions`, and starts a `job`, which `approval` follows until there is a `reply`.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use fuelbox::{Policy, Sandbox};
//! use fuelbox_mcp::{SettingNames, Settings};
//!
//! let names = SettingNames { public_url: "url", issuer: "issuer", key_set: "jwks", max_sessions: "sessions" };
//! let approval_timeout = Duration::from_secs(600);
//! let settings = Settings { max_shown: 32 << 10, approval_timeout, site: None, keep_sessions: None, names };
//! fuelbox_mcp::serve(Sandbox::new(Policy::default())?, settings, || Ok(std::future::pending::<()>()))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod approval;
mod catalog;
mod delivery;
mod description;
mod error;
mod exact;
mod http;
mod job;
mod keeping;
mod limits;
mod log;
mod message;
mod quota;
mod reply;
mod secret;
mod server;
mod sessions;
mod stdio;
mod task;
mod tool_names;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fuelbox::Sandbox;
use tokio::runtime;

pub use self::error::{Error, NoRoom};
pub use self::http::{Authentication, HttpSettings, Site};
use self::keeping::SessionFolder;
use self::limits::{LAST_REPLIES_TIMEOUT, SHUTDOWN_TIMEOUT, THREAD_STACK};
use self::server::Server;
use self::sessions::Sessions;

/// How to serve a sandbox.
pub struct Settings {
    /// Each text of a reply is cut to this many bytes, keeping its start and end.
    pub max_shown: usize,
    /// A call whose question has no answer after this long is cancelled.
    pub approval_timeout: Duration,
    /// Where to serve Streamable HTTP. Without it, there is one client, on standard input and output.
    pub site: Option<Site>,
    /// A folder in which sessions are saved after every call, so that they go on after a restart.
    pub keep_sessions: Option<PathBuf>,
    /// How messages name the settings.
    pub names: SettingNames,
}

/// What the operator calls each setting that a message may name, such as the flags of a command.
#[derive(Clone, Copy, Debug)]
pub struct SettingNames {
    /// The `public_url` of [`Authentication::Issuer`].
    pub public_url: &'static str,
    /// Its `issuer`.
    pub issuer: &'static str,
    /// Its `key_set`.
    pub key_set: &'static str,
    /// [`HttpSettings::max_sessions`].
    pub max_sessions: &'static str,
}

/// Why the server has ended.
#[derive(Debug)]
pub enum Ending<T> {
    /// Its one client has gone.
    Finished,
    /// Standard output could not be written. Standard error says why.
    OutputFailed,
    /// It was told to stop, with this reason.
    Stopped(T),
}

/// Serves `sandbox` until its one client goes, or until the future that `stop` makes is ready.
///
/// `stop` is called once, within the server's Tokio runtime. The calls under way are then cancelled and answered.
pub fn serve<F: Future>(
    sandbox: Sandbox,
    Settings { max_shown, approval_timeout, site, keep_sessions, names }: Settings,
    stop: impl FnOnce() -> io::Result<F>,
) -> Result<Ending<F::Output>, Error> {
    let folder = keep_sessions.map(|path| SessionFolder::open(&path, &sandbox.mounts())).transpose()?;
    let sessions = Sessions::new(site.as_ref().map_or(sessions::Capacity::SINGLE, |site| site.capacity), names, folder);

    // On one thread, calls take their turns in the order in which they arrive.
    let mut runtime =
        if site.is_some() { runtime::Builder::new_multi_thread() } else { runtime::Builder::new_current_thread() };
    // Every session can have a run under way, and they must leave threads for the rest.
    runtime.max_blocking_threads(sessions.capacity().saturating_add(256)).thread_stack_size(THREAD_STACK);
    let runtime = runtime.enable_all().build().map_err(Error::Runtime)?;

    let server = Arc::new(Server::new(sandbox, sessions, max_shown, approval_timeout));
    let ending = runtime.block_on(async {
        let stop = stop().map_err(Error::Signals)?;
        let serving = async {
            match site {
                Some(site) => http::serve(&server, site).await.map(|()| Ending::Finished),
                None => stdio::serve(&server).await,
            }
        };
        tokio::pin!(serving);
        tokio::select! {
            reason = stop => {
                server.close().await;
                _ = tokio::time::timeout(LAST_REPLIES_TIMEOUT, serving).await;
                Ok(Ending::Stopped(reason))
            }
            result = &mut serving => {
                server.close().await;
                result
            }
        }
    });
    server.sessions.end_all();
    runtime.shutdown_timeout(SHUTDOWN_TIMEOUT);
    ending
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
