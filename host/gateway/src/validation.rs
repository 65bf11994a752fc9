//! Whether what a policy says of a server makes sense.

use fuelbox_core::Error;
use fuelbox_core::policy::{COMMANDS, Server};
use fuelbox_tools::Signature;
use url::{Host, Url};

use crate::errors;
use crate::names::function_name;

/// Checks `[servers.NAME]`. It reads neither the environment nor the disk.
pub fn validate(name: &str, server: &Server) -> Result<(), Error> {
    let checked =
        check_tools(server, name).and_then(|()| check_location(server)).and_then(|()| check_variables(server));
    checked.map_err(|error| errors::of_server(name, error))
}

fn check_tools(server: &Server, name: &str) -> Result<(), Error> {
    if !name.starts_with(|first: char| first.is_ascii_alphabetic())
        || !name.chars().all(|character| character.is_ascii_alphanumeric() || "_-".contains(character))
    {
        return Err(Error::policy("a server's name is an ASCII letter, and then letters, digits, '_' or '-'"));
    }
    if server.tools.is_empty() || server.tools.iter().any(|tool| tool.is_empty() || tool.contains('*')) {
        return Err(Error::policy("`tools` must name each of its tools that code may call; there is no wildcard"));
    }
    for (index, tool) in server.tools.iter().enumerate() {
        if server.tools[..index].contains(tool) {
            return Err(Error::policy(format!("`tools` names '{tool}' twice")));
        }
        let function = function_name(name, tool);
        if let Err(error) = Signature::check_name(&function) {
            return Err(Error::policy(format!("{error}; give the server another name")));
        } else if COMMANDS.contains(&function.as_str()) {
            return Err(Error::policy(format!(
                "'{function}' is a command of fuelbox itself; give the server another name"
            )));
        }
    }
    match server.read_only.iter().find(|tool| !server.tools.contains(tool)) {
        Some(tool) => Err(Error::policy(format!("`read_only` names '{tool}', which is not in `tools`"))),
        None => Ok(()),
    }
}

fn check_location(server: &Server) -> Result<(), Error> {
    let sets_up_a_program = !(server.args.is_empty() && server.inherit.is_empty() && server.environment.is_empty())
        || server.directory.is_some();
    match (&server.command, &server.url) {
        (Some(_), None) if server.token_variable.is_some() => {
            Err(Error::policy("`token_variable` goes with `url`; give a program its secrets with `inherit`"))
        }
        (Some(command), None) if command.as_os_str().is_empty() => Err(Error::policy("`command` is empty")),
        (Some(_), None) => Ok(()),
        (None, Some(_)) if sets_up_a_program => {
            Err(Error::policy("`args`, `directory`, `inherit` and `environment` go with `command`, not with `url`"))
        }
        (None, Some(url)) => match is_exposed(&parse_url(url)?) && server.token_variable.is_some() {
            true => Err(Error::policy("a token is sent only over https, or to a loopback address")),
            false => Ok(()),
        },
        _ => Err(Error::policy("it needs either `command` or `url`")),
    }
}

fn check_variables(server: &Server) -> Result<(), Error> {
    let is_plain = |name: &&String| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || "_()".contains(character))
    };
    // What was written is not shown, since the likely slip is the secret itself in place of its name.
    if !server.inherit.iter().chain(&server.token_variable).all(|name| is_plain(&name)) {
        return Err(Error::policy(
            "`inherit` and `token_variable` take the names of environment variables, not values",
        ));
    }
    if let Some(name) = server.environment.keys().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
        return Err(Error::policy(format!("{name:?} is not a valid name for an environment variable")));
    }
    match server.inherit.iter().find(|name| server.environment.contains_key(*name)) {
        Some(name) => Err(Error::policy(format!("{name} is in both `inherit` and `environment`"))),
        None => Ok(()),
    }
}

/// The error does not repeat the text, which may hold a key.
pub(crate) fn parse_url(text: &str) -> Result<Url, Error> {
    let url = Url::parse(text).map_err(|error| {
        Error::policy(format!("`url` is not a URL such as https://host/mcp: {error}")).with_source(error)
    })?;
    if !["http", "https"].contains(&url.scheme()) {
        return Err(Error::policy("`url` must start with https:// or http://"));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Error::policy("`url` must hold no user or password; name a bearer token with `token_variable`"));
    }
    Ok(url)
}

/// Whether what is sent there crosses a network unencrypted.
pub(crate) fn is_exposed(url: &Url) -> bool {
    let is_loopback = url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    });
    url.scheme() == "http" && !is_loopback
}
