//! Sending a request, and following its redirects.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
use std::{future, io};

use fuelbox_core::audit::{Event, RunLog};
use fuelbox_core::policy::ToolLimits;
use fuelbox_core::{Denial, HttpRule, Remedy, Rule, Value, text, waiting};
use fuelbox_tools::CallError;
use reqwest::Response;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{ACCEPT_ENCODING, CONTENT_LENGTH, HeaderValue};
use serde_json::{Value as Json, json};

use crate::request::Request;
use crate::response::ResponseReader;
use crate::rules::{Hop, Rules};
use crate::target::{self, Grant};
use crate::{address, errors, redirect};

const MAX_REDIRECTS: usize = 10;
const MAX_LOGGED_LENGTH: usize = 2000;

/// Connecting gets half of a call's time, but at least this. When that runs out, it is known that nothing was sent.
const MIN_CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// One call of an HTTP command. Its caller keeps the time, and drops it when that is up.
pub(crate) struct Exchange {
    pub rules: Arc<Rules>,
    pub command: &'static str,
    pub limits: ToolLimits,
    pub log: Option<RunLog>,
}

impl Exchange {
    pub async fn run(self, mut hop: Hop, follows: bool) -> Result<Value, CallError> {
        let mut response = self.send(&hop).await?;
        // The answer to a request that has had its effect, which no later failure may hide.
        let mut effect_result = None;
        let mut redirects = 0;
        let result = loop {
            let next = redirect::next(&hop.request, response.status(), response.headers()).filter(|_| follows);
            let Some(next) = next else { break self.read(response).await };
            match hop.request.has_effects() && !next.has_effects() {
                true => effect_result = Some(self.read(response).await?),
                false => drop(response),
            }
            redirects += 1;
            if redirects > MAX_REDIRECTS {
                break Err(CallError::failed(format!("gave up after {MAX_REDIRECTS} redirects")));
            }
            (hop, response) = match self.follow(&hop, next).await {
                Ok(followed) => followed,
                Err(error) => break Err(error.prefixed("after a redirect, ")),
            };
        };
        match (result, effect_result) {
            (Err(CallError::Denied(denial)), Some(effect_result)) => {
                let reason = self.excerpt(denial.message(&self.rules.wording));
                let fields = json!({ "rule": denial.rule.to_string(), "reason": reason, "name": self.command });
                // The run's own record of the result comes next, and ends the run if the log is broken.
                _ = self.record(Event::Refusal, fields).await;
                Ok(effect_result)
            }
            (Err(_), Some(effect_result)) => Ok(effect_result),
            (result, _) => result,
        }
    }

    async fn follow(&self, from: &Hop, request: Request) -> Result<(Hop, Response), CallError> {
        let hop = self.rules.admit_redirect(from, request)?;
        let shown =
            |Hop { request, .. }: &Hop| self.excerpt(format!("{} {}", request.method, target::shown(&request.url)));
        self.record(Event::Redirect, json!({ "name": self.command, "from": shown(from), "target": shown(&hop) }))
            .await?;
        let response = self.send(&hop).await?;
        Ok((hop, response))
    }

    /// Each request has a client and a connection of its own, so none is shared between runs or across a fork.
    async fn send(&self, Hop { request, grant }: &Hop) -> Result<Response, CallError> {
        let (connector, failed) = (&self.rules.connector, || format!("{}() failed", self.command));
        let builder =
            connector.client_builder(&request.url).map_err(|error| errors::before_sending(failed(), error))?;
        let builder = match connector.proxy_for(&request.url) {
            Some(_) => self.check_for_proxy(request, grant).await.map(|()| builder)?,
            None => builder.dns_resolver(CheckedAddresses(self.addresses(request, grant).await?)),
        };
        let builder =
            builder.connect_timeout(MIN_CONNECT_TIMEOUT.max(self.limits.timeout / 2)).pool_max_idle_per_host(0);
        let client = builder.build().map_err(|error| errors::before_sending(failed(), error))?;

        let mut outgoing = reqwest::Request::new(request.method.clone(), request.url.clone());
        if request.has_effects() {
            *outgoing.body_mut() = Some(request.body.clone().into());
            outgoing.headers_mut().insert(CONTENT_LENGTH, request.body.len().into());
        }
        let headers = outgoing.headers_mut();
        headers.extend(request.headers.clone());
        headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        if let Some((name, value)) = self.rules.credential(grant) {
            headers.insert(name, value.clone());
        }
        let is_proxied = connector.proxy_for(&request.url).is_some();
        client.execute(outgoing).await.map_err(|error| errors::unanswered(&request.url, is_proxied, error))
    }

    async fn addresses(&self, request: &Request, grant: &Grant) -> Result<Vec<IpAddr>, CallError> {
        if let Some(address) = target::address_of(&request.url) {
            return Ok(vec![address]);
        }
        let name = request.url.host_str().unwrap_or_default();
        let found = self.look_up(name).await;
        let found = found.map_err(|error| errors::before_sending(format!("cannot find the host '{name}'"), error))?;
        address::filter(&found, &grant.private_addresses).map_err(|kind| not_public(name, kind))
    }

    /// The proxy looks the name up again and may choose any address, so all must pass. Where only the proxy can look
    /// names up, there is nothing to check.
    async fn check_for_proxy(&self, request: &Request, grant: &Grant) -> Result<(), CallError> {
        let Some(name) = request.url.domain() else { return Ok(()) };
        let found = self.look_up(name).await.unwrap_or_default();
        let check = |address| address::filter(&[address], &grant.private_addresses).map(drop);
        found.into_iter().try_for_each(check).map_err(|kind| not_public(name, kind))
    }

    async fn look_up(&self, name: &str) -> io::Result<Vec<IpAddr>> {
        let (rules, name) = (Arc::clone(&self.rules), name.to_owned());
        let found = waiting::blocking(move || (rules.look_up)(&name)).await.unwrap_or(Ok(Vec::new()))?;
        if found.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(found) }
    }

    async fn read(&self, response: Response) -> Result<Value, CallError> {
        let knows_secrets = self.rules.targets.shares_secrets_with(response.url());
        ResponseReader { max_size: self.limits.result_size, knows_secrets }.read(response).await
    }

    fn excerpt(&self, mut text: String) -> String {
        self.rules.secrets.mask_text(&mut text);
        text::abridge(text, MAX_LOGGED_LENGTH)
    }

    async fn record(&self, event: Event, fields: Json) -> Result<(), CallError> {
        let Some(log) = self.log.clone() else { return Ok(()) };
        let kept = waiting::blocking(move || log.record(event, &fields).is_ok()).await == Some(true);
        if kept { Ok(()) } else { Err(CallError::failed("the audit log cannot be written")) }
    }
}

fn not_public(name: &str, kind: &str) -> CallError {
    let denial = Denial::new(Rule::Http(HttpRule::Address), format!("'{name}' resolves to a {kind} address"));
    denial.with_remedy(Remedy::AllowPrivateAddress).into()
}

/// Gives the client the addresses that were checked, so that the name is not looked up a second time.
struct CheckedAddresses(Vec<IpAddr>);

impl Resolve for CheckedAddresses {
    fn resolve(&self, _: Name) -> Resolving {
        // The client puts in the port of the URL.
        let addresses = self.0.clone().into_iter().map(|address| SocketAddr::new(address, 0));
        Box::pin(future::ready(Ok(Box::new(addresses) as Addrs)))
    }
}
