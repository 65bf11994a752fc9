//! What it takes to connect to a server, read from the policy and the host's environment once.

use std::env;

use fuelbox_core::policy::Server;
use fuelbox_core::{Error, Wording};
use fuelbox_http::Connector;
use fuelbox_tools::Secrets;

use crate::launch::Launch;
use crate::names::function_name;
use crate::settings::Settings;

/// Room for a page of the list of tools, however small results must be.
const MIN_MESSAGE_SIZE: u64 = 4 << 20;

/// All that it takes to connect, now or later.
pub(crate) struct ServerConfig {
    pub name: String,
    pub server: Server,
    pub max_message_size: usize,
    /// For what must be masked before it is cut, or made into text.
    pub secrets: Secrets,
    pub wording: Wording,
    pub location: Location,
}

pub(crate) enum Location {
    Program(Launch),
    Url { url: String, token: Option<String>, connector: Box<Connector> },
}

impl ServerConfig {
    /// Reads the host's environment, and starts nothing.
    pub fn new(name: &str, server: &Server, settings: &Settings<'_>, secrets: &mut Secrets) -> Result<Self, Error> {
        let location = match server.url.clone() {
            Some(url) => {
                let connector = Box::new(Connector::open(settings.http, secrets)?);
                Location::Url { url, token: token(server)?.inspect(|token| secrets.add(token)), connector }
            }
            None => Location::Program(Launch::new(name, server, settings, secrets)?),
        };
        let limits = server.tools.iter().map(|tool| settings.tool_limits.get(&function_name(name, tool)));
        let max_result_size = limits.map(|limits| limits.unwrap_or(&server.limits).result_size).max().unwrap_or(0);
        // A message may hold a result twice, once with JSON's escapes.
        let max_message_size = max_result_size.saturating_mul(4).max(MIN_MESSAGE_SIZE).try_into().unwrap_or(usize::MAX);
        Ok(Self {
            name: name.into(),
            server: server.clone(),
            max_message_size,
            location,
            secrets: secrets.clone(),
            wording: settings.wording.clone(),
        })
    }
}

pub(crate) fn token(server: &Server) -> Result<Option<String>, Error> {
    let read = |name: &String| match env::var(name).as_deref().map(str::trim) {
        Ok(token) if !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(token.to_owned()),
        Ok("") | Err(env::VarError::NotPresent) => {
            Err(Error::policy(format!("its token's variable {name} is not set")))
        }
        _ => Err(Error::policy(format!("{name} must hold the token alone, in ASCII, without 'Bearer'"))),
    };
    server.token_variable.as_ref().map(read).transpose()
}
