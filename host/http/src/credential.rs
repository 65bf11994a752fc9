//! Turning a variable of the host's environment into a header.

use std::env::VarError;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fuelbox_core::Error;
use fuelbox_core::policy::HttpCredential;
use fuelbox_tools::Secrets;
use reqwest::header::{AUTHORIZATION, HeaderName, HeaderValue};

use crate::headers;

/// How a credential travels. It holds no secret.
#[derive(Clone)]
pub(crate) struct CredentialHeader {
    pub variable: String,
    pub header: HeaderName,
    form: Form,
}

#[derive(Clone)]
enum Form {
    Prefixed(String),
    Basic { user: String },
}

impl CredentialHeader {
    /// The error completes "the target". It quotes nothing, in case the secret itself was written there.
    pub fn parse(HttpCredential { variable, header, prefix, user, .. }: &HttpCredential) -> Result<Self, Error> {
        if variable.is_empty() || !variable.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return Err(Error::policy("needs the name of an environment variable as its `credential.variable`"));
        }
        let header = header.as_ref().map_or(Some(AUTHORIZATION), |name| name.parse().ok());
        let header = header.filter(|name| !headers::is_reserved(name));
        let header = header.ok_or_else(|| Error::policy("has a `credential.header` that cannot carry a credential"))?;
        let form = match (prefix, user) {
            (Some(_), Some(_)) => return Err(Error::policy("has both `credential.prefix` and `credential.user`")),
            (Some(prefix), _) if !is_printable(prefix) => {
                return Err(Error::policy("has a `credential.prefix` that is not printable ASCII"));
            }
            (_, Some(user)) if user.contains(':') => return Err(Error::policy("has a colon in its `credential.user`")),
            (Some(prefix), _) => Form::Prefixed(prefix.clone()),
            (_, Some(user)) => Form::Basic { user: user.clone() },
            (None, None) => Form::Prefixed(if header == AUTHORIZATION { "Bearer " } else { "" }.into()),
        };
        Ok(Self { variable: variable.clone(), header, form })
    }

    /// Makes the header from what the variable holds, and has `secrets` mask that.
    pub fn load(&self, found: Result<String, VarError>, secrets: &mut Secrets) -> Result<HeaderValue, Error> {
        let failed =
            |cause| Error::policy(format!("the environment variable {}, an HTTP credential, {cause}", self.variable));
        let secret = match found.as_deref().map(str::trim) {
            Err(VarError::NotPresent) => return Err(failed("is not set")),
            Ok("") => return Err(failed("is empty")),
            Ok(secret) if is_printable(secret) => secret,
            _ => return Err(failed("holds something other than printable ASCII")),
        };
        secrets.add(secret);
        let value = match &self.form {
            Form::Prefixed(prefix) => format!("{prefix}{secret}"),
            Form::Basic { user } => {
                let pair = STANDARD.encode(format!("{user}:{secret}"));
                secrets.add(&pair);
                format!("Basic {pair}")
            }
        };
        let mut value = HeaderValue::try_from(value).map_err(|_| failed("does not fit in a header"))?;
        value.set_sensitive(true);
        Ok(value)
    }
}

fn is_printable(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}
