//! What a sandbox's policy says of requests, with the credentials that go with them.

use std::env::VarError;
use std::io;
use std::net::IpAddr;

use fuelbox_core::policy::{HttpPolicy, Permission, Permissions};
use fuelbox_core::{Error, HttpRule, Rule, Wording};
use fuelbox_tools::{CallError, Secrets};
use reqwest::header::{HeaderName, HeaderValue};

use crate::client::Connector;
use crate::request::{HTTP_COMMANDS, Request};
use crate::target::{self, Grant, Targets};
use crate::{credential, headers};

/// Finds the addresses of a name, and may block.
pub(crate) type LookUp = Box<dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync>;

pub(crate) struct Rules {
    pub targets: Targets,
    /// One for each target.
    credentials: Vec<Option<(HeaderName, HeaderValue)>>,
    pub secrets: Secrets,
    pub connector: Connector,
    /// These commands follow no redirect, since what is approved is all that is done.
    pub asked_about: Vec<&'static str>,
    pub look_up: LookUp,
    pub wording: Wording,
}

/// A request, and what the policy gives it.
pub(crate) struct Hop {
    pub request: Request,
    pub grant: Grant,
}

impl Rules {
    pub fn new(
        policy: &HttpPolicy,
        permissions: &Permissions,
        wording: &Wording,
        secrets: &mut Secrets,
        environment: impl Fn(&str) -> Result<String, VarError>,
        look_up: LookUp,
    ) -> Result<Self, Error> {
        let targets = Targets::parse(&policy.targets)?;
        let mut load = |carrier: &credential::CredentialHeader| {
            Ok((carrier.header.clone(), carrier.load(environment(&carrier.variable), secrets)?))
        };
        let credentials = targets.0.iter().map(|target| target.credential.as_ref().map(&mut load).transpose());
        let credentials = credentials.collect::<Result<_, Error>>()?;
        let connector = Connector::with_environment(policy, secrets, environment)?;
        let asked_about = HTTP_COMMANDS.into_iter().filter(|name| permissions.of(name) == Permission::Ask).collect();
        let (secrets, wording) = (secrets.clone(), wording.clone());
        Ok(Self { targets, credentials, secrets, connector, asked_about, look_up, wording })
    }

    pub fn admit(&self, request: Request) -> Result<Hop, CallError> {
        let grant = self.targets.permit(&request.method, &request.url)?;
        let carrier = self.credential(&grant).map(|(name, _)| headers::folded(name));
        for name in request.headers.keys() {
            let cause = if headers::is_reserved(name) {
                "only the host may set it"
            } else if carrier == Some(headers::folded(name)) {
                "the host puts the credential there"
            } else if headers::slices(name) && self.targets.shares_secrets_with(&request.url) {
                "credentials cannot be masked in a part of an answer"
            } else {
                continue;
            };
            return Err(CallError::denied(
                Rule::Http(HttpRule::Header),
                format!("leave out the header '{name}': {cause}"),
            ));
        }
        Ok(Hop { request, grant })
    }

    /// A redirect can keep a credential but never gain one, or one server could act with another's.
    pub fn admit_redirect(&self, from: &Hop, request: Request) -> Result<Hop, CallError> {
        let mut hop = self.admit(request)?;
        hop.grant.credential = hop.grant.credential.filter(|_| hop.grant.credential == from.grant.credential);
        if hop.grant.credential.is_none() && self.secrets.occur_in(hop.request.url.as_str().as_bytes()) {
            let reason = format!("the URL would take a credential to {}", target::origin(&hop.request.url));
            return Err(CallError::denied(Rule::Http(HttpRule::Credential), reason));
        }
        Ok(hop)
    }

    pub fn credential(&self, grant: &Grant) -> Option<&(HeaderName, HeaderValue)> {
        self.credentials[grant.credential?].as_ref()
    }
}
