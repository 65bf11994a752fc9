//! The policy's proxy, and which requests go through it.

use std::env::VarError;
use std::fmt;

use fuelbox_core::Error;
use fuelbox_core::policy::HttpPolicy;
use fuelbox_tools::Secrets;
use ipnet::IpNet;
use url::{Host, Url};

use crate::credential::CredentialHeader;
use crate::{address, target};

/// It holds no secret.
#[derive(Clone)]
pub(crate) struct Proxy {
    url: Url,
    credential: Option<CredentialHeader>,
    exceptions: Vec<Exception>,
}

#[derive(Clone)]
enum Exception {
    Range(IpNet),
    Domain(String),
}

impl Proxy {
    /// The errors quote no URL, which may hold a password.
    pub fn parse(policy: &HttpPolicy) -> Result<Option<Self>, Error> {
        let Some(text) = &policy.proxy else {
            let is_unused = policy.proxy_credential.is_some() || !policy.no_proxy.is_empty();
            let error = || Error::policy("http.proxy_credential and http.no_proxy need http.proxy");
            return if is_unused { Err(error()) } else { Ok(None) };
        };
        let url = Url::parse(&if text.contains("://") { text.clone() } else { format!("http://{text}") }).ok();
        let url =
            url.filter(|url| ["http", "https"].contains(&url.scheme()) && url.path() == "/" && url.query().is_none());
        let url = url.ok_or_else(|| Error::policy("http.proxy must be http://HOST:PORT or https://HOST:PORT"))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::policy(
                "http.proxy must hold no password; write http.proxy_credential = { user = \"NAME\", variable = \"VARIABLE\" }",
            ));
        } else if policy.proxy_credential.as_ref().is_some_and(|credential| credential.header.is_some()) {
            return Err(Error::policy("http.proxy_credential takes no `header`"));
        }
        let credential = policy.proxy_credential.as_ref().map(CredentialHeader::parse).transpose();
        let credential = credential.map_err(|error| Error::policy(format!("http.proxy {error}")))?;
        let exceptions = policy.no_proxy.iter().map(|text| Exception::parse(text)).collect::<Result<_, _>>()?;
        Ok(Some(Self { url, credential, exceptions }))
    }

    pub fn load(
        &self,
        environment: impl Fn(&str) -> Result<String, VarError>,
        secrets: &mut Secrets,
    ) -> Result<reqwest::Proxy, Error> {
        let proxy = reqwest::Proxy::all(self.url.clone())
            .map_err(|error| Error::policy("http.proxy cannot be used").with_source(error))?;
        let header = self.credential.as_ref().map(|it| it.load(environment(&it.variable), secrets)).transpose()?;
        Ok(header.into_iter().fold(proxy, reqwest::Proxy::custom_http_auth))
    }

    pub fn serves(&self, url: &Url) -> bool {
        let (address, name) = (target::address_of(url), url.domain().unwrap_or_default());
        !self.exceptions.iter().any(|exception| match exception {
            Exception::Range(range) => address.is_some_and(|address| range.contains(&address.to_canonical())),
            Exception::Domain(domain) => name.strip_suffix(domain).is_some_and(|it| it.is_empty() || it.ends_with('.')),
        })
    }
}

impl Exception {
    fn parse(text: &str) -> Result<Self, Error> {
        match (address::parse_range(text), Host::parse(text.trim_start_matches("*.").trim_start_matches('.'))) {
            (Some(range), _) => Ok(Self::Range(range)),
            (_, Ok(Host::Domain(domain))) if !domain.contains([',', '*']) => Ok(Self::Domain(domain)),
            _ => Err(Error::policy(format!("http.no_proxy has {text:?}, which is no domain, address or range"))),
        }
    }
}

impl fmt::Display for Proxy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&target::origin(&self.url))?;
        self.credential.iter().try_for_each(|it| write!(formatter, ", with ${}", it.variable))
    }
}
