//! A server as the policy names it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::{function_name, launch, server_error};
use crate::policy::units;
use crate::{Error, Tool, ToolLimits, Value};

/// Another MCP server, whose allowed tools code may call: a policy file's `[servers.NAME]`.
///
/// It has a `command` or a `url`. Code calls its tool `search` as `NAME_search(...)`.
///
/// ```
/// use fuelbox::{Policy, Server};
///
/// let mut wiki = Server::default();
/// wiki.url = Some("https://wiki.example.com/mcp".into());
/// wiki.tools = vec!["search".into()];
///
/// let file = r#"
///     [servers.wiki]
///     url = "https://wiki.example.com/mcp"
///     tools = ["search"]
/// "#;
/// assert_eq!(Policy::from_toml(file)?.servers["wiki"], wiki);
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Server {
    /// The program that serves on its standard input and output: a path, or a name on `PATH`. No shell reads it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<PathBuf>,
    /// The program's arguments. One that is `.` or starts with `./` or `../` is a path, relative to the policy file.
    pub args: Vec<String>,
    /// The program's working directory, which no mount can reach. By default it is in the state folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directory: Option<PathBuf>,
    /// The variables that the program gets from the host's environment.
    ///
    /// Their values are masked as secrets, but for `PATH`, `HOME` and the like.
    pub inherit: Vec<String>,
    /// The program's other variables.
    pub environment: BTreeMap<String, String>,
    /// Where it serves Streamable HTTP.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The variable of the host's environment that holds the bearer token for `url`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_variable: Option<String>,
    /// The tools that code may call, as the server names them. There must be at least one.
    pub tools: Vec<String>,
    /// Those of `tools` that have no effects. The server's own word for that counts for nothing.
    pub read_only: Vec<String>,
    /// How long it may take to start and list its tools: 30 seconds.
    #[serde(deserialize_with = "units::duration", serialize_with = "units::serialise_duration")]
    pub startup_timeout: Duration,
    /// The limits of each of its tools that has no entry in the policy's [`tools`](crate::Policy::tools).
    pub limits: ToolLimits,
}

impl Default for Server {
    fn default() -> Self {
        Self {
            command: None,
            args: Vec::new(),
            directory: None,
            inherit: Vec::new(),
            environment: BTreeMap::new(),
            url: None,
            token_variable: None,
            tools: Vec::new(),
            read_only: Vec::new(),
            startup_timeout: Duration::from_secs(30),
            limits: ToolLimits::default(),
        }
    }
}

impl Server {
    pub(crate) fn validate(&self, name: &str) -> Result<(), Error> {
        let checked = self.check_tools(name).and_then(|()| self.check_place()).and_then(|()| self.check_variables());
        checked.map_err(|fault| server_error(name, fault))
    }

    fn check_tools(&self, name: &str) -> Result<(), String> {
        if !name.starts_with(|first: char| first.is_ascii_alphabetic())
            || !name.chars().all(|character| character.is_ascii_alphanumeric() || "_-".contains(character))
        {
            return Err("a server's name is an ASCII letter, and then letters, digits, '_' or '-'".into());
        }
        if self.tools.is_empty() || self.tools.iter().any(|tool| tool.is_empty() || tool.contains('*')) {
            return Err("`tools` must name each of its tools that code may call; there is no wildcard".into());
        }
        for (index, tool) in self.tools.iter().enumerate() {
            if self.tools[..index].contains(tool) {
                return Err(format!("`tools` names '{tool}' twice"));
            }
            if let Err(error) = Tool::new(function_name(name, tool), "{}", |_| Ok(Value::None)) {
                return Err(format!("{error}; give the server another name"));
            }
        }
        match self.read_only.iter().find(|tool| !self.tools.contains(tool)) {
            Some(tool) => Err(format!("`read_only` names '{tool}', which is not in `tools`")),
            None => Ok(()),
        }
    }

    fn check_place(&self) -> Result<(), String> {
        let sets_up_a_program = !(self.args.is_empty() && self.inherit.is_empty() && self.environment.is_empty())
            || self.directory.is_some();
        match (&self.command, &self.url) {
            (Some(_), None) if self.token_variable.is_some() => {
                Err("`token_variable` goes with `url`; give a program its secrets with `inherit`".into())
            }
            (Some(command), None) if command.as_os_str().is_empty() => Err("`command` is empty".into()),
            (Some(_), None) => Ok(()),
            (None, Some(_)) if sets_up_a_program => {
                Err("`args`, `directory`, `inherit` and `environment` go with `command`, not with `url`".into())
            }
            (None, Some(url)) => match is_exposed(&parse_url(url)?) && self.token_variable.is_some() {
                true => Err("a token is sent only over https, or to a loopback address".into()),
                false => Ok(()),
            },
            _ => Err("it needs either `command` or `url`".into()),
        }
    }

    fn check_variables(&self) -> Result<(), String> {
        let is_plain = |name: &&String| {
            name.starts_with(|first: char| !first.is_ascii_digit())
                && name.chars().all(|character| character.is_ascii_alphanumeric() || "_()".contains(character))
        };
        // What was written is not shown, since the likely slip is the secret itself in place of its name.
        if !self.inherit.iter().chain(&self.token_variable).all(|name| is_plain(&name)) {
            return Err("`inherit` and `token_variable` take the names of environment variables, not values".into());
        }
        if let Some(name) = self.environment.keys().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
            return Err(format!("{name:?} is not a valid name for an environment variable"));
        }
        match self.inherit.iter().find(|name| self.environment.contains_key(*name)) {
            Some(name) => Err(format!("{name} is in both `inherit` and `environment`")),
            None => Ok(()),
        }
    }

    pub(crate) fn relative_to(&mut self, folder: &Path) {
        let command = self.command.as_mut().filter(|command| !launch::is_bare_name(command));
        for path in command.into_iter().chain(&mut self.directory) {
            *path = launch::join(folder, path);
        }
        for argument in &mut self.args {
            *argument = launch::anchor(argument, folder);
        }
    }

    /// Host files that the server is started from, which no mount may reach.
    pub(crate) fn own_files(&self) -> Vec<PathBuf> {
        let programs = launch::program_candidates(self);
        let files = launch::path_arguments(self).into_iter().filter(|path| !path.is_dir());
        programs.into_iter().chain(files).chain(self.directory.clone()).collect()
    }
}

/// The error does not repeat the text, which may hold a key.
pub(super) fn parse_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).map_err(|error| format!("`url` is not a URL such as https://host/mcp: {error}"))?;
    if !["http", "https"].contains(&url.scheme()) {
        return Err("`url` must start with https:// or http://".into());
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err("`url` must hold no user or password; name a bearer token with `token_variable`".into());
    }
    Ok(url)
}

/// Whether what is sent there crosses a network unencrypted.
pub(super) fn is_exposed(url: &Url) -> bool {
    let is_loopback = url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    });
    url.scheme() == "http" && !is_loopback
}
