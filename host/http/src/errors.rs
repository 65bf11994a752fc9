//! What code is told of a request that failed. The wording is ours; that of the libraries goes only to the log.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::iter;

use fuelbox_tools::CallError;
use rustls::CertificateError;
use url::Url;

use crate::target::origin;

pub(crate) fn before_sending(message: String, cause: impl Error + Send + Sync + 'static) -> CallError {
    let detail = format!("{message} ({})", causes(&cause).last().unwrap_or(&cause));
    CallError::failed(message).with_source(fuelbox_core::Error::internal(detail).with_source(cause))
}

pub(crate) fn after_sending(message: String, cause: reqwest::Error) -> CallError {
    before_sending(message, cause.without_url()).uncertain()
}

/// For a request that got no answer.
pub(crate) fn unanswered(url: &Url, is_proxied: bool, error: reqwest::Error) -> CallError {
    let (origin, error) = (origin(url), error.without_url());
    if error.is_builder() {
        return before_sending(format!("the request to {origin} cannot be put into HTTP"), error);
    }
    if !error.is_connect() {
        return after_sending(format!("{origin} gave no valid answer"), error);
    }
    let reason = causes(&error).find_map(reason).or(error.is_timeout().then_some("it took too long"));
    let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
    let way = if is_proxied { " through the proxy" } else { "" };
    before_sending(format!("cannot connect to {origin}{way}{reason}"), error)
}

fn reason(cause: &(dyn Error + 'static)) -> Option<&'static str> {
    use CertificateError::{Expired, ExpiredContext, NotValidForName, NotValidForNameContext};
    if let Some(error) = cause.downcast_ref::<rustls::Error>() {
        return Some(match error {
            rustls::Error::InvalidCertificate(Expired | ExpiredContext { .. }) => "its certificate has expired",
            rustls::Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
                "its certificate is for another name"
            }
            rustls::Error::InvalidCertificate(_) => "its certificate is not trusted",
            _ => "TLS failed",
        });
    }
    match cause.downcast_ref::<io::Error>()?.kind() {
        ErrorKind::ConnectionRefused => Some("the connection was refused"),
        ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable => Some("it is unreachable"),
        _ => None,
    }
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    // The `source` of an I/O error skips the error that it wraps.
    iter::successors(Some(error), |&error| match error.downcast_ref::<io::Error>() {
        Some(error) => error.get_ref().map(|inner| inner as _),
        None => error.source(),
    })
}
