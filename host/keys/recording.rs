//! A success as it is stored: one line of JSON, then the bytes of the value, stdout and stderr.

use serde::{Deserialize, Serialize};

use crate::files::Trail;
use crate::value::codec;
use crate::{Changes, Outcome, Usage};

pub(crate) struct Recording {
    pub outcome: Outcome,
    /// What the run needed of the policy, to be checked again before a replay.
    pub trail: Trail,
    /// The builtins that an expression was allowed to call.
    pub functions: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    repr: Option<String>,
    value_error: Option<String>,
    usage: Usage,
    changes: Changes,
    trail: Trail,
    functions: Vec<String>,
    value_length: usize,
    stdout_length: usize,
}

impl Recording {
    pub(super) fn to_bytes(&self) -> Result<Vec<u8>, String> {
        let Self { outcome, trail, functions } = self;
        let value = outcome.value.as_ref().map(codec::encode_result).transpose().map_err(|error| error.to_string())?;
        let value = value.unwrap_or_default();
        let header = Header {
            repr: outcome.repr.clone(),
            value_error: outcome.value_error.clone(),
            usage: outcome.usage,
            changes: outcome.changes.clone(),
            trail: trail.clone(),
            functions: functions.clone(),
            value_length: value.len(),
            stdout_length: outcome.stdout.len(),
        };
        let header = serde_json::to_vec(&header).map_err(|error| error.to_string())?;
        Ok([header.as_slice(), b"\n", &value, &outcome.stdout, &outcome.stderr].concat())
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        Self::parse(bytes).ok_or_else(|| "this key's record is damaged".into())
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let end = bytes.iter().position(|&byte| byte == b'\n')?;
        let Header { repr, value_error, usage, changes, trail, functions, value_length, stdout_length } =
            serde_json::from_slice(&bytes[..end]).ok()?;
        let (value, output) = bytes[end + 1..].split_at_checked(value_length)?;
        let (stdout, stderr) = output.split_at_checked(stdout_length)?;
        let value = if value.is_empty() { None } else { Some(codec::decode(value, u64::MAX).ok()?) };
        let (stdout, stderr) = (stdout.into(), stderr.into());
        let outcome =
            Outcome { value, value_error, repr, stdout, stderr, usage, changes, replayed: true, ..Outcome::success() };
        Some(Self { outcome, trail, functions })
    }
}
