//! Bearer tokens (RFC 6750), and the metadata that tells a client where to get one (RFC 9728).

use std::sync::Arc;

use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use fuelbox::Sandbox;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{AlgorithmFamily, Validation};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use url::Url;

use super::keys::{Keys, Source};
use super::{Refusal, later, refuse};
use crate::error::Error;

const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

/// Seconds by which the issuer's clock may differ.
const LEEWAY: u64 = 5;

/// What a token must show.
pub struct Authority {
    pub url: Url,
    /// `url` as it was written, since claims are compared as text.
    pub audience: String,
    pub issuer: String,
    pub keys: Source,
    /// What the operator calls the setting that names the keys.
    pub keys_setting: &'static str,
}

pub struct Tokens {
    url: Url,
    audience: String,
    issuer: String,
    keys: Arc<Keys>,
}

#[derive(Deserialize)]
struct Claims {
    #[serde(default)]
    sub: String,
}

impl Tokens {
    pub async fn new(authority: Authority, sandbox: &Sandbox) -> Result<Self, Error> {
        let Authority { url, audience, issuer, keys, keys_setting } = authority;
        let keys = Keys::open(keys, sandbox, keys_setting).await.map_err(Error::setting(keys_setting))?;
        Ok(Self { url, audience, issuer, keys })
    }

    pub fn public_path(&self) -> &str {
        self.url.path()
    }

    pub fn metadata_at(&self, path: &str) -> Option<Json> {
        (path == WELL_KNOWN || path == self.metadata_path()).then(|| {
            json!({
                "resource": self.audience,
                "authorization_servers": [self.issuer],
                "bearer_methods_supported": ["header"],
                "resource_name": "fuelbox",
            })
        })
    }

    fn metadata_path(&self) -> String {
        format!("{WELL_KNOWN}{}", Some(self.url.path()).filter(|path| *path != "/").unwrap_or_default())
    }

    /// Verifies the request's token. No refusal repeats any of it.
    pub async fn subject(&self, headers: &HeaderMap) -> Result<Arc<str>, Refusal> {
        let token = bearer(headers).ok_or_else(|| self.challenge(None))?;
        let invalid = |reason| self.challenge(Some(reason));
        let header = jsonwebtoken::decode_header(token).map_err(|_| invalid("the token is not a signed JWT"))?;
        if header.alg.family() == AlgorithmFamily::Hmac {
            return Err(invalid("the token is not signed with an asymmetric algorithm"));
        }
        let mut validation = Validation::new(header.alg);
        validation.set_required_spec_claims(&["iss", "aud", "exp", "sub"]);
        validation.set_issuer(&[&self.issuer]);
        // Some clients ask for the normal form, in which a bare host ends with a slash.
        validation.set_audience(&[&self.audience, self.url.as_str()]);
        (validation.validate_nbf, validation.leeway) = (true, LEEWAY);

        let unavailable = || later(StatusCode::SERVICE_UNAVAILABLE, "the issuer's keys cannot be read");
        for key in self.keys.fitting(&header).await.ok_or_else(unavailable)? {
            let reason =
                match jsonwebtoken::decode::<Claims>(token, &key, &validation).map_err(|error| error.into_kind()) {
                    Ok(token) if !token.claims.sub.is_empty() => return Ok(token.claims.sub.into()),
                    Ok(_) | Err(ErrorKind::MissingRequiredClaim(_)) => "the token needs iss, aud, exp and sub",
                    Err(ErrorKind::ExpiredSignature) => "the token has expired",
                    Err(ErrorKind::ImmatureSignature) => "the token is not valid yet",
                    Err(ErrorKind::InvalidIssuer) => "the token is from another issuer",
                    Err(ErrorKind::InvalidAudience) => "the token's audience is not this server",
                    Err(ErrorKind::Json(_) | ErrorKind::InvalidClaimFormat(_)) => "the token's claims are malformed",
                    Err(_) => continue,
                };
            return Err(invalid(reason));
        }
        Err(invalid("the token is not signed by a key of the issuer"))
    }

    /// A request without a token gets no error code.
    fn challenge(&self, reason: Option<&'static str>) -> Refusal {
        let error = reason.map(|reason| format!("error=\"invalid_token\", error_description=\"{reason}\", "));
        let metadata = format!("{}{}", self.url.origin().ascii_serialization(), self.metadata_path());
        let challenge = format!("Bearer {}resource_metadata=\"{metadata}\"", error.unwrap_or_default());
        let refusal = refuse(StatusCode::UNAUTHORIZED, reason.unwrap_or("a bearer token is needed"));
        Box::new(([(WWW_AUTHENTICATE, challenge)], *refusal).into_response())
    }
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let [value] = Vec::from_iter(headers.get_all(AUTHORIZATION))[..] else { return None };
    let (scheme, token) = value.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim_start())
}
