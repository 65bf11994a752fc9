//! What every HTTP client of the host starts from.

use std::env::{self, VarError};
use std::sync::Arc;

use fuelbox_core::Error;
use fuelbox_core::policy::HttpPolicy;
use fuelbox_tools::Secrets;
use reqwest::{ClientBuilder, redirect, retry};
use rustls::{ClientConfig, crypto};
use url::Url;

use crate::certificates::{self, LazyVerifier, Roots};
use crate::proxy::Proxy;

/// How the host reaches servers: a policy's proxy and its extra authorities.
#[derive(Clone)]
pub struct Connector {
    roots: Roots,
    proxy: Option<(Proxy, reqwest::Proxy)>,
}

impl Connector {
    /// Reads the authorities and the proxy's credential, which it adds to `secrets`.
    pub fn open(policy: &HttpPolicy, secrets: &mut Secrets) -> Result<Self, Error> {
        Self::with_environment(policy, secrets, |name| env::var(name))
    }

    pub(crate) fn with_environment(
        policy: &HttpPolicy,
        secrets: &mut Secrets,
        environment: impl Fn(&str) -> Result<String, VarError>,
    ) -> Result<Self, Error> {
        let roots = policy.ca_file.as_deref().map(certificates::read_roots).transpose()?.unwrap_or_default();
        let proxy = Proxy::parse(policy)?.map(|proxy| proxy.load(environment, secrets).map(|loaded| (proxy, loaded)));
        Ok(Self { roots, proxy: proxy.transpose()? })
    }

    pub(crate) fn proxy_for(&self, url: &Url) -> Option<&reqwest::Proxy> {
        self.proxy.as_ref().filter(|(proxy, _)| proxy.serves(url)).map(|(_, loaded)| loaded)
    }

    /// For requests to the server of `url`. It never redirects, retries or decompresses, whichever features of reqwest
    /// the rest of the program turns on.
    pub fn client_builder(&self, url: &Url) -> Result<ClientBuilder, Error> {
        #[allow(
            deprecated,
            reason = "it lacks post-quantum key exchange, but the provider with that is a large C build"
        )]
        let provider = Arc::new(crypto::ring::default_provider());
        let verifier = LazyVerifier { provider: Arc::clone(&provider), extra_roots: self.roots.clone() };
        let tls = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::internal(format!("cannot set up TLS: {error}")).with_source(error))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth();
        let builder = ClientBuilder::new()
            .tls_backend_preconfigured(tls)
            .user_agent(concat!("fuelbox/", env!("CARGO_PKG_VERSION")))
            .http1_only()
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .no_proxy()
            .redirect(redirect::Policy::none())
            .retry(retry::never())
            .no_gzip()
            .no_deflate()
            .no_brotli()
            .no_zstd();
        Ok(self.proxy_for(url).cloned().into_iter().fold(builder, ClientBuilder::proxy))
    }
}
