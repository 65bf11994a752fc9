//! A server's answer, read into a value.

use std::io::{self, Read};

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use fuelbox_core::Value;
use fuelbox_core::policy::units::format_size;
use fuelbox_tools::CallError;
use reqwest::Response;
use reqwest::header::{
    CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, HeaderValue, SET_COOKIE, TRANSFER_ENCODING,
};

use crate::errors;

pub(crate) struct ResponseReader {
    pub max_size: u64,
    /// Whether the server is one that gets a credential.
    pub knows_secrets: bool,
}

impl ResponseReader {
    /// A body is given whole or not at all, since a cut could fall inside a secret and keep it from being masked.
    pub async fn read(&self, mut response: Response) -> Result<Value, CallError> {
        let status = response.status().as_u16();
        let answered = |problem: &str| format!("the server answered {status}, but {problem}");
        let too_large =
            || CallError::TooLarge(answered(&format!("its body is larger than {}", format_size(self.max_size))));
        if response.content_length().is_some_and(|length| length > self.max_size) {
            return Err(too_large());
        }
        let mut body = Vec::new();
        let broken = |error| errors::after_sending(answered("its body was cut short"), error);
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            if (body.len() + chunk.len()) as u64 > self.max_size {
                return Err(too_large());
            }
            body.extend_from_slice(&chunk);
        }
        let headers = response.headers_mut();
        if let Some(decoded) = decompress(&body, headers, self.max_size).filter(|_| status != 206) {
            let damaged = |error| errors::before_sending(answered("its compressed body is damaged"), error).uncertain();
            body =
                Some(decoded.map_err(damaged)?).filter(|it| it.len() as u64 <= self.max_size).ok_or_else(too_large)?;
            headers.remove(CONTENT_ENCODING);
            headers.insert(CONTENT_LENGTH, body.len().into());
        }
        if self.knows_secrets {
            if is_compressed(headers) && !body.is_empty() {
                let problem =
                    "packed its body in a way that fuelbox does not read, so that credentials cannot be masked in it";
                return Err(CallError::failed(answered(problem)).uncertain());
            }
            // A session's cookie is as good as the credential that it was given for.
            headers.remove(SET_COOKIE);
        }
        let (body, headers) = (body_value(body, headers), headers_value(headers));
        let url = response.url().as_str().into();
        let members = [("status", u32::from(status).into()), ("url", url), ("headers", headers), ("body", body)];
        Ok(Value::Dict(members.map(|(name, value)| (name.into(), value)).into()))
    }
}

/// Some servers compress although they were asked not to. It stops one byte past `max_size`.
fn decompress(body: &[u8], headers: &HeaderMap, max_size: u64) -> Option<io::Result<Vec<u8>>> {
    let codings = Vec::from_iter(headers.get_all(CONTENT_ENCODING).iter().map(text_of)).join(",").to_ascii_lowercase();
    let reader: Box<dyn Read> = match (codings.trim(), body.first()?) {
        ("gzip" | "x-gzip", _) => Box::new(MultiGzDecoder::new(body)),
        ("deflate", first) if first & 0x0f == 8 => Box::new(ZlibDecoder::new(body)),
        ("deflate", _) => Box::new(DeflateDecoder::new(body)),
        _ => return None,
    };
    let mut decoded = Vec::new();
    Some(reader.take(max_size.saturating_add(1)).read_to_end(&mut decoded).map(|_| decoded))
}

fn is_compressed(headers: &HeaderMap) -> bool {
    let mut codings = headers.get_all(CONTENT_ENCODING).iter().chain(headers.get_all(TRANSFER_ENCODING));
    codings.any(|coding| !["", "identity", "chunked"].contains(&text_of(coding).to_ascii_lowercase().as_str()))
}

/// UTF-8, or else Latin-1, which HTTP once prescribed.
pub(crate) fn text_of(value: &HeaderValue) -> String {
    let bytes = value.as_bytes();
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), String::from)
}

fn headers_value(headers: &HeaderMap) -> Value {
    let joined = |name| Vec::from_iter(headers.get_all(name).iter().map(text_of)).join(", ");
    Value::Dict(headers.keys().map(|name| (name.as_str().into(), joined(name).into())).collect())
}

/// Text if it is UTF-8 and claims to be nothing else, so that encoding it gives the bytes back.
fn body_value(body: Vec<u8>, headers: &HeaderMap) -> Value {
    let kind = headers.get(CONTENT_TYPE).map(text_of).unwrap_or_default().to_ascii_lowercase();
    let charset = kind.split(';').find_map(|parameter| parameter.trim().strip_prefix("charset="));
    let reads_as_utf8 = match charset.map(|name| name.trim_matches('"')) {
        None | Some("utf-8" | "utf8") => true,
        Some("us-ascii" | "iso-8859-1" | "windows-1252") => body.is_ascii(),
        Some(_) => false,
    };
    match reads_as_utf8 {
        true => String::from_utf8(body).map_or_else(|error| Value::Bytes(error.into_bytes()), Value::Str),
        false => Value::Bytes(body),
    }
}
