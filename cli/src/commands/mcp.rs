//! `fuelbox mcp`: the flags of the server in the crate `fuelbox-mcp`.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, io, thread};

use anyhow::{Context, Result, ensure};
use clap::Args;
use fuelbox::{Limits, Policy};
use fuelbox_mcp::{Authentication, Ending, HttpSettings, SettingNames, Settings, Site};

use crate::exit::Exit;
use crate::options::{self, Options};
use crate::signals::{Signal, Signals};

const NAMES: SettingNames =
    SettingNames { public_url: "--public-url", issuer: "--issuer", key_set: "--jwks", max_sessions: "--max-sessions" };

#[derive(Args)]
#[command(mut_arg("json", |json| json.hide(true)))]
pub struct Mcp {
    /// Cut each text of a reply to this size, keeping its start and end
    #[arg(long, value_name = "SIZE", default_value = "32KiB", value_parser = size)]
    max_shown: usize,
    /// Cancel a call whose question has no answer after this long
    #[arg(long, value_name = "TIME", default_value = "10min", value_parser = duration)]
    approval_timeout: Duration,
    /// Save each session in this folder after every call, so that it goes on after a restart
    #[arg(long, value_name = "DIR", value_parser = options::path())]
    keep_sessions: Option<PathBuf>,
    /// Only compile the interpreter, if it is not in the cache
    #[arg(long, hide = true)]
    compile_only: bool,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    http: HttpFlags,
}

#[derive(Args)]
#[command(next_help_heading = "HTTP")]
struct HttpFlags {
    /// Serve Streamable HTTP in place of stdio. Clients need the token that is printed at the start, or the one in
    /// FUELBOX_MCP_TOKEN. An address other than loopback needs an issuer's tokens instead [default: 127.0.0.1:8000]
    #[arg(long, value_name = "[IP:]PORT", num_args = 0..=1, default_missing_value = "8000", value_parser = address)]
    http: Option<SocketAddr>,
    /// Demand no token, which lets in every user of this machine
    #[arg(long, requires = "http", conflicts_with = "public_url")]
    no_token: bool,
    /// Demand an issuer's bearer tokens, whose audience is this: the endpoint's URL as clients know it
    #[arg(long, value_name = "URL", requires_all = ["http", "issuer", "jwks"])]
    public_url: Option<String>,
    /// The authorization server, exactly as tokens name it
    #[arg(long, value_name = "URL", requires = "public_url")]
    issuer: Option<String>,
    /// Its public keys, as a JSON Web Key Set
    #[arg(long, value_name = "FILE|URL", requires = "public_url")]
    jwks: Option<String>,
    /// Sessions at once. With an issuer, one subject gets a quarter of them
    #[arg(long, value_name = "N", default_value_t = 64, requires = "http")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    max_sessions: u16,
    /// End a session that goes unused for this long
    #[arg(long, value_name = "TIME", default_value = "30min", requires = "http", value_parser = duration)]
    idle_timeout: Duration,
}

pub fn mcp(Mcp { max_shown, approval_timeout, keep_sessions, compile_only, options, http }: Mcp) -> Result<Exit> {
    ensure!(!options.json, "--json does not apply to mcp, whose results are always structured");
    let site = http.site()?;
    if compile_only {
        let policy = options.policy()?;
        let mut bare = Policy::default().with_runtime(policy.runtime());
        bare.cpython.file = policy.cpython.file;
        options.builder_for(bare).pooled(false).build()?.warm_up()?;
        return Ok(Exit::Done);
    }
    let builder = options.builder()?;
    let sandbox = if site.is_none() { builder.on_compile(start_second_compiler) } else { builder }.build()?;
    let settings = Settings { max_shown, approval_timeout, site, keep_sessions, names: NAMES };
    Ok(match fuelbox_mcp::serve(sandbox, settings, signal)? {
        Ending::Finished => Exit::Done,
        Ending::OutputFailed => Exit::Fault,
        Ending::Stopped(exit) => exit,
    })
}

/// A client may kill the server and its process group while it compiles, and the next start would be as slow. This process
/// waits for the cache's lock, and finishes the job if the server has not.
fn start_second_compiler() {
    let Ok(mut command) = env::current_exe().map(Command::new) else { return };
    command.args(env::args_os().skip(1)).arg("--compile-only");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    if let Ok(mut child) = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
        _ = thread::Builder::new().spawn(move || child.wait());
    }
}

impl HttpFlags {
    /// `None` for stdio.
    fn site(self) -> Result<Option<Site>> {
        let Some(address) = self.http else { return Ok(None) };
        let authentication = match (self.public_url, self.issuer, self.jwks) {
            (Some(public_url), Some(issuer), Some(key_set)) => Authentication::Issuer { public_url, issuer, key_set },
            _ if self.no_token => Authentication::None,
            _ => Authentication::LocalToken,
        };
        let (max_sessions, idle_timeout) = (self.max_sessions.into(), self.idle_timeout);
        Ok(Some(Site::new(HttpSettings { address, authentication, max_sessions, idle_timeout }, NAMES)?))
    }
}

/// Listens from now on, rather than from the first poll.
fn signal() -> io::Result<impl Future<Output = Exit>> {
    let mut signals = Signals::listen()?;
    Ok(async move {
        match signals.receive().await {
            Signal::Interrupt => Exit::Cancelled,
            Signal::Terminate => Exit::Done,
        }
    })
}

/// Reads an amount as the limit `key` would.
fn limit(key: &str, amount: &str) -> Result<Limits> {
    let mut limits = Limits::default();
    limits.set(key, amount)?;
    Ok(limits)
}

fn size(amount: &str) -> Result<usize> {
    let bytes = limit("output", amount)?.output;
    ensure!(bytes > 0, "it must be more than zero");
    Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
}

fn duration(amount: &str) -> Result<Duration> {
    let duration = limit("timeout", amount)?.timeout;
    ensure!(!duration.is_zero(), "it must be more than zero");
    Ok(duration)
}

/// No name is looked up, so the address that is checked is the one that is bound.
fn address(text: &str) -> Result<SocketAddr> {
    let port = text.strip_prefix("localhost:").unwrap_or(text).parse::<u16>();
    let address = port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or_else(|_| text.parse());
    address.ok().context("give a port, or an IP address and a port, such as 127.0.0.1:8000 or [::1]:8000")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_alone_is_on_loopback() {
        for text in ["80", "localhost:80"] {
            assert_eq!(address(text).unwrap().to_string(), "127.0.0.1:80");
        }
        assert!(address("example.com:80").is_err());
    }
}
