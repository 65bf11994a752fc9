//! The arguments of an HTTP command, read into a request.

use std::fmt;

use fuelbox_core::{Value, text};
use fuelbox_tools::CallError;
use reqwest::Method;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use url::{ParseError, Url};

use crate::{headers, target};

pub(crate) const HTTP_COMMANDS: [&str; 2] = ["http_get", "http_request"];

pub(crate) const MAX_URL_LENGTH: usize = 32 << 10;

const FOLLOW: &str = "follow_redirects";

#[derive(Clone)]
pub(crate) struct Request {
    pub method: Method,
    /// Normalised. This is both what is checked and what is sent.
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Request {
    /// `arguments` is a dict that does not nest deeply. The error follows the name of the command.
    pub fn parse(command: &str, arguments: &Value) -> Result<Self, CallError> {
        let is_get = command == "http_get";
        let known: &[&str] = match is_get {
            true => &["url", "headers", FOLLOW],
            false => &["method", "url", "headers", "body", "json", FOLLOW],
        };
        if let Value::Dict(entries) = arguments
            && let Some(name) = entries.iter().filter_map(|(name, _)| name.as_str()).find(|name| !known.contains(name))
        {
            let name = text::abridge(name.into(), 100);
            return Err(CallError::Invalid(format!(
                "got an unexpected keyword argument '{name}'; it takes {}",
                known.join(", ")
            )));
        }
        let given = |name| arguments.get(name).filter(|value| **value != Value::None);
        let string = |name| {
            let value = given(name).ok_or_else(|| CallError::Invalid(format!("missing required argument '{name}'")))?;
            value.as_str().ok_or_else(|| CallError::Invalid(format!("argument '{name}' must be a str")))
        };
        let method = match is_get {
            true => Method::GET,
            false => target::parse_method(string("method")?)
                .ok_or_else(|| CallError::invalid("argument 'method' must be one such as 'POST'"))?,
        };
        let url = parse_url(string("url")?).map_err(|error| error.prefixed("argument 'url' "))?;
        let headers = given("headers").map(headers::parse).transpose()?.unwrap_or_default();
        let mut request = Self { method, url, headers, body: Vec::new() };
        match (given("body"), given("json")) {
            (None, None) => {}
            (Some(_), Some(_)) => return Err(CallError::invalid("takes 'body' or 'json', not both")),
            (Some(Value::Str(text)), _) => request.body = text.clone().into(),
            (Some(Value::Bytes(bytes)), _) => request.body = bytes.clone(),
            (Some(_), _) => {
                return Err(CallError::invalid("argument 'body' must be a str or bytes; pass other data as 'json'"));
            }
            (_, Some(value)) => {
                request.body = value
                    .to_plain_json()
                    .map_err(|cause| CallError::Invalid(format!("argument 'json' {cause}")))?
                    .into();
                request.headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static("application/json"));
            }
        }
        if !request.body.is_empty() && !request.has_effects() {
            return Err(CallError::Invalid(format!("cannot send a body with {}", request.method)));
        }
        Ok(request)
    }

    pub fn follows_redirects(arguments: &Value) -> Result<bool, CallError> {
        let given = arguments.get(FOLLOW).filter(|value| **value != Value::None);
        given
            .map_or(Some(true), Value::as_bool)
            .ok_or_else(|| CallError::Invalid(format!("argument '{FOLLOW}' must be a bool")))
    }

    pub fn has_effects(&self) -> bool {
        has_effects(&self.method)
    }
}

/// The method, a space and the URL.
impl fmt::Display for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.method, self.url)
    }
}

pub(crate) fn has_effects(method: &Method) -> bool {
    ![Method::GET, Method::HEAD, Method::OPTIONS].contains(method)
}

fn parse_url(text: &str) -> Result<Url, CallError> {
    let too_long = || CallError::Invalid(format!("is longer than {} KiB", MAX_URL_LENGTH >> 10));
    if text.len() > MAX_URL_LENGTH {
        return Err(too_long());
    }
    // The parser would drop the one and take the other for a slash, so an approver could misread either.
    let before_query = text.split(['?', '#']).next().unwrap_or_default();
    if text.trim_ascii().contains(char::is_control) || before_query.contains('\\') {
        return Err(CallError::invalid("has a control character or a backslash; percent-encode it"));
    }
    let mut url = Url::parse(text).map_err(|error| match error {
        ParseError::RelativeUrlWithoutBase => CallError::invalid("must start with https:// or http://"),
        _ => CallError::Invalid(format!("is not a valid URL: {error}")),
    })?;
    url.set_fragment(None);
    if url.as_str().len() > MAX_URL_LENGTH { Err(too_long()) } else { Ok(url) }
}
