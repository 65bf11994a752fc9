//! The HTTP commands as the toolbox sees them.

use std::env;
use std::net::ToSocketAddrs;
use std::sync::Arc;

use fuelbox_core::audit::RunLog;
use fuelbox_core::policy::{HttpPolicy, Permissions, ToolLimits};
use fuelbox_core::{Error, HttpRule, Rule, Value, Wording};
use fuelbox_tools::{CallError, CallFuture, Function, PreparedCall, Provider, Secrets, Stubs, ToolCall};
use reqwest::header::HeaderValue;
use url::Url;

use crate::exchange::Exchange;
use crate::request::{HTTP_COMMANDS, Request};
use crate::rules::{Hop, Rules};
use crate::{description, target};

/// A sandbox's way to the network. It holds no thread and no connection.
pub struct HttpProvider(Arc<Rules>);

/// A request whose target is allowed.
struct HttpCall {
    rules: Arc<Rules>,
    command: &'static str,
    hop: Hop,
    follows: bool,
}

impl HttpProvider {
    /// Reads the credentials, and adds them to `secrets`.
    pub fn open(
        policy: &HttpPolicy,
        permissions: &Permissions,
        wording: &Wording,
        secrets: &mut Secrets,
    ) -> Result<Self, Error> {
        let look_up = |name: &str| Ok((name, 0).to_socket_addrs()?.map(|address| address.ip()).collect());
        let rules = Rules::new(policy, permissions, wording, secrets, |name| env::var(name), Box::new(look_up))?;
        Ok(Self(Arc::new(rules)))
    }
}

impl Provider for HttpProvider {
    fn functions(&self) -> Vec<Function> {
        HTTP_COMMANDS
            .map(|name| Function {
                name: name.into(),
                limits: ToolLimits::default(),
                needs_approval: false,
                declaration: None,
            })
            .into()
    }

    fn stub(&self, index: usize, stubs: &mut Stubs) {
        let command = HTTP_COMMANDS[index];
        stubs.import("typing", "Any");
        stubs.add_function(description::stub(command, &self.0.targets, self.0.asked_about.contains(&command)));
    }

    fn prepare(&self, index: usize, arguments: &mut Value) -> Result<Box<dyn PreparedCall>, CallError> {
        let command = HTTP_COMMANDS[index];
        let hop = self.0.admit(Request::parse(command, arguments)?)?;
        let follows = Request::follows_redirects(arguments)? && !self.0.asked_about.contains(&command);
        Ok(Box::new(HttpCall { rules: Arc::clone(&self.0), command, hop, follows }))
    }

    fn permit_target(&self, target: &str) -> Result<(), CallError> {
        let parse = || {
            let (method, url) = target.split_once(' ')?;
            target::parse_method(method).zip(Url::parse(url).ok())
        };
        let invalid = || CallError::denied(Rule::Http(HttpRule::Target), "a recorded URL is not valid");
        let (method, url) = parse().ok_or_else(invalid)?;
        self.0.targets.permit(&method, &url).map(drop)
    }
}

impl PreparedCall for HttpCall {
    fn target(&self) -> Option<String> {
        Some(self.hop.request.to_string())
    }

    fn has_effects(&self) -> bool {
        self.hop.request.has_effects()
    }

    fn start(self: Box<Self>, call: ToolCall, limits: &ToolLimits, log: Option<&RunLog>) -> CallFuture {
        let Self { rules, command, mut hop, follows } = *self;
        if let Some(key) = HeaderValue::try_from(call.idempotency_key).ok().filter(|_| hop.request.has_effects()) {
            hop.request.headers.entry("idempotency-key").or_insert(key);
        }
        Box::pin(Exchange { rules, command, limits: limits.clone(), log: log.cloned() }.run(hop, follows))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recorded_target_is_checked_like_a_request() {
        let policy = toml::from_str("targets = [{ url = 'a.example', methods = ['get'] }]").unwrap();
        let permissions = Permissions::new(&[], &Default::default());
        let http = HttpProvider::open(&policy, &permissions, &Wording::default(), &mut Secrets::default()).unwrap();
        assert!(http.permit_target("GET https://a.example/x").is_ok());
        assert!(http.permit_target("PUT https://a.example/x").is_err() && http.permit_target("GET").is_err());
    }
}
